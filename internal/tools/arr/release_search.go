package arr

import (
	"context"
	"fmt"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

func releaseSearchTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "arr_release_search", Selector: "target", Group: "releases", OpenWorld: true, Unsteady: true,
		Doc: "Ask the indexers for releases to choose from; slow, and spends their quota. Takes refs from arr_library_query. Downloads nothing: see arr_release_grab.",
		Operations: []*catalog.Operation{
			query(catalog.Spec{Name: "sonarr_episode", Apps: sonarrOnly}, episodeReleases),
			query(catalog.Spec{Name: "sonarr_season", Apps: sonarrOnly}, seasonReleases),
			query(catalog.Spec{Name: "radarr_movie", Apps: radarrOnly}, movieReleases),
			query(catalog.Spec{Name: "prowlarr_aggregate", Apps: prowlarrOnly}, aggregateReleases),
		},
	}
}

type releasesData struct {
	Target       string        `json:"target"`
	Releases     []releaseRow  `json:"releases"`
	Completeness *completeness `json:"completeness,omitzero"`
}

type releaseHead struct {
	Reference   string      `json:"reference"`
	Application string      `json:"application"`
	Title       string      `json:"title"`
	Indexer     media.Named `json:"indexer"`
	Protocol    string      `json:"protocol"`
}

type releaseRow struct {
	releaseHead
	Quality      media.Quality `json:"quality,omitzero"`
	Languages    []string      `json:"languages,omitzero"`
	Size         int64         `json:"sizeBytes"`
	Published    media.Time    `json:"publishedAt,omitzero"`
	AgeMinutes   int64         `json:"ageMinutes"`
	Seeders      *int          `json:"seeders,omitzero"`
	Leechers     *int          `json:"leechers,omitzero"`
	ReleaseGroup string        `json:"releaseGroup,omitzero"`
	Decision     *decision     `json:"decision,omitzero"`
	Detail       struct {
		media.Formats
		IndexerFlags []string `json:"indexerFlags,omitempty"`
		Categories   []string `json:"categories,omitempty"`
	} `json:"detail,omitzero" detail:"full"`
	Sonarr   *media.EpisodeRelease `json:"sonarr,omitzero"`
	Radarr   *media.MovieRelease   `json:"radarr,omitzero"`
	Prowlarr *media.ListedRelease  `json:"prowlarr,omitzero"`
}

type decision struct {
	Approved   bool              `json:"approved"`
	Rejections []media.Rejection `json:"rejections"`
}

type completeness struct {
	Complete  bool            `json:"complete"`
	Queried   int             `json:"queried"`
	Succeeded int             `json:"succeeded"`
	Indexers  []indexerAnswer `json:"indexers"`
}

type indexerAnswer struct {
	Indexer  media.Named `json:"indexer"`
	State    string      `json:"state"`
	Releases int         `json:"releases"`
	Reason   string      `json:"reason,omitzero"`
}

func (t *task) releaseRow(r media.Release) releaseRow {
	h := handle{id: r.Indexer.ID, key: r.GUID, detail: r}
	if len(t.References) > 0 {
		h.titleID = t.held[t.References[0]].titleID // What the search was for.
	}
	reference := t.mint(ref.Release, h)
	row := releaseRow{
		releaseHead: releaseHead{reference, t.app, r.Name, r.Indexer, r.Protocol},
		Quality:     r.Quality, Languages: media.Names(r.Languages), Size: r.Size, Published: r.Published, AgeMinutes: r.AgeMinutes,
		Seeders: r.Seeders, Leechers: r.Leechers, ReleaseGroup: r.ReleaseGroup, Sonarr: r.Episodes, Radarr: r.Movie, Prowlarr: r.Listing,
	}
	row.Detail.Formats, row.Detail.IndexerFlags, row.Detail.Categories = r.Formats, r.IndexerFlags, r.Categories
	if !t.arr.App.Can(media.ManagesIndexers) {
		row.Decision = &decision{r.Approved, r.Rejections}
	}
	return row
}

