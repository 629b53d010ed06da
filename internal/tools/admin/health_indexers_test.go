package admin_test

import (
	"strings"
	"testing"

	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

func TestBackedOffIndexersAreNotAdvisedToBeSwitchedOn(t *testing.T) {
	for help, switchedOff := range map[string]bool{
		"indexers-are-unavailable-due-to-failures":            false,
		"no-indexers-available-with-automatic-search-enabled": true,
	} {
		b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr"}})
		b.Sim.Sonarr.Revise("health", func([]servarr.Object) []servarr.Object {
			warning := b.Sim.Sonarr.Health("IndexerSearchCheck", "warning", "Keine Indexer verfügbar")
			warning["wikiUrl"] = "https://wiki.servarr.com/sonarr/system#" + help
			return []servarr.Object{warning}
		})

		text := b.Call("health_check", bosuntest.Args{}).Text

		if strings.Contains(text, "Switch it on") != switchedOff || strings.Contains(text, "repeated failures") == switchedOff {
			t.Errorf("for %s:\n%s", help, text)
		}
	}
}
