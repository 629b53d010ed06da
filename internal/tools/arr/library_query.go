package arr

import (
	"cmp"
	"context"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

func libraryQueryTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "arr_library_query", Selector: "view",
		Doc: "Read the Sonarr and Radarr libraries. Find an owned title with view series or movies and query; " +
			"lookup finds titles to add. cutoff_unmet is below the wanted quality. Rows carry the references that other arr_* tools take.",
		Operations: []*catalog.Operation{
			query(catalog.Spec{Name: "series", Apps: sonarrOnly}, titlesView((*task).seriesRow)),
			query(catalog.Spec{Name: "seasons", Apps: sonarrOnly}, seasonsView),
			query(catalog.Spec{Name: "episodes", Apps: sonarrOnly}, episodesView),
			query(catalog.Spec{Name: "episode_files", Apps: sonarrOnly}, episodeFilesView),
			query(catalog.Spec{Name: "missing_episodes", Apps: sonarrOnly}, wantedEpisodesView("missing")),
			query(catalog.Spec{Name: "cutoff_unmet_episodes", Apps: sonarrOnly}, wantedEpisodesView("cutoff_unmet")),
			query(catalog.Spec{Name: "movies", Apps: radarrOnly}, titlesView((*task).movieRow)),
			query(catalog.Spec{Name: "collections", Apps: radarrOnly}, collectionsView),
			query(catalog.Spec{Name: "movie_files", Apps: radarrOnly}, movieFilesView),
			query(catalog.Spec{Name: "missing_movies", Apps: radarrOnly}, wantedMoviesView("missing")),
			query(catalog.Spec{Name: "cutoff_unmet_movies", Apps: radarrOnly}, wantedMoviesView("cutoff_unmet")),
			query(catalog.Spec{Name: "calendar", Apps: managers}, calendarView),
			query(catalog.Spec{Name: "lookup", Apps: managers}, lookupView),
		},
	}
}

type monitoredArgs struct {
	queryArgs
	Monitored *bool `json:"monitored"`
}

// seriesArgs name a series, or one season of it.
type seriesArgs struct {
	Series string `json:"series" arg:"required ref=med"`
	Season *int   `json:"seasonNumber" arg:"min=0 max=1000"`
}

// titleBehind reads the series or film that an argument refers to.
func (t *task) titleBehind(argument, token string) (*media.Title, error) {
	h, err := t.want(argument, token, t.arr.TitleKind())
	if err != nil {
		return nil, err
	}
	return t.Facts.Title(t.arr, h.id)
}

type seasonsArgs struct {
	Series string `json:"series" arg:"required ref=med"`
	monitoredArgs
}

func seasonsView(ctx context.Context, t *task, in *seasonsArgs) (view[seasonRow], error) {
	seasons, series, err := pagedWith(t, func() ([]media.Season, *media.Title, error) {
		series, err := t.titleBehind("series", in.Series)
		if err != nil {
			return nil, nil, err
		}
		return lists.Where(series.Series.Seasons, func(s media.Season) bool { return is(in.Monitored, s.Monitored) }), series, nil
	})
	return viewOf(t, seasons, func(s media.Season) seasonRow { return t.seasonRow(series, s) }), err
}

type episodesArgs struct {
	seriesArgs
	monitoredArgs
}

func episodesView(ctx context.Context, t *task, in *episodesArgs) (view[episodeRow], error) {
	episodes, series, err := pagedWith(t, func() ([]media.Episode, *media.Title, error) {
		// The episode list of a deleted series is merely empty.
		series, err := t.titleBehind("series", in.Series)
		if err != nil {
			return nil, nil, err
		}
		episodes, err := t.arr.Episodes(ctx, series.ID, in.Season)
		return lists.Where(episodes, func(e media.Episode) bool { return is(in.Monitored, e.Monitored) }), series, err
	})
	return viewOf(t, episodes, func(e media.Episode) episodeRow {
		e.SeriesName = series.Name
		e.SeriesTVDB = series.TVDB
		return t.episodeRow(e)
	}), err
}

