package jellyfin_test

import (
	"testing"

	"bosun/internal/sim/jellyfin"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract/browsing"
)

func TestBrowsingContract(t *testing.T) {
	browsing.Run(t, "jellyfin", func(b *bosuntest.Bosun) browsing.Server {
		app := b.Sim.Jellyfin
		return browsing.Server{
			Shelf:    app.Shelf,
			Host:     app.Server,
			Restrict: app.Block,
			Disable:  func(user string) { app.SetPolicy(user, jellyfin.Policy{Disabled: true}) },
			RateBritish: func(title, label string) {
				app.SetCountry("GB")
				app.Rate(title, label)
			},
			PosterPath: "/Images/",
		}
	})
}
