package maintainerr_test

import (
	"maps"
	"testing"

	"bosun/internal/apps/maintainerr"
	"bosun/internal/media"
	simulated "bosun/internal/sim/maintainerr"
	"bosun/internal/testkit/bosuntest"
)

func TestWhichVersionsSpareTheExcluded(t *testing.T) {
	for version, want := range map[string]bool{
		"3.0.0": false, "3.9.9": false, "3.22.0": false, "0.0.1": false, "development-1a2b3c4": false,
		maintainerr.FirstSparingVersion: true, "3.100.0": true, "4.0.0": true,
	} {
		if got := (maintainerr.About{Version: version}).SparesExcluded(); got != want {
			t.Errorf("%s: %t, want %t", version, got, want)
		}
	}
}

func TestExcludedTitles(t *testing.T) {
	stack := bosuntest.Start(t, bosuntest.Options{}).Sim
	app := stack.Maintainerr
	client := connect(t, app.URL)

	app.Exclude("The Lighthouse Ledger S01E02", simulated.Everywhere)
	app.Exclude("Signal/Noise", app.AddCollection("Episodes", simulated.Episode, simulated.Delete))
	lostID := app.MediaID("Sintel")
	stack.Plex.Drop("Sintel")

	titles, err := client.ExcludedTitles(t.Context())
	if err != nil {
		t.Fatal(err)
	}

	got := map[string]int{}
	for _, title := range titles {
		got[title.ID] = len(title.ItemIDs)
		if isIdentified := title.IDs != (media.ProviderIDs{}); isIdentified == (title.ID == lostID) {
			t.Errorf("%s has the ids %v", title.ID, title.IDs)
		}
	}
	want := map[string]int{app.MediaID("The Lighthouse Ledger"): 1, app.MediaID("Signal/Noise"): 4, app.MediaID("Alice in Wonderland (1903)"): 1, lostID: 1}
	if !maps.Equal(got, want) {
		t.Errorf("excluded items by title: %v, want %v", got, want)
	}

	app.LosePlex()
	if titles, err := client.ExcludedTitles(t.Context()); err == nil {
		t.Errorf("without Plex: %v, want an error", titles)
	}
}
