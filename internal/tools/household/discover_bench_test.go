package household_test

import (
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

// The simulated apps answer from the same process, so their work counts too.
func BenchmarkDiscover20000(b *testing.B) {
	bosun := bosuntest.Start(b, bosuntest.Options{
		File: threePeople,
		Apps: []string{"radarr", "plex", "jellyfin"},
		Sim:  sim.Options{Movies: 20_000, Observe: func(sim.Exchange) {}},
	})

	b.Run("cold", func(b *testing.B) {
		for b.Loop() {
			bosun.Clock.Advance(time.Hour)
			bosun.Call("media_discover", ask{"viewer": "guest"})
		}
	})
	for name, arguments := range map[string]ask{"for_you": {"viewer": "guest"}, "similar": {"viewer": "guest", "title": "The General"}} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				bosun.Call("media_discover", arguments)
			}
		})
	}
}
