package shelf

import (
	"fmt"
	"slices"
	"time"

	"bosun/internal/sim/pvr"
)

const day = 24 * time.Hour

func (w *World) seed(seeded [][]pvr.Holding, started time.Time) {
	ago := func(days int) time.Time { return started.Add(-time.Duration(days) * day) }
	for i, holdings := range seeded {
		w.Libraries[i].Scanned = started.Add(-time.Hour)
		for _, holding := range holdings {
			w.shelve(w.Libraries[i], holding)
		}
	}
	watched := func(user, name string, days int) { w.finish(w.user(user), w.named(name), ago(days), true) }
	watched(Owner, "Nosferatu", 200)
	watched(Guest, "Nosferatu", 10)
	watched(Kids, "Big Buck Bunny", 90)
	watched(Kids, "Big Buck Bunny", 1)
	watched(ByEmail, "Charade", 100)
	watched(Owner, "Signal/Noise", 250)
	for number := 1; number <= 6; number++ {
		watched(Owner, fmt.Sprintf("The Lighthouse Ledger S01E%02d", number), 61-number)
	}
	watched(Guest, "The Lighthouse Ledger S01E01", 5)
	watched(Guest, "The Lighthouse Ledger S01E02", 5)
	w.finish(w.user(Owner), w.named("The General"), ago(300), false)
	w.leave(w.user(Guest), w.named("Metropolis"), 40, ago(3))
	w.leave(w.user(Owner), w.named("The Lighthouse Ledger S02E01"), 25, ago(2))
	w.start(w.user(Guest), w.named("The Lighthouse Ledger S01E03"), Playback{Percent: 35, Transcode: true, Remote: true})
	w.start(w.user(Kids), w.named("Big Buck Bunny"), Playback{Percent: 60, Paused: true})

	for _, library := range w.Libraries[:len(seeded)] {
		for _, holding := range library.source.Holdings(true) {
			// What has arrived since the start waits for a scan.
			holding.Items = slices.DeleteFunc(holding.Items, func(held pvr.HeldItem) bool { return !held.Added.Before(started) })
			if !holding.Generated || len(holding.Items) == 0 {
				continue
			}
			if title := w.shelve(library, holding); holding.ID%3 == 0 {
				w.finish(w.user(Guest), title.Leaves()[0], ago(20), true)
			}
		}
	}
}
