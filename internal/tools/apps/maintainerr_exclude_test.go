package apps_test

import (
	"net/http"
	"strings"
	"testing"

	"bosun/internal/sim/maintainerr"
	"bosun/internal/testkit/bosuntest"
)

const (
	ledger    = "The Lighthouse Ledger"
	seasonOne = ledger + " season 1"
	seasonTwo = ledger + " season 2"
	s01e01    = ledger + " S01E01"
	s01e02    = ledger + " S01E02"
	s02e01    = ledger + " S02E01"
	s02e02    = ledger + " S02E02"

	// overdue is how many days ago an item joined, for its 30 days to have run out.
	overdue = 40
)

// cleanup is a Maintainerr whose items are named and not numbered.
type cleanup struct {
	companion
	sim *maintainerr.App
}

func startCleanup(t *testing.T) cleanup {
	t.Parallel()
	c := startCompanion(t, "maintainerr", bosuntest.Options{})
	return cleanup{companion: c, sim: c.Sim.Maintainerr}
}

// collect adds a collection that deletes, with some overdue items.
func (c cleanup) collect(kind string, names ...string) int {
	id := c.sim.AddCollection("Old "+kind+"s", kind, maintainerr.Delete)
	for _, name := range names {
		c.sim.Join(id, name, overdue)
	}
	return id
}

func (c cleanup) on(operation, name string, collectionID int) bosuntest.Args {
	arguments := bosuntest.Args{"mediaId": c.sim.MediaID(name)}
	if collectionID != maintainerr.Everywhere {
		arguments["collectionId"] = collectionID
	}
	return c.applying(operation, arguments)
}

func (c cleanup) exclude(name string, collectionID int) bosuntest.Result {
	c.T.Helper()
	return c.Call("apps_run", c.on("exclude", name, collectionID))
}

func (c cleanup) says(result bosuntest.Result, text string, want bool) {
	c.T.Helper()
	if strings.Contains(result.Text, text) != want {
		c.T.Errorf("saying %q is not %t in:\n%s", text, want, result.Text)
	}
}

// handle lets Maintainerr act on what is due, and checks one item that must stay and one that must go.
func (c cleanup) handle(kept, deleted string) {
	c.T.Helper()
	c.sim.Handle()

	if !c.Sim.Plex.Has(kept) {
		c.T.Errorf("%s was deleted", kept)
	}
	if c.Sim.Plex.Has(deleted) {
		c.T.Errorf("%s was not deleted", deleted)
	}
}

func TestAnExcludedEpisodeDoesNotGoWithItsSeason(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season, seasonOne, seasonTwo)

	c.says(c.exclude(s02e01, maintainerr.Everywhere), "is now kept", true)

	c.handle(s02e01, s01e01)
}

func TestAnExcludedEpisodeIsKeptFromARuleThatPicksItsSeriesLater(t *testing.T) {
	c := startCleanup(t)
	shows := c.collect(maintainerr.Show, "Signal/Noise")

	c.exclude(s02e01, maintainerr.Everywhere)

	c.sim.Join(shows, ledger, overdue)
	c.handle(s02e01, "Signal/Noise S01E01")
}

func TestExcludingAnEpisodeLeavesTheOthersToTheRules(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season)
	c.collect(maintainerr.Episode, s02e01, s02e02)
	unmonitored := c.sim.AddCollection("Ended", maintainerr.Show, maintainerr.Unmonitor)
	c.sim.Join(unmonitored, ledger, 1)

	c.exclude(s02e01, maintainerr.Everywhere)

	c.expect(c.read("collection_items", bosuntest.Args{"collectionId": unmonitored}), "page.total items.0.excluded", "1 ")
	c.handle(s02e01, s02e02)
}

func TestAnEpisodeThatWasExcludedAloneIsShownAsDueAndCanBeKept(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season, seasonOne, seasonTwo)
	episodes := bosuntest.Args{"collectionId": c.collect(maintainerr.Episode, s02e01)}
	c.sim.Exclude(s02e01, maintainerr.Everywhere)
	c.expect(c.read("collection_items", episodes), "items.0.due items.0.deletedWith", `2026-05-31T00:00:00Z its season, in "Old seasons"`)

	c.expect(c.exclude(s02e01, maintainerr.Everywhere), "status", "applied")

	c.expect(c.read("collection_items", episodes), "items.0.excluded items.0.due items.0.deletedWith", "true  ")
	c.handle(s02e01, s01e01)
}

