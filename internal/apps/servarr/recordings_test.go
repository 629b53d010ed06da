package servarr_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/media"
	"bosun/internal/stack/library"
	"bosun/internal/testkit/contract"
)

func recorded(t *testing.T, app, name string) *servarr.Client {
	t.Helper()
	client, _ := replay(t, app, contract.Shared(t, "upstream", app, "recorded", name+".json"))
	return client
}

func sure[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func expectValues(t *testing.T, want string, values ...any) {
	t.Helper()
	var got []string
	for _, value := range values {
		if at, ok := value.(media.Time); ok && at != 0 {
			value = at.UTC().Format(time.RFC3339)
		}
		got = append(got, fmt.Sprint(value))
	}
	if got := strings.Join(got, "|"); got != want {
		t.Errorf("\n got %s\nwant %s", got, want)
	}
}

func recordedLibrary(t *testing.T, app, name string) (snapshot *library.Snapshot, files int, bytes int64) {
	t.Helper()
	snapshot = sure(library.New(recorded(t, app, name), time.Now).Snapshot(t.Context(), false))
	for _, title := range snapshot.Find(library.Query{}) {
		files, bytes = files+title.FileCount, bytes+title.SizeOnDisk
	}
	return snapshot, files, bytes
}

func TestSonarrRecordings(t *testing.T) {
	ctx, from := t.Context(), func(name string) *servarr.Client { return recorded(t, servarr.Sonarr, name) }
	expectValues(t, "4.0.19.2979", sure(from("system-status").Check(ctx, 0)))

	all, files, bytes := recordedLibrary(t, servarr.Sonarr, "series")
	expectValues(t, "1011|3620100040271|Ginny & Georgia", files, bytes, all.Find(library.Query{Text: "ginny and georgia"})[0].Name)
	s := all.Find(library.Query{Text: "taboo uk"})[0]
	expectValues(t, "Taboo (2017)|292157|2020-04-16T11:26:35Z|/storage/tv|[3]|[Action Drama Mystery Thriller]|{standard English BBC One true false 1 [{1 true 8 8 8 30831374474}]}",
		s.Label(), s.TVDB, s.Added, s.RootFolder, s.TagIDs, s.Genres.List(), *s.Series)

	s = sure(from("series-lookup").Lookup(ctx, "breaking bad"))[0]
	expectValues(t, "Breaking Bad|0|81189|0|5", s.Name, s.ID, s.ExternalID(), s.Added, s.Series.SeasonCount)
	e := sure(from("episode").Episodes(ctx, 15, nil))[0]
	expectValues(t, "S01E01|12481|2017-01-07|2017-01-07T21:15:00Z|55", e.Code(), e.FileID, e.AirDate, e.Airs, e.Runtime)
	e = sure(from("calendar").AiringEpisodes(ctx, media.Window{}, true))[0]
	expectValues(t, "Are We Bad People?|638|2026-08-05T04:00:00Z|false", e.Name, e.SeriesID, e.Airs, e.SeriesUnmonitored)
	f := sure(from("episodefile").Files(ctx, 15))[0]
	expectValues(t, "15|1|WEBDL-1080p|false|[{1 English}]|[1080p WEB-DL 5.1 Surround]|383680|{h264 EAC3 5.1 1920x1080 57:31}",
		f.TitleID, f.Season, f.Quality.Name, f.Quality.Proper, f.Languages, f.Formats.Names[:2], *f.Formats.Score, f.Streams)
	d := sure(from("diskspace").Disks(ctx))
	expectValues(t, "/|config|244466741248", d[0].Label, d[1].Label, *d[1].Total)
}

func TestRadarrRecordings(t *testing.T) {
	ctx, from := t.Context(), func(name string) *servarr.Client { return recorded(t, servarr.Radarr, name) }
	expectValues(t, "6.3.0.10514", sure(from("system-status").Check(ctx, 0)))

	all, files, bytes := recordedLibrary(t, servarr.Radarr, "movie")
	expectValues(t, "173|2614944914912|222", files, bytes, len(all.Find(library.Query{Monitored: new(true)})))
	for text, want := range map[string]string{
		"lilo and stitch": "Lilo & Stitch", "walle": "WALL-E", "vhs halloween": "V/H/S/Halloween",
		"spiderman brand": "Spider-Man: Brand New Day", "im tim": "Avicii - I'm Tim", "チェンソーマン": "劇場版 チェンソーマン レゼ篇", "맨숀": "괴기맨숀",
	} {
		expectValues(t, want, all.Find(library.Query{Text: text})[0].Name)
	}

	m := sure(from("movie-detail").Title(ctx, 340))
	expectValues(t, "Blade|617127|tt10671440|/storage/movies/Blade ()|0|0|true", m.Label(), m.TMDB, m.IMDB, m.Path, m.FileCount, m.Movie.Cinema, m.Movie.Available)
	m = sure(from("movie-lookup").Lookup(ctx, "matrix"))[0]
	expectValues(t, "The Matrix (1999)|0|603|The Matrix Collection|1999-11-25T00:00:00Z|2001-03-19T00:00:00Z",
		m.Label(), m.ID, m.ExternalID(), m.Movie.CollectionName, m.Movie.Physical, m.Movie.Digital)
	m = sure(from("calendar").ReleasedMovies(ctx, media.Window{}, true))[0]
	expectValues(t, "1547|2026-08-05T00:00:00Z|86|true", m.ID, m.Movie.Cinema, m.Runtime, slices.Contains(m.AlternateNames.List(), "O Sorveteiro"))
}

func TestProwlarrRecordings(t *testing.T) {
	ctx, from := t.Context(), func(name string) *servarr.Client { return recorded(t, servarr.Prowlarr, name) }
	expectValues(t, "2.5.2.5491", sure(from("system-status").Check(ctx, 0)))
	expectValues(t, "{{8 Indexer 1} Indexer 1 (Prowlarr) true 0 0}", sure(from("indexer").Indexers(ctx))[0])
	expectValues(t, "{{20 Indexer 1} 91 1 4195 0 0 0 21 0 203}", sure(from("indexerstats").IndexerUse(ctx, media.Window{}))[0])

	s := sure(readSettings(ctx, from("indexer"), "indexer"))
	expectValues(t, "Newznab|usenet|1|true|[]|[{apiKey configured true}]", s[0].Implementation, s[0].Protocol, *s[0].Priority, *s[0].Enabled, s[0].Fields, s[0].Secrets)
	expectValues(t, "Cardigann|[]|[{apiKey unconfigured false}]", s[2].Implementation, s[2].Fields, s[3].Secrets)
}
