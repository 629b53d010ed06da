package plex_test

import (
	"testing"

	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract/browsing"
)

func TestBrowsingContract(t *testing.T) {
	browsing.Run(t, "plex", func(b *bosuntest.Bosun) browsing.Server {
		app := b.Sim.Plex
		return browsing.Server{
			Shelf:    app.Shelf,
			Host:     app.Server,
			Restrict: func(user, title string) { app.SetAccess(user, plex.Access{Restricted: []string{title}}) },
			Disable:  func(user string) { app.SetAccess(user, plex.Access{Unshared: true}) },
			RateBritish: func(title, label string) {
				app.EditDescription(title, func(about *shelf.Description) { about.AgeRating = "gb/" + label })
			},
			PosterPath: "/photo/",
		}
	})
}