func (t *task) filesOf(ctx context.Context, argument, token string, season *int) ([]media.File, *media.Title, error) {
	return pagedWith(t, func() ([]media.File, *media.Title, error) {
		title, err := t.titleBehind(argument, token)
		if err != nil {
			return nil, nil, err
		}
		files, err := t.arr.FilesWithEpisodes(ctx, title.ID)
		return lists.Where(files, func(f media.File) bool { return is(season, f.Season) }), title, err
	})
}

type episodeFilesArgs struct {
	seriesArgs
	queryArgs
}

func episodeFilesView(ctx context.Context, t *task, in *episodeFilesArgs) (view[episodeFileRow], error) {
	files, parent, err := t.filesOf(ctx, "series", in.Series, in.Season)
	return viewOf(t, files, func(f media.File) episodeFileRow {
		row := episodeFileRow{fileRow: t.fileRow(f, parent)}
		row.Sonarr.SeriesID, row.Sonarr.SeasonNumber, row.Sonarr.EpisodeIDs = f.TitleID, f.Season, f.EpisodeIDs
		return row
	}), err
}

type movieArgs struct {
	Movie string `json:"movie" arg:"required ref=med"`
	queryArgs
}

func movieFilesView(ctx context.Context, t *task, in *movieArgs) (view[movieFileRow], error) {
	files, parent, err := t.filesOf(ctx, "movie", in.Movie, nil)
	return viewOf(t, files, func(f media.File) movieFileRow {
		row := movieFileRow{fileRow: t.fileRow(f, parent)}
		row.Radarr.MovieID, row.Radarr.Edition = f.TitleID, f.Edition
		return row
	}), err
}

func collectionsView(ctx context.Context, t *task, in *monitoredArgs) (view[collectionRow], error) {
	collections, err := paged(t, func() ([]*media.Title, error) {
		all, err := t.arr.Collections(ctx)
		return lists.Where(all, func(c *media.Title) bool { return is(in.Monitored, c.Monitored) }), err
	})
	return namedView(ctx, t, collections, t.collectionRow), err
}

// namedView is viewOf for rows that show profile and tag names.
func namedView[Row any](ctx context.Context, t *task, titles []*media.Title, row func(*media.Title, servarr.Names) Row) view[Row] {
	var names servarr.Names
	if len(titles) > 0 {
		names = t.names(ctx, library.MaxAge)
	}
	return viewOf(t, titles, func(title *media.Title) Row { return row(title, names) })
}

type wantedRow[Row any] struct {
	Media  Row    `json:"media"`
	Wanted wanted `json:"wanted"`
}

type wanted struct {
	Reason     string `json:"reason"`
	ExpectedAt string `json:"expectedAt,omitzero"`
}

func wantedEpisodesView(reason string) func(context.Context, *task, *monitoredArgs) (view[wantedRow[episodeRow]], error) {
	return func(ctx context.Context, t *task, in *monitoredArgs) (view[wantedRow[episodeRow]], error) {
		episodes, err := walked(ctx, t, func(ctx context.Context, number, size int) (media.Page[media.Episode], error) {
			return t.arr.WantedEpisodes(ctx, servarr.Wanted{CutoffUnmet: reason != "missing", Monitored: in.Monitored}, number, size)
		}, nil)
		return viewOf(t, episodes, func(e media.Episode) wantedRow[episodeRow] {
			return wantedRow[episodeRow]{t.episodeRow(e), wanted{reason, cmp.Or(e.Airs.Stamp(), e.AirDate)}}
		}), err
	}
}

func wantedMoviesView(reason string) func(context.Context, *task, *monitoredArgs) (view[wantedRow[movieRow]], error) {
	return func(ctx context.Context, t *task, in *monitoredArgs) (view[wantedRow[movieRow]], error) {
		movies, err := walked(ctx, t, func(ctx context.Context, number, size int) (media.Page[*media.Title], error) {
			return t.arr.WantedMovies(ctx, servarr.Wanted{CutoffUnmet: reason != "missing", Monitored: in.Monitored}, number, size)
		}, nil)
		return namedView(ctx, t, movies, func(m *media.Title, names servarr.Names) wantedRow[movieRow] {
			return wantedRow[movieRow]{t.movieRow(m, names), wanted{reason, cmp.Or(m.Movie.Digital, m.Movie.Physical, m.Movie.Cinema).Stamp()}}
		}), err
	}
}
