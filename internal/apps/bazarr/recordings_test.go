package bazarr_test

import (
	"context"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/apps/bazarr"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/testkit/replay"
)

// read is a call of the adapter, with the part of its result that is compared.
type read func(context.Context) (any, error)

func connect(t *testing.T, address string) *bazarr.Client {
	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + t.TempDir(), "BAZARR_URL=" + address, "BAZARR_API_KEY=key-of-a-test"})
	if err != nil {
		t.Fatal(err)
	}

	client := bazarr.New(settings.Instances[0], time.Now)
	t.Cleanup(client.Close)
	return client
}

func TestRecordedRun(t *testing.T) {
	player := replay.NewPlayer(t, "bazarr")
	player.Exact = true
	player.JSONStrings = true
	c := connect(t, player.URL)

	const (
		film   = media.KindMovie
		series = media.KindSeries
	)
	english := media.Subtitle{Code: "en"}
	french := media.Subtitle{Code: "fr"}

	version := func(ctx context.Context) (any, error) { return c.Check(ctx, 0) }
	counts := func(ctx context.Context) (any, error) { return c.Counts(ctx) }
	warnings := func(ctx context.Context) (any, error) {
		all, err := c.Health(ctx)
		return len(all), err
	}
	usable := func(ctx context.Context) (any, error) {
		all, err := c.Providers(ctx)
		return lists.Map(all, func(p media.SubtitleProvider) bool { return p.Usable }), err
	}
	titles := func(kind media.Kind, id int) read {
		return func(ctx context.Context) (any, error) {
			all, err := c.Titles(ctx, kind, id)
			return len(all), err
		}
	}
	wanted := func(kind media.Kind, page, size int) read {
		return func(ctx context.Context) (any, error) {
			found, err := c.Wanted(ctx, kind, page, size)
			return len(lists.Where(found.Records, func(v media.SubtitledVideo) bool { return v.TitleID() > 0 })), err
		}
	}
	history := func(kind media.Kind) read {
		return func(ctx context.Context) (any, error) {
			found, err := c.History(ctx, kind, 1, 25)
			return len(found.Records) > 0, err
		}
	}
	// replaces tells whether a search would write over a file of the title's last video.
	replaces := func(kind media.Kind, id int, subtitle media.Subtitle) read {
		return func(ctx context.Context) (any, error) {
			videos, err := c.Videos(ctx, kind, id)
			if err != nil {
				return nil, err
			}
			_, found := bazarr.Replaces(videos[len(videos)-1].Files, subtitle)
			return found, nil
		}
	}
	searchFilm := func(id int, subtitle media.Subtitle) read {
		return func(ctx context.Context) (any, error) {
			return nil, c.Search(ctx, media.SubtitledVideo{RadarrID: id}, subtitle)
		}
	}
	searchEpisode := func(seriesID, id int) read {
		return func(ctx context.Context) (any, error) {
			return nil, c.Search(ctx, media.SubtitledVideo{SonarrID: seriesID, EpisodeID: id}, english)
		}
	}
	searchMissing := func(kind media.Kind, id int) read {
		return func(ctx context.Context) (any, error) {
			return nil, c.SearchMissing(ctx, media.SubtitledTitle{Kind: kind, ID: id})
		}
	}
	scan := func(kind media.Kind, id int) read {
		return func(ctx context.Context) (any, error) { return nil, c.Scan(ctx, kind, id) }
	}
	searchWanted := func(kind media.Kind) read {
		return func(ctx context.Context) (any, error) { return nil, c.SearchWanted(ctx, kind) }
	}

	for _, test := range []struct {
		number int
		call   read
		want   any
		fails  string
	}{
		{number: 1, call: version, want: "1.5.2"},
		{number: 2, call: version, fails: "401"},
		{number: 3, call: counts, fails: "401"},
		{number: 4, call: warnings, want: 0},
		{number: 5, call: counts, want: media.SubtitleCounts{Episodes: 18, Movies: 9}},
		{number: 6, call: usable, want: []bool{true, true}},
		{number: 7, want: true, call: func(ctx context.Context) (any, error) {
			all, err := c.Languages(ctx)
			return slices.Contains(all, media.Subtitle{Language: "French", Code: "fr"}), err
		}},
		{number: 10, call: titles(series, 0), want: 5},
		{number: 11, call: titles(series, 1), want: 1},
		{number: 12, call: titles(series, 99), want: 0},
		{number: 13, call: replaces(series, 1, english), want: false},
		{number: 14, call: replaces(series, 3, french), want: false},
		{number: 16, call: titles(film, 0), want: 4},
		{number: 17, call: replaces(film, 8, english), want: false},
		{number: 18, call: titles(film, 99), want: 0},
		{number: 19, call: wanted(series, 1, 3), want: 3},
		{number: 20, call: wanted(series, 3, 25), want: 0},
		{number: 21, call: wanted(film, 1, 25), want: 4},
		{number: 22, call: history(film), want: false},
		{number: 23, call: searchFilm(1, french)},
		{number: 24, call: replaces(film, 1, french), want: true},
		{number: 25, call: searchFilm(8, media.Subtitle{Code: "de"})},
		{number: 26, call: searchFilm(8, media.Subtitle{Code: "en", HearingImpaired: true})},
		{number: 27, call: searchFilm(8, media.Subtitle{Code: "en", Forced: true})},
		{number: 28, call: searchMissing(film, 8)},
		{number: 29, call: replaces(film, 8, media.Subtitle{Code: "en", Forced: true}), want: true},
		{number: 29, call: replaces(film, 8, media.Subtitle{Code: "pb", Forced: true}), want: false},
		{number: 30, call: searchFilm(99, english), fails: "404"},
		{number: 31, call: searchMissing(film, 99)},
		{number: 33, call: searchFilm(3, english), fails: "Path mapping"},
		{number: 34, call: searchMissing(film, 3), fails: "Path mapping"},
		{number: 35, call: replaces(film, 3, english), want: false},
		{number: 36, call: scan(film, 3)},
		{number: 37, call: replaces(film, 3, english), want: true},
		{number: 38, call: searchMissing(film, 3)},
		{number: 39, call: searchEpisode(1, 11)},
		{number: 40, call: replaces(series, 1, english), want: true},
		{number: 41, call: searchEpisode(3, 29), fails: "500"},
		{number: 42, call: searchEpisode(1, 9999), fails: "404"},
		{number: 43, call: scan(series, 2)},
		{number: 44, call: searchMissing(series, 2)},
		{number: 45, call: replaces(series, 2, french), want: true},
		{number: 47, call: history(film), want: true},
		{number: 48, call: history(series), want: true},
		{number: 50, want: true, call: func(ctx context.Context) (any, error) { return c.SingleLanguage(ctx) }},
		{number: 51, call: searchFilm(2, french)},
		{number: 52, call: replaces(film, 2, english), want: false},
		{number: 53, call: searchEpisode(1, 3)},
		{number: 54, call: usable, want: []bool{false, false}},
		{number: 55, call: counts, want: media.SubtitleCounts{Episodes: 14, Movies: 3, Throttled: 2}},
		{number: 56, call: warnings, want: 0},
		{number: 57, call: searchEpisode(1, 4)},
		{number: 58, call: func(ctx context.Context) (any, error) { return nil, c.ResetProviders(ctx) }},
		{number: 59, call: usable, want: []bool{true, true}},
		{number: 61, call: searchWanted(series)},
		{number: 63, call: wanted(series, 1, 25), want: 8},
		{number: 64, call: searchWanted(film)},
		{number: 66, call: warnings, want: 1},
	} {
		player.Cue(test.number, 1)
		got, err := test.call(upstream.Permit(t.Context()))

		if test.fails != "" {
			if err == nil || !strings.Contains(err.Error(), test.fails) {
				t.Errorf("%03d: error %v, want one that says %q", test.number, err, test.fails)
			}
		} else if err != nil || !reflect.DeepEqual(got, test.want) {
			t.Errorf("%03d: got %#v, %v; want %#v", test.number, got, err, test.want)
		}
	}

	// These refuse requests that the adapter never makes, so it is given the answers alone.
	refusals := map[int]read{
		15: replaces(series, 1, english),
		32: searchFilm(1, english),
		60: func(ctx context.Context) (any, error) { return nil, c.ResetProviders(ctx) },
		65: searchWanted(film),
	}
	for number, call := range refusals {
		player.Force(number)

		status := player.Recording(number).Status
		if _, err := call(upstream.Permit(t.Context())); !fault.HasStatus(err, status) {
			t.Errorf("%03d: error %v, want one with the status %d", number, err, status)
		}
	}

	player.Finish()
}
