package apps_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"testing"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/romm"
	"bosun/internal/testkit/bosuntest"
)

func TestDescribesWhatIsOnOffer(t *testing.T) {
	c := client{bosuntest.Start(t, bosuntest.Options{Apps: []string{"romm", "immich"}}), "romm"}
	brief := c.Call("apps_read", nil)
	c.expect(slices.Equal(brief.Column("apps", "app"), []string{"immich", "romm"}), "%s", brief.Text)
	c.says(brief, "set_progress", "duplicates")

	full := c.Call("apps_read", bosuntest.Args{"app": "RomM"})
	progress := full.Row("operations", "operation", "set_progress")
	c.expect(progress.Str("tool") == "apps_run" && progress.Str("risk") == "write", "%s", full.Text)
	c.says(full, "id (integer)", "rating? (integer 0-10: 0 clears it)", "gameIds[] (", "sort? (one of name, newest)")
	c.expect(full.Row("operations", "operation", "games").Str("paged") == "true", "%s", full.Text)
	c.expect(len(c.Sim.RomM.Requests()) == 0, "describing asked the app")

	observer := client{c.As(gate.Caller{Name: "observer", Profile: gate.Observe}), "romm"}
	c.expect(!strings.Contains(observer.Call("apps_read", bosuntest.Args{"app": "romm"}).Text, "set_progress"), "an observer is told of changes")
	c.expect(observer.Try("apps_run", nil).NotOffered, "an observer has apps_run")
	observer.readFails("not_permitted", "set_progress", "id", 1)
}

func TestEveryDescriptionIsSmall(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for _, app := range b.Call("apps_read", nil).Column("apps", "app") {
		if text := b.Call("apps_read", bosuntest.Args{"app": app}).Text; len(text) > 4000 {
			t.Errorf("%s takes %d bytes to describe", app, len(text))
		}
	}
}

func TestToolListDoesNotGrowWithApps(t *testing.T) {
	list := func(apps ...string) string {
		b := bosuntest.Start(t, bosuntest.Options{Apps: apps, Groups: []gate.Group{"apps"}})
		var parts []any
		for _, offered := range b.Core.Catalog.Offer(b.Caller) {
			parts = append(parts, offered.Name, offered.Description(), offered.InputSchema())
		}
		encoded, _ := json.Marshal(parts)
		return string(encoded)
	}
	if one, all := list("romm"), list(); one != all || !strings.Contains(one, "apps_run") {
		t.Errorf("with one app:\n%s\nwith all:\n%s", one, all)
	}
	if none := list("sonarr"); none != "null" {
		t.Errorf("offered with none of the apps: %s", none)
	}
}

func TestWrongCallsSayWhatIsRight(t *testing.T) {
	c := clientOf(t, "romm")
	c.Fails("apps_read", bosuntest.Args{"app": "steam"}, "invalid_input", "Use one of: romm.")
	c.Fails("apps_read", bosuntest.Args{"app": "immich"}, "unconfigured_application", "romm")
	c.Fails("apps_read", bosuntest.Args{"operation": "games"}, "app is missing", "romm")
	c.Fails("apps_run", bosuntest.Args{"app": "romm"}, "operation is missing", "set_progress")
	c.readFails("apps_read has: status, platforms, games", "roms")
	c.readFails("Call apps_run", "set_progress", "id", 1)
	c.runFails("Call apps_read", "games")
	c.readFails(`"query" is not an argument of romm.games`, "games", "query", "star")
	c.readFails("romm.game needs id", "game")
	for _, id := range []any{"all", "1/props", "../users", 0, -1, 1.5} {
		c.readFails("id is not valid", "game", "id", id)
	}
	c.Fails("apps_read", bosuntest.Args{"app": "romm", "operation": "games", "instance": "romm", "arguments": bosuntest.Args{"instance": "other"}}, "given twice")
	c.expect(len(c.Sim.RomM.Requests()) == 0, "a wrong call reached the app")
}

