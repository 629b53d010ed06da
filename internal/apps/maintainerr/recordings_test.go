package maintainerr_test

import (
	"context"
	"net/http"
	"net/http/httputil"
	"net/url"
	"reflect"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/apps/maintainerr"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim"
	"bosun/internal/testkit/replay"
)

func connect(t *testing.T, address string) *maintainerr.Client {
	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + t.TempDir(), "MAINTAINERR_URL=" + address})
	if err != nil {
		t.Fatal(err)
	}

	client := maintainerr.New(settings.Instances[0], time.Now)
	t.Cleanup(client.Close)
	return client
}

// read is a call of the adapter, with the part of its result that is compared.
type read func(context.Context) (any, error)

func TestRecordedRun(t *testing.T) {
	player := replay.NewPlayer(t, "maintainerr")
	player.Exact = true

	stack, err := sim.Start(sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)

	// The route that tells a lost item from a lost media server was not recorded, so the simulator answers it.
	app := stack.Maintainerr
	recorded, err := url.Parse(player.URL)
	if err != nil {
		t.Fatal(err)
	}
	app.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.URL.Path != "/api/media-server" {
			next = httputil.NewSingleHostReverseProxy(recorded)
		}
		next.ServeHTTP(w, r)
	})
	c := connect(t, app.URL)

	film := maintainerr.Item{ID: "101", Kind: media.KindMovie, Title: "The Salt Lantern (2016)", IDs: media.ProviderIDs{TMDB: 3001, IMDB: "tt993001"}}
	show := maintainerr.Item{ID: "200", Kind: media.KindSeries, Title: "Harbour Watch (2019)", IDs: media.ProviderIDs{TMDB: 4001, TVDB: 74001}}
	season := maintainerr.Item{ID: "210", Kind: media.KindSeason, Title: "Harbour Watch season 1", SeriesID: "200"}
	episode := maintainerr.Item{ID: "211", Kind: media.KindEpisode, Title: "Harbour Watch S01E01 Part 1", SeasonID: "210", SeriesID: "200", IDs: media.ProviderIDs{TVDB: 88211}}
	midnight := func(year int, month time.Month, day int) media.Time {
		return media.At(time.Date(year, month, day, 0, 0, 0, 0, time.UTC))
	}

	item := func(id string) read {
		return func(ctx context.Context) (any, error) { return c.Item(ctx, id) }
	}
	kinds := func(ctx context.Context) (any, error) {
		all, err := c.Collections(ctx)
		return lists.Map(all, func(c maintainerr.Collection) media.Kind { return c.Kind }), err
	}
	runs := func(ctx context.Context) (any, error) { return c.Runs(ctx) }
	run := func(id int) read {
		return func(ctx context.Context) (any, error) { return nil, c.Run(ctx, id) }
	}
	members := func(id, page, size int) read {
		return func(ctx context.Context) (any, error) {
			found, err := c.Members(ctx, maintainerr.Collection{ID: id}, page, size)
			identified := lists.Where(found.Records, func(m maintainerr.Member) bool { return m.Item.ID == m.MediaID })
			return [2]int{len(identified), found.Total}, err
		}
	}
	excludedIn := func(id int) read {
		return func(ctx context.Context) (any, error) {
			found, err := c.Exclusions(ctx, id, 1, 25)
			return len(found.Records), err
		}
	}
	covered := func(id string) read {
		return func(ctx context.Context) (any, error) {
			found, err := c.ExclusionsOf(ctx, id)
			return strings.Join(lists.Map(found, func(e maintainerr.Exclusion) string { return e.MediaID }), " "), err
		}
	}
	exclude := func(item maintainerr.Item, collectionID int) read {
		return func(ctx context.Context) (any, error) {
			return nil, c.Exclude(ctx, item, maintainerr.Rule{ID: collectionID, CollectionID: collectionID})
		}
	}
	postpone := func(id string, days int) read {
		return func(ctx context.Context) (any, error) { return c.Postpone(ctx, 1, id, days) }
	}
	remove := func(ctx context.Context) (any, error) { return nil, c.RemoveExclusion(ctx, 2) }
	allKinds := []media.Kind{media.KindMovie, media.KindEpisode, media.KindSeason, media.KindMovie, media.KindMovie}

	for _, test := range []struct {
		number int
		call   read
		want   any
		fails  string
	}{
		{number: 1, want: true, call: func(ctx context.Context) (any, error) {
			about, err := c.About(ctx)
			return about.SparesExcluded(), err
		}},
		{number: 2, call: kinds, want: []media.Kind{}},
		{number: 3, call: item("101"), fails: "media server"},
		{number: 4, want: allKinds, call: func(ctx context.Context) (any, error) {
			rules, err := c.Rules(ctx)
			return lists.Map(rules, func(r maintainerr.Rule) media.Kind { return r.Kind }), err
		}},
		{number: 5, call: runs, want: maintainerr.Runs{Waiting: []int{}}},
		{number: 6, call: kinds, want: allKinds},
		{number: 7, call: run(1)},
		{number: 8, call: run(2)},
		{number: 9, call: runs, want: maintainerr.Runs{Busy: true, Running: 1, Waiting: []int{2}}},
		{number: 10, call: run(1), fails: "already being executed"},
		{number: 11, call: run(5), fails: "not active"},
		{number: 12, call: run(99), fails: "404"},
		{number: 13, call: kinds, want: allKinds},
		{number: 14, call: members(1, 1, 25), want: [2]int{5, 5}},
		{number: 15, call: members(2, 2, 2), want: [2]int{2, 4}},
		{number: 16, call: members(3, 1, 25), want: [2]int{2, 2}},
		{number: 17, call: members(1, 9, 25), want: [2]int{0, 5}},
		{number: 18, call: members(99, 1, 25), want: [2]int{0, 0}},
		{number: 19, want: midnight(2026, 12, 30), call: func(ctx context.Context) (any, error) {
			joined, err := c.Joined(ctx, 1)
			return joined["101"], err
		}},
		{number: 20, call: item("101"), want: film},
		{number: 21, call: item("200"), want: show},
		{number: 22, call: item("210"), want: season},
		{number: 23, call: item("211"), want: episode},
		{number: 24, call: item("999"), fails: "no item with that id"},
		{number: 25, call: covered("101"), want: ""},
		{number: 26, call: exclude(film, 1)},
		{number: 27, call: covered("101"), want: "101"},
		{number: 28, call: members(1, 1, 25), want: [2]int{5, 5}},
		{number: 29, call: excludedIn(1), want: 1},
		{number: 30, call: exclude(film, 0)},
		{number: 31, want: true, call: func(ctx context.Context) (any, error) {
			found, err := c.AllExclusions(ctx, nil)
			return len(found) == 1 && found[0].Global, err
		}},
		{number: 32, call: remove},
		{number: 33, call: remove},
		{number: 34, call: exclude(maintainerr.Item{ID: "999"}, 0), fails: "no metadata"},
		{number: 35, call: exclude(film, 99), fails: "no rule group"},
		{number: 36, call: exclude(episode, 3)},
		{number: 37, call: exclude(film, 2)},
		{number: 38, call: covered("211"), want: ""},
		{number: 39, call: exclude(show, 2)},
		{number: 40, call: covered("200"), want: "211 212 221 222"},
		{number: 42, call: covered("200"), want: ""},
		{number: 43, call: exclude(show, 0)},
		{number: 44, call: covered("200"), want: "200 210 211 212 220 221 222"},
		{number: 45, call: excludedIn(2), want: 7},
		{number: 46, call: postpone("102", 10), want: midnight(2027, 2, 8)},
		{number: 47, call: postpone("103", 1), want: midnight(2026, 12, 31)},
		{number: 48, call: postpone("105", 1), fails: "has left the collection"},
		{number: 49, call: postpone("102", 0), fails: "Validation failed"},
		{number: 50, call: members(1, 1, 25), want: [2]int{5, 5}},
		{number: 52, call: members(3, 1, 25), want: [2]int{0, 0}},
		{number: 53, call: members(1, 1, 25), want: [2]int{4, 5}},
		{number: 54, call: members(1, 1, 25), fails: "cannot reach its media server"},
		{number: 55, call: item("102"), fails: "cannot reach its media server"},
		{number: 56, call: run(1)},
	} {
		if test.number == 54 {
			app.DisconnectPlex()
		}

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

	player.Finish()
}
