package apps_test

import (
	"net/http"
	"testing"

	"bosun/internal/testkit/bosuntest"
)

// Plex's ids of the seeded films.
const (
	plexSintel  = "1000005"
	plexCharade = "1000010"
	plexEbbFlow = "1000020"
	plexAlice   = "1000022"
)

func (c companion) leaving() bosuntest.Result {
	c.T.Helper()
	return c.read("collection_items", bosuntest.Args{"collectionId": 1})
}

func (c companion) excluded() bosuntest.Result {
	c.T.Helper()
	return c.read("exclusions", bosuntest.Args{"collectionId": 1})
}

func TestMaintainerrReads(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	c.expect(c.read("status", nil), "version processingQueue", "3.24.0 false")
	c.expect(c.read("collections", nil), "items.*.action items.*.kind items.*.itemCount", "delete;unmonitor movie;series 3;1")
	c.expect(c.read("rules", nil), "items.*.id items.*.collectionId items.*.active", "11;12 1;2 true;false")
	c.expect(c.leaving(), "items.*.title items.*.due items.*.excluded",
		"Alice in Wonderland (1903);Ebb/Flow (2014);Die Straße (1923) ;2026-06-15T00:00:00Z;2026-06-30T00:00:00Z true;;")
	c.expect(c.read("collection_items", bosuntest.Args{"collectionId": 2}), "items.*.tvdbId items.*.due", "810008 ")
	c.expect(c.excluded(), "items.*.mediaId items.*.everywhere", plexSintel+";"+plexAlice+" false;true")
	c.Fails("apps_read", c.named("collection_items", bosuntest.Args{"collectionId": 9}), "no collection 9")
}

func TestMaintainerrExclude(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	for _, id := range []string{"all", "..", "../../collections/activate/2", plexSintel + "?x", "404"} {
		c.Fails("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": id}), "mediaId")
	}
	c.Fails("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexEbbFlow, "collectionId": 9}), "collection 9")
	c.expect(c.Call("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexAlice, "collectionId": 1})), "status", "unchanged")
	if writes := c.Sim.Maintainerr.Writes(); len(writes) != 0 {
		t.Fatalf("sent: %v", writes)
	}

	c.Sim.Maintainerr.Intercept(loseWriteAnswers)
	c.expect(c.Call("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexEbbFlow, "collectionId": 1})), "status", "applied")
	c.expect(c.excluded(), "items.0.title items.0.ruleId", "Ebb/Flow (2014) 11")

	// Maintainerr reports this failure in a successful answer.
	c.Sim.Maintainerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == http.MethodPost {
			c.Sim.Plex.Drop("Charade")
		}
		next.ServeHTTP(w, r)
	})
	c.Fails("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexCharade}), "upstream_rejection", "no metadata")
}

func TestMaintainerrPostpone(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	postpone := func(id string) bosuntest.Args {
		return c.applying("postpone", bosuntest.Args{"collectionId": 1, "mediaId": id, "days": 10})
	}
	c.expect(c.Call("apps_run", postpone(plexEbbFlow)), "effects.0.summary", `Postpone "Ebb/Flow (2014)" in "Leaving soon" from 2026-06-15 to 2026-06-25.`)
	c.Call("apps_run", postpone(plexEbbFlow))
	c.expect(c.leaving(), "items.1.due", "2026-06-25T00:00:00Z")
	c.expect(c.Call("apps_run", postpone(plexAlice)), "effects.0.summary", `Postpone "Alice in Wonderland (1903)" in "Leaving soon" from 2026-05-31 to 2026-06-20.`)
	c.Fails("apps_run", postpone(plexCharade), "is not in")
	c.Fails("apps_run", c.applying("postpone", bosuntest.Args{"collectionId": 1, "mediaId": plexEbbFlow}), "days")
}

func TestMaintainerrRemovesAnExclusionOnlyWithAYes(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	remove := c.applying("remove_exclusion", bosuntest.Args{"mediaId": plexAlice})
	c.Person = bosuntest.No
	c.asked(c.Fails("apps_run", remove, "approval_declined"), "Alice in Wonderland (1903)", "deleted", `still in "Leaving soon", due on 2026-05-31`)
	c.Fails("apps_run", c.applying("remove_exclusion", bosuntest.Args{"mediaId": plexAlice, "collectionId": 1}), "Leave collectionId out")
	c.expect(c.Call("apps_run", c.applying("remove_exclusion", bosuntest.Args{"mediaId": plexSintel, "collectionId": 2})), "status", "unchanged")
	c.expect(c.excluded(), "page.total", "2")

	c.Person = bosuntest.Yes
	c.Call("apps_run", remove)
	c.expect(c.excluded(), "items.*.mediaId", plexSintel)
	c.expect(c.leaving(), "items.0.due", "2026-05-31T00:00:00Z")
}

func TestMaintainerrRunsARuleOnlyWithAYes(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	run := c.applying("run_rule", bosuntest.Args{"ruleId": 11})
	c.Person = bosuntest.No
	c.asked(c.Fails("apps_run", run, "approval_declined"), "Films nobody has played", "3 items", "30 days", "delete")
	c.Fails("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": 12}), "not active")
	c.Fails("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": 1}), "no rule 1")
	c.expect(c.read("status", nil), "processingQueue", "false")

	c.Person = bosuntest.Yes
	c.Call("apps_run", run)
	c.expect(c.read("status", nil), "executingRuleGroupId", "11")
	c.Fails("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexEbbFlow}), "conflict", "already running")
	c.Sim.Settle()
	c.expect(c.leaving(), "page.total items.0.title", "8 Ebb/Flow (2014)")
}
