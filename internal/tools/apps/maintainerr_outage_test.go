package apps_test

import (
	"net/http"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"bosun/internal/sim/maintainerr"
	"bosun/internal/testkit/bosuntest"
)

const noMediaServer = "cannot reach its media server"

func TestMaintainerrWithoutPlexIsNotBelieved(t *testing.T) {
	for name, cut := range map[string]func(*maintainerr.App){
		"at first":    (*maintainerr.App).LosePlex,
		"after a run": (*maintainerr.App).DisconnectPlex,
	} {
		t.Run(name, func(t *testing.T) {
			c := startCompanion(t, "maintainerr", bosuntest.Options{Apps: []string{"maintainerr"}})
			c.expect(c.read("status", nil), "reachesMediaServer", "true")
			c.expect(c.Call("health_check", bosuntest.Args{}), "status", "ok")

			cut(c.Sim.Maintainerr)

			c.Fails("apps_read", c.named("collection_items", bosuntest.Args{"collectionId": 1}), noMediaServer)
			c.Fails("apps_read", c.named("exclusions", bosuntest.Args{"collectionId": 1}), noMediaServer)
			c.Fails("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexEbbFlow}), noMediaServer)
			c.Fails("apps_run", c.applying("remove_exclusion", bosuntest.Args{"mediaId": plexAlice}), noMediaServer)
			c.Fails("apps_run", c.applying("postpone", bosuntest.Args{"collectionId": 1, "mediaId": plexEbbFlow, "days": 1}), noMediaServer)
			c.Fails("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": 11}), noMediaServer)
			wantNoWrites(t, c.Sim.Maintainerr.Writes())

			c.expect(c.read("status", nil), "reachesMediaServer", "false")
			c.expect(c.Call("health_check", bosuntest.Args{}), "status findings.0.problem", "error It cannot reach its media server, so it skips its rules.")
		})
	}
}

func TestMaintainerrListsWhatIsLeftWhenPlexHasLostAnItem(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	c.leaving()
	c.Sim.Plex.Drop("Ebb/Flow")

	c.expect(c.leaving(), "items.*.title", "Alice in Wonderland (1903);Die Straße (1923)")
	c.Fails("apps_run", c.applying("exclude", bosuntest.Args{"mediaId": plexEbbFlow}), "has no item with that id.")
}

func TestMaintainerrRunsNoRuleIfPlexGoesDownJustBefore(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	c.Person = bosuntest.Yes
	var prepared atomic.Int32
	c.Sim.Maintainerr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		next.ServeHTTP(w, r)
		// The change is prepared before the question and again after it.
		if strings.HasSuffix(r.URL.Path, "/rules/exclusion") && prepared.Add(1) == 2 {
			c.Sim.Maintainerr.LosePlex()
		}
	})

	c.Fails("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": 11}), noMediaServer)

	wantNoWrites(t, c.Sim.Maintainerr.Writes())
}

func TestMaintainerrPostponeGivesTheDateThatCameBack(t *testing.T) {
	for name, intercept := range map[string]func(http.ResponseWriter, *http.Request, http.Handler){"answered": nil, "answer lost": loseWriteAnswers} {
		t.Run(name, func(t *testing.T) {
			c := startCompanion(t, "maintainerr", bosuntest.Options{})
			c.Sim.Maintainerr.SetZone(time.FixedZone("west", -8*60*60))
			c.Sim.Maintainerr.Intercept(intercept)

			done := c.Call("apps_run", c.applying("postpone", bosuntest.Args{"collectionId": 1, "mediaId": plexEbbFlow, "days": 10}))

			c.expect(done, "effects.0.summary", `Postpone "Ebb/Flow (2014)" in "Leaving soon" from 2026-06-15 to 2026-06-24T08:00:00Z.`)
			c.expect(c.leaving(), "items.1.due", "2026-06-24T08:00:00Z")
		})
	}
}

func TestMaintainerrPostponingWhatIsOverdueByADayGivesLess(t *testing.T) {
	c := startCompanion(t, "maintainerr", bosuntest.Options{})

	done := c.Call("apps_run", c.applying("postpone", bosuntest.Args{"collectionId": 1, "mediaId": plexAlice, "days": 1}))

	c.expect(done, "effects.0.summary", `Postpone "Alice in Wonderland (1903)" in "Leaving soon" from 2026-05-31 to 2026-06-11. That is less than a day from now.`)
}