func TestTakesCallsAsModelsSendThem(t *testing.T) {
	c := clientOf(t, "romm")
	for _, call := range []bosuntest.Args{
		{"operation": "romm.games", "arguments": `{"search":"star"}`, "pageSize": "1"},
		{"app": "romm", "operation": "Games", "arguments": bosuntest.Args{"search": "star", "pageSize": 1}, "instance": "", "cursor": nil, "pageSize": 0},
	} {
		first := c.Call("apps_read", call)
		c.lists(first, "name", "Star Ferry")
		call["cursor"] = first.Str("page.cursor")
		c.lists(c.Call("apps_read", call), "name", "Star Ferry II")
	}
	c.Call("apps_read", bosuntest.Args{"app": "romm", "operation": "status", "arguments": "", "pageSize": 25})
	c.readFails("not from this query", "games", "search", "moss", "pageSize", 1, "cursor", c.read("games", "pageSize", 1).Str("page.cursor"))
}

func TestSeveralInstances(t *testing.T) {
	second := romm.New(host.Config{})
	if err := second.Listen(); err != nil {
		t.Fatal(err)
	}
	defer second.Stop()
	c := client{bosuntest.Start(t, bosuntest.Options{
		Apps: []string{"romm"}, Env: []string{"ROMM_KIDS_URL=" + second.URL, "ROMM_KIDS_TOKEN=" + romm.Token}, File: "instances:\n  romm:\n    read_only: true\n",
	}), "romm"}
	c.says(c.read("status"), "instance=romm version", "otherInstances:\n- instance=romm-kids version")
	c.readFails("romm, romm-kids", "status", "instance", "attic")
	c.runFails("read-only", "set_progress", "id", 3, "rating", 5)
	c.app = "romm-kids"
	c.says(c.applyPlan(c.plan("set_progress", "id", 3, "rating", 5)), "status=applied")
	c.expect(second.Game(3).Rating == 5 && c.Sim.RomM.Game(3).Rating == 0, "the change went to the wrong instance")

	cursor := c.read("games", "pageSize", 1).Str("page.cursor")
	c.app = "romm"
	asked := len(c.Sim.RomM.Requests())
	c.says(c.read("games", "pageSize", 1, "cursor", cursor), "instance=romm-kids")
	second.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { w.WriteHeader(http.StatusUnauthorized) })
	c.readFails("ROMM_KIDS_TOKEN", "games", "pageSize", 1, "cursor", cursor)
	c.expect(len(c.Sim.RomM.Requests()) == asked, "a cursor's next page was asked of another instance")
}

// A wrong address can answer with a web page or with someone else's JSON. Neither is an empty library.
func TestAForeignAnswerIsNeverAnEmptyList(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	servers := map[string]*host.Server{"immich": b.Sim.Immich.Server, "romm": b.Sim.RomM.Server, "bookorbit": b.Sim.BookOrbit.Server, "lidarr": b.Sim.Lidarr.Server, "bazarr": b.Sim.Bazarr.Server}
	for _, body := range []string{"<!doctype html><html></html>", `{"ok":true}`} {
		for app, server := range servers {
			server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) { _, _ = w.Write([]byte(body)) })
			for _, op := range b.Call("apps_read", bosuntest.Args{"app": app}).List("operations") {
				own := bosuntest.Args{}
				for name, value := range map[string]any{"id (integer": 1, "id (string": "00000001-0000-4000-8000-000000000001", "kind (": "movie", "artist (": "a", "search (": "a", "title? (": "a"} {
					if strings.HasPrefix(op.Str("arguments"), name) {
						own[name[:strings.IndexAny(name, " ?")]] = value
					}
				}
				if op.Str("tool") == "apps_read" {
					b.Fails("apps_read", bosuntest.Args{"app": app, "operation": op.Str("operation"), "arguments": own}, "unexpected_response")
				}
			}
		}
	}
}

func TestAWrongKeyIsNamed(t *testing.T) {
	for app, variable := range map[string]string{"immich": "IMMICH_API_KEY", "romm": "ROMM_TOKEN", "lidarr": "LIDARR_API_KEY", "bazarr": "BAZARR_API_KEY"} {
		t.Run(app, func(t *testing.T) { clientOf(t, app, variable+"=not-the-key").readFails(variable, "status") })
	}
}
