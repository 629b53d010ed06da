package scenario

import (
	"os"
	"testing"
)

// scenarios each run once for a film and once for a series.
var scenarios = []struct {
	name string
	run  func(*world)
}{
	{"add", add},
	{"add, search and import", addSearchAndImport},
	{"search later", searchLater},
	{"search finds nothing", searchFindsNothing},
	{"grab a chosen release", grabChosenRelease},
	{"grab through Prowlarr", grabThroughProwlarr},
	{"stall", stall},
	{"program", program},
	{"manual import", manualImport},
	{"replace with a better release", replaceWithBetterRelease},
	{"replace a bad file", replaceBadFile},
	{"move", move},
	{"delete with files", deleteWithFiles},
	{"delete and keep files", deleteAndKeepFiles},
	{"reclaim", reclaim},
	{"indexer down", indexerDown},
	{"client down", clientDown},
	{"metadata down", metadataDown},
	{"app down", appDown},
	{"Prowlarr down", prowlarrDown},
}

func TestScenarios(t *testing.T) {
	open := Open(OpenSimulator)
	if HasReal(os.Environ()) {
		apps, err := FindReal(os.Getenv)
		if err != nil {
			t.Fatal(err)
		}
		apps.Configure(t)
		open = apps.Open
	} else if *captureInto != "" {
		t.Fatal("Fixtures are captured only from real apps. docs/fixtures.md says how to name them.")
	}

	for _, scenario := range scenarios {
		t.Run(scenario.name+"/film", func(t *testing.T) { scenario.run(newWorld(t, open, Radarr)) })
		t.Run(scenario.name+"/series", func(t *testing.T) { scenario.run(newWorld(t, open, Sonarr)) })
	}
	t.Run("one season", func(t *testing.T) { oneSeason(newWorld(t, open, Sonarr)) })
	t.Run("indexer fails under Prowlarr", func(t *testing.T) { indexerFailsUnderProwlarr(newWorld(t, open, Radarr)) })
	t.Run("lived in", func(t *testing.T) { livedIn(newWorld(t, open, Radarr)) })
}
