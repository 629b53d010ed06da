package arr

import (
	"context"
	"slices"
	"strings"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

type titlesArgs struct {
	Query string `json:"query" arg:"len=200" doc:"part of a title"`
	monitoredArgs
	Media   []string `json:"media" arg:"ref=med"`
	Year    int      `json:"year" arg:"min=1 max=9999"`
	Genre   string   `json:"genre" arg:"len=120"`
	Tag     string   `json:"tag" arg:"len=120" doc:"name"`
	Profile string   `json:"qualityProfile" arg:"len=120" doc:"name"`
	HasFile *bool    `json:"hasFile"`
	TMDB    int      `json:"tmdbId" arg:"min=1"`
	TVDB    int      `json:"tvdbId" arg:"min=1"`
	IMDB    string   `json:"imdbId" arg:"len=20"`
	Sort    string   `json:"sort" arg:"enum=default,title,title_desc,year,year_desc,added,added_desc,size,size_desc"`
	Fresh   bool     `json:"fresh" doc:"bypass the snapshot (60 s)"`
}

// references lists the filters that were given as references and not as names.
func (in *titlesArgs) references() []string {
	return lists.Where([]string{in.Tag, in.Profile}, ref.Setting.Matches)
}

// titlesView answers from the library's snapshot.
func titlesView[Row any](row func(*task, *media.Title, servarr.Names) Row) func(context.Context, *task, *titlesArgs) (view[Row], error) {
	type reading struct {
		taken time.Time
		names servarr.Names
	}
	return func(ctx context.Context, t *task, in *titlesArgs) (view[Row], error) {
		titles, note, err := pagedWith(t, func() ([]*media.Title, reading, error) {
			q, err := t.libraryQuery(ctx, in)
			if err != nil {
				return nil, reading{}, err
			}
			snapshot, err := t.arr.Library.Snapshot(ctx, in.Fresh)
			if err != nil {
				return nil, reading{}, err
			}
			namesAge := library.MaxAge
			if in.Fresh {
				namesAge = 0
			}
			found := snapshot.Find(q)
			if len(found) == 0 && q.Genre != "" {
				t.checkGenre(q.Genre, snapshot.Genres())
			}
			return found, reading{snapshot.Taken, t.names(ctx, namesAge)}, nil
		})
		t.snapshotAge = new(int(t.Now().Sub(note.taken).Seconds()))
		return viewOf(t, titles, func(title *media.Title) Row { return row(t, title, note.names) }), err
	}
}

// checkGenre keeps a genre that the app spells otherwise from reading as "you have none".
func (t *task) checkGenre(genre string, known []string) {
	if len(known) > 0 && !slices.Contains(lists.Map(known, library.Fold), library.Fold(genre)) {
		t.warn("No title has the genre %q. The library's genres are: %s.", genre, strings.Join(known, ", "))
	}
}

func (t *task) libraryQuery(ctx context.Context, in *titlesArgs) (q library.Query, err error) {
	q = library.Query{
		Text: in.Query, Monitored: in.Monitored, HasFile: in.HasFile, Year: in.Year, Genre: in.Genre,
		TMDB: in.TMDB, TVDB: in.TVDB, IMDB: in.IMDB, Sort: in.Sort,
	}
	if q.TVDB != 0 && t.arr.App.Can(media.ManagesFilms) {
		return q, fault.New(fault.InvalidInput, "Films have no tvdbId.").Fix("Use tmdbId or imdbId.")
	}
	if q.IDs, err = t.ids("media", in.Media, t.arr.TitleKind()); err != nil {
		return q, err
	}
	if q.TagID, err = t.filterID(ctx, "tag", in.Tag, kindTag, t.arr.Tags); err != nil {
		return q, err
	}
	q.ProfileID, err = t.filterID(ctx, "qualityProfile", in.Profile, kindProfile, t.arr.Profiles)
	return q, err
}

// filterID finds a tag or a profile by its name or its reference.
func (t *task) filterID(ctx context.Context, argument, given string, kind media.Kind, list func(context.Context) ([]media.Named, error)) (int, error) {
	if given == "" {
		return 0, nil
	}
	if ref.Setting.Matches(given) {
		h, err := t.want(argument, given, kind)
		if err != nil {
			return 0, err
		}
		return h.id, nil
	}
	all, err := list(ctx)
	if err != nil {
		return 0, err
	}
	found, err := byName(t, argument, given, all, func(n media.Named) string { return n.Name })
	return found.ID, err
}

// byName picks one of an app's things by its name, in any case.
func byName[T any](t *task, argument, given string, all []T, name func(T) string) (found T, err error) {
	if at := slices.IndexFunc(all, func(thing T) bool { return media.SameName(name(thing), given) }); at >= 0 {
		return all[at], nil
	}
	return found, fault.New(fault.InvalidInput, "%s %q is unknown to %s.", argument, given, t.arr.Name).
		Fix("Use one of: %s.", media.Quoted(lists.Map(all, name)))
}
