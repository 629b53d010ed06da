package apps_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
)

// companion is Tracearr or Maintainerr as a caller sees it.
type companion struct {
	*bosuntest.Bosun
	app string
}

func startCompanion(t *testing.T, app string, options bosuntest.Options) companion {
	if document := contract.Of(app); document != nil && contract.HasShared() {
		options.Sim.Observe = func(x sim.Exchange) {
			if x.App != app {
				return
			}
			for _, err := range []error{document.CheckRequest(x), document.CheckAnswer(x)} {
				if err != nil {
					t.Error(err)
				}
			}
		}
	}
	return companion{bosuntest.Start(t, options), app}
}

func (c companion) named(operation string, arguments bosuntest.Args) bosuntest.Args {
	return bosuntest.Args{"app": c.app, "operation": operation, "arguments": arguments}
}

func (c companion) applying(operation string, arguments bosuntest.Args) bosuntest.Args {
	all := c.named(operation, arguments)
	all["mode"] = "apply"
	return all
}

func (c companion) read(operation string, arguments bosuntest.Args) bosuntest.Result {
	c.T.Helper()
	return c.Call("apps_read", c.named(operation, arguments))
}

// expect compares the values at some paths, joined by spaces. A * in a path is every item of the list.
func (c companion) expect(result bosuntest.Result, paths, want string) {
	c.T.Helper()
	var got []string
	for path := range strings.FieldsSeq(paths) {
		if list, field, every := strings.Cut(path, ".*."); every {
			got = append(got, strings.Join(result.Column(list, field), ";"))
		} else {
			got = append(got, result.Str(path))
		}
	}
	if strings.Join(got, " ") != want {
		c.T.Errorf("%s = %q, want %q in:\n%s", paths, strings.Join(got, " "), want, result.Text)
	}
}

func (c companion) asked(result bosuntest.Result, words ...string) {
	c.T.Helper()
	for _, word := range words {
		if !strings.Contains(result.Question, word) {
			c.T.Errorf("the question does not say %q:\n%s", word, result.Question)
		}
	}
}

// loseWriteAnswers lets a write take effect and drops its answer.
func loseWriteAnswers(w http.ResponseWriter, r *http.Request, next http.Handler) {
	if r.Method == http.MethodGet {
		next.ServeHTTP(w, r)
		return
	}
	next.ServeHTTP(httptest.NewRecorder(), r)
	panic(http.ErrAbortHandler)
}

func TestTracearrReads(t *testing.T) {
	c := startCompanion(t, "tracearr", bosuntest.Options{Sim: sim.Options{URLBase: "/tools"}})
	c.expect(c.read("status", nil), "version users playsIn30Days servers.0.activeStreams", "2.0.0 4 4 2")
	c.expect(c.read("streams", nil), "items.*.user items.*.delivery items.*.percent items.1.title", "guest;kids transcode;direct_play 35;60 Big Buck Bunny (2008)")
	c.expect(c.read("activity", bosuntest.Args{"period": "week"}), "plays mostAtOnce byWeekday.5.plays byPlatform.0.name", "3 2 2 Android")
	c.expect(c.read("users", nil), "items.*.trustScore items.*.plays", "100;75;100;100 11;3;2;1")
	c.expect(c.read("violations", bosuntest.Args{"severity": "high"}), "items.*.user items.*.rule", "guest Impossible travel")

	first := c.read("history", bosuntest.Args{"kind": "movie", "pageSize": 2})
	c.expect(first, "page.total items.*.user items.*.percent", "6 kids;guest 95;40")
	c.expect(c.read("history", bosuntest.Args{"kind": "movie", "pageSize": 2, "cursor": first.Str("page.cursor")}), "items.*.title", "Nosferatu (1922);Big Buck Bunny (2008)")
	c.expect(c.read("history", bosuntest.Args{"since": "2026-05-31", "until": "2026-06-05"}), "items.*.user", "guest;guest;guest")
	c.Fails("apps_read", c.named("history", bosuntest.Args{"since": "2026-06-05", "until": "2026-05-31"}), "until is before since")
}

func TestTracearrWatchers(t *testing.T) {
	c := startCompanion(t, "tracearr", bosuntest.Options{})
	c.expect(c.read("watchers", bosuntest.Args{"kind": "series", "tvdbId": 810001}), "items.*.user items.*.episodes items.1.lastWatched", "owner;guest 6;2 2026-06-05")
	c.expect(c.read("watchers", bosuntest.Args{"kind": "movie", "imdbId": "tt1254207"}), "items.*.plays", "2")
	c.Fails("apps_read", c.named("watchers", bosuntest.Args{"kind": "series", "tmdbId": 653}), "does not make it unwatched")

	before := len(c.Sim.Tracearr.Requests())
	c.Fails("apps_read", c.named("watchers", bosuntest.Args{"kind": "movie"}), "tmdbId")
	c.Fails("apps_read", c.named("watchers", bosuntest.Args{"kind": "movie", "imdbId": "x/../../users"}), "imdbId is not an id")
	if len(c.Sim.Tracearr.Requests()) != before {
		t.Error("a bad id reached Tracearr")
	}
}

func TestTracearrEndsAStreamOnlyWithAYes(t *testing.T) {
	c := startCompanion(t, "tracearr", bosuntest.Options{})
	end := c.applying("end_stream", bosuntest.Args{"id": c.read("streams", nil).Str("items.0.id"), "reason": "Back in five"})
	c.Fails("apps_run", end, "approval_unavailable")
	c.Person = bosuntest.No
	c.asked(c.Fails("apps_run", end, "approval_declined"), "guest", "The Lighthouse Ledger S01E03", "Back in five")
	c.Fails("apps_run", c.applying("end_stream", bosuntest.Args{"id": "all"}), "No stream with that id")
	c.As(gate.Caller{Name: "watcher", Profile: gate.Observe}).Fails("apps_run", end)
	if writes := c.Sim.Tracearr.Writes(); len(writes) != 0 {
		t.Fatalf("sent without a yes: %v", writes)
	}

	c.Person = bosuntest.Yes
	c.Sim.Tracearr.Intercept(loseWriteAnswers)
	c.expect(c.Call("apps_run", end), "status", "applied")
	writes := c.Sim.Tracearr.Writes()
	if left := strings.Join(c.Sim.Plex.Streaming(), ", "); left != "kids: Big Buck Bunny" || len(writes) != 1 || string(writes[0].RequestBody) != `{"reason":"Back in five"}` {
		t.Errorf("still playing: %s, after %v", left, writes)
	}
}

func TestTracearrSparesAStreamThatMovedOn(t *testing.T) {
	c := startCompanion(t, "tracearr", bosuntest.Options{})
	c.Person = func(string) bool {
		c.Sim.Plex.Locked(func(w *shelf.World) { w.Streams[0].Item = w.Named("Sintel") })
		return true
	}
	c.Fails("apps_run", c.applying("end_stream", bosuntest.Args{"id": c.read("streams", nil).Str("items.0.id")}), "stale_plan")
	if streams := c.Sim.Plex.Streaming(); len(streams) != 2 {
		t.Errorf("playing: %v", streams)
	}
}

func TestTracearrWrongKey(t *testing.T) {
	c := startCompanion(t, "tracearr", bosuntest.Options{Env: []string{"TRACEARR_API_KEY=trr_pub_wrong"}})
	c.Fails("apps_read", c.named("status", nil), "upstream_authentication", "TRACEARR_API_KEY")
}