func TestExcludingAnEpisodeFromARuleOnSeasonsExcludesItsSeason(t *testing.T) {
	c := startCleanup(t)
	seasons := c.collect(maintainerr.Season, seasonOne, seasonTwo)

	c.says(c.exclude(s02e01, seasons), "would take the whole season", true)

	c.handle(s02e01, s01e01)
}

func TestExcludingFromARuleOnAnotherKindIsRefused(t *testing.T) {
	c := startCleanup(t)
	episodes := c.collect(maintainerr.Episode)

	c.Fails("apps_run", c.on("exclude", "Ebb/Flow", episodes), "would store no exclusion", "Leave collectionId out")
	c.Fails("apps_run", c.on("exclude", s01e01, 1), "would store no exclusion")

	wantNoWrites(t, c.sim.Writes())
}

func TestAnExclusionThatWasNotStoredKeepsNothing(t *testing.T) {
	c := startCleanup(t)
	c.sim.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method != http.MethodPost {
			next.ServeHTTP(w, r)
			return
		}
		w.WriteHeader(http.StatusCreated)
		_, _ = w.Write([]byte(`{"code":1,"result":"Success","message":"Success"}`))
	})

	result := c.Try("apps_run", c.on("exclude", "Ebb/Flow", maintainerr.Everywhere))

	c.expect(result, "status", "failed")
	c.says(result, "kept", false)
}

func TestExcludingASeriesFromARuleOnEpisodesCoversLaterOnes(t *testing.T) {
	for name, before := range map[string]func(cleanup, int){
		"for the first time":     func(cleanup, int) {},
		"after today's episodes": func(c cleanup, episodes int) { c.sim.Exclude(ledger, episodes) },
	} {
		t.Run(name, func(t *testing.T) {
			c := startCleanup(t)
			episodes := c.collect(maintainerr.Episode, "Signal/Noise S01E01")
			c.Sim.Plex.Drop(s02e02)
			before(c, episodes)

			c.expect(c.exclude(ledger, episodes), "status", "applied")

			c.Sim.Plex.Rescan()
			c.sim.Join(episodes, s02e02, overdue)
			c.expect(c.read("collection_items", bosuntest.Args{"collectionId": episodes}), "items.*.excluded", ";true")
			c.handle(s02e02, "Signal/Noise S01E01")
		})
	}
}

func TestExcludingFromOneRuleNamesAnotherThatStillDeletes(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season, seasonTwo)
	episodes := c.collect(maintainerr.Episode, s01e01, s02e01)

	doomed := c.exclude(s02e01, episodes)
	safe := c.exclude(s01e01, episodes)

	c.says(doomed, "Another rule will still delete", true)
	c.says(doomed, "Old seasons", true)
	c.says(doomed, "kept", false)
	c.says(safe, "Another rule will still delete", false)
	c.handle(s01e01, s02e01)
}

func TestAnOldMaintainerrHasTheExcludedTakenOutOfItsCollections(t *testing.T) {
	c := startCleanup(t)
	c.sim.UseOldVersion()
	c.collect(maintainerr.Episode, s01e01, "Signal/Noise S01E01")
	c.collect(maintainerr.Season, seasonTwo)

	// Alice in Wonderland is excluded already, and overdue.
	leaving := c.leaving()
	c.expect(leaving, "items.0.excluded items.0.due", "true 2026-05-31T00:00:00Z")
	c.says(leaving, "3.22.1", true)
	c.says(c.excluded(), "3.22.1", true)

	c.says(c.exclude("Alice in Wonderland (1903)", maintainerr.Everywhere), "is now kept", true)
	c.says(c.exclude(ledger, maintainerr.Everywhere), "is now kept", true)

	for _, kept := range []string{"Alice in Wonderland (1903)", s01e01, s02e01} {
		c.handle(kept, "Signal/Noise S01E01")
	}
}