// releases searches once; later pages come from that search.
func (t *task) releases(search func() ([]media.Release, *completeness, error)) (releasesData, error) {
	page, complete, err := pagedWith(t, func() ([]media.Release, *completeness, error) {
		t.Progress(fmt.Sprintf("%s is asking its indexers", t.arr.Name))
		found, complete, err := search()
		total := len(found)
		if found = lists.Where(found, func(r media.Release) bool { return r.GUID != "" }); len(found) < total {
			t.warn("%s without an id cannot be grabbed and are left out.", media.Count(total-len(found), "release"))
		}
		return approvedFirst(found), complete, err
	})
	return releasesData{t.Operation.Name, lists.Map(page, t.releaseRow), complete}, err
}

// approvedFirst keeps the apps' order within each part. They sort by quality alone, which can fill a page with rejected releases.
func approvedFirst(releases []media.Release) []media.Release {
	approved := lists.Where(releases, func(r media.Release) bool { return r.Approved })
	rejected := lists.Where(releases, func(r media.Release) bool { return !r.Approved })
	return append(approved, rejected...)
}

type episodeArgs struct {
	Episode string `json:"episode" arg:"required ref=med"`
	queryArgs
}

// Each of these reads its target first: a search for a record that is gone is a bare 500.

func episodeReleases(ctx context.Context, t *task, in *episodeArgs) (releasesData, error) {
	return t.releases(func() ([]media.Release, *completeness, error) {
		h, err := t.want("episode", in.Episode, media.KindEpisode)
		if err != nil {
			return nil, nil, err
		}
		episode, err := t.Facts.Episode(t.arr, h.id)
		if err != nil {
			return nil, nil, err
		}

		found, err := t.arr.EpisodeReleases(ctx, h.id)
		if err != nil {
			return nil, nil, err
		}
		return found, t.checkIndexers(episode.SeriesID, found), nil
	})
}

// seasonArgs name one season.
type seasonArgs struct {
	Series string `json:"series" arg:"required ref=med"`
	Season int    `json:"seasonNumber" arg:"required min=0 max=1000"`
}

func (t *task) seasonBehind(in seasonArgs) (*media.Title, media.Season, error) {
	series, err := t.titleBehind("series", in.Series)
	if err != nil {
		return nil, media.Season{}, err
	}
	season, ok := series.Season(in.Season)
	if !ok {
		numbers := lists.Map(series.Series.Seasons, func(s media.Season) string { return fmt.Sprint(s.Number) })
		err = fault.New(fault.InvalidInput, "%q has no season %d.", series.Name, in.Season).Fix("Give seasonNumber as one of: %s.", strings.Join(numbers, ", "))
	}
	return series, season, err
}

type seasonQueryArgs struct {
	seasonArgs
	queryArgs
}

func seasonReleases(ctx context.Context, t *task, in *seasonQueryArgs) (releasesData, error) {
	return t.releases(func() ([]media.Release, *completeness, error) {
		series, _, err := t.seasonBehind(in.seasonArgs)
		if err != nil {
			return nil, nil, err
		}

		found, err := t.arr.SeasonReleases(ctx, series.ID, in.Season)
		if err != nil {
			return nil, nil, err
		}
		return found, t.checkIndexers(series.ID, found), nil
	})
}

func movieReleases(ctx context.Context, t *task, in *movieArgs) (releasesData, error) {
	return t.releases(func() ([]media.Release, *completeness, error) {
		movie, err := t.titleBehind("movie", in.Movie)
		if err != nil {
			return nil, nil, err
		}

		found, err := t.arr.MovieReleases(ctx, movie.ID)
		if err != nil {
			return nil, nil, err
		}
		return found, t.checkIndexers(movie.ID, found), nil
	})
}