func TestAnOldMaintainerrThatIsDeletingIsNotTrustedWithAnExclusion(t *testing.T) {
	c := startCleanup(t)
	c.sim.UseOldVersion()
	c.sim.SetHandling(true)

	c.Fails("apps_run", c.on("exclude", "Ebb/Flow", maintainerr.Everywhere), "acting on what is due")
	wantNoWrites(t, c.sim.Writes())

	c.sim.SetHandling(false)
	c.expect(c.exclude("Ebb/Flow", maintainerr.Everywhere), "status", "applied")
}

func TestRemovingASeriesExclusionNamesItsOverdueParts(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season, seasonTwo)
	c.collect(maintainerr.Episode, s01e01, s01e02, "Signal/Noise S01E01")
	c.sim.Exclude(ledger, maintainerr.Everywhere)
	c.sim.Exclude(s01e02, maintainerr.Everywhere)
	c.Person = bosuntest.Yes

	result := c.Call("apps_run", c.on("remove_exclusion", ledger, maintainerr.Everywhere))

	c.asked(result, "next run: 2 items", `season 2" is still in "Old seasons", due on 2026-05-31`, "S01E01", "can then delete these too")
	if strings.Contains(result.Question, "Signal/Noise") {
		t.Errorf("the question names another series:\n%s", result.Question)
	}
	c.handle(s01e02, s01e01)
	c.handle(s01e02, s02e01)
}

func TestRemovingAnExclusionThatTheSeriesOverridesIsRefused(t *testing.T) {
	c := startCleanup(t)
	c.sim.Exclude(ledger, maintainerr.Everywhere)
	c.Person = bosuntest.Yes

	c.Fails("apps_run", c.on("remove_exclusion", s01e01, maintainerr.Everywhere), "exclusion of its series", c.sim.MediaID(ledger))

	wantNoWrites(t, c.sim.Writes())
}

func TestRemovingAnEpisodesExclusionSaysThatItsSeasonStaysExcluded(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season, seasonTwo)
	c.collect(maintainerr.Episode, s02e01)
	c.exclude(s02e01, maintainerr.Everywhere)
	c.Person = bosuntest.Yes

	c.asked(c.Call("apps_run", c.on("remove_exclusion", s02e01, maintainerr.Everywhere)), "which stay", c.sim.MediaID(seasonTwo))

	c.handle(s02e02, s02e01)
}

func TestPostponingAnEpisodeNamesItsSeasonIfThatGoesSooner(t *testing.T) {
	c := startCleanup(t)
	c.collect(maintainerr.Season, seasonTwo)
	episodes := c.collect(maintainerr.Episode, s01e01, s02e01)
	postpone := func(name string) bosuntest.Result {
		return c.Call("apps_run", c.applying("postpone", bosuntest.Args{"collectionId": episodes, "mediaId": c.sim.MediaID(name), "days": 10}))
	}

	c.says(postpone(s02e01), "does not keep it until then", true)
	c.says(postpone(s01e01), "does not keep it until then", false)

	c.handle(s01e01, s02e01)
}

func TestRunningARuleOnSeasonsWarnsOfEpisodesExcludedAlone(t *testing.T) {
	c := startCleanup(t)
	plan := c.named("run_rule", bosuntest.Args{"ruleId": c.collect(maintainerr.Season) + 10})

	c.sim.Exclude("Signal/Noise", maintainerr.Everywhere)
	c.says(c.Call("apps_run", plan), "takes a whole season", false)

	c.sim.Exclude(s01e01, maintainerr.Everywhere)
	c.says(c.Call("apps_run", plan), "takes a whole season", true)
}

func TestARuleThatWaitsForAnotherIsSeenAsQueued(t *testing.T) {
	c := startCleanup(t)
	second := c.collect(maintainerr.Season) + 10
	c.Person = bosuntest.Yes
	c.Call("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": 11}))
	c.sim.Intercept(loseWriteAnswers)

	c.expect(c.Call("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": second})), "status", "applied")

	c.expect(c.read("status", nil), "executingRuleGroupId pendingRuleGroupIds.0", "11 13")
}

func TestARuleIsNotRunWhileMaintainerrHasNoMediaServer(t *testing.T) {
	c := startCleanup(t)
	c.Person = bosuntest.Yes
	c.sim.LosePlex()

	c.Fails("apps_run", c.applying("run_rule", bosuntest.Args{"ruleId": 11}), "cannot reach its media server")

	wantNoWrites(t, c.sim.Writes())
}
