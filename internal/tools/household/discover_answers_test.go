package household_test

import (
	"maps"
	"testing"
)

func TestAHostsPaddingIsNoFilter(t *testing.T) {
	c := startChooser(t)
	padding := ask{"title": "", "year": 0, "tmdbId": 0, "genre": "", "minRating": 0, "maxRuntimeMinutes": 0, "forAge": 0, "tag": "", "ended": false}

	for _, tool := range []string{"media_discover", "media_find"} {
		for _, meant := range []ask{{}, {"genre": "comedy", "forAge": 7}, {"type": "series"}, {"ended": true}, {"title": "Nosferatu"}} {
			padded := maps.Clone(padding)
			maps.Copy(padded, meant)

			found := c.Call(tool, padded)
			c.wantOrder(found, c.Call(tool, meant).Column("titles", "title")...)
			c.wantWords(found, "taken for no filter")
		}
	}

	// Beside nulls, a zero is meant.
	c.wantRows(c.discover(ask{"title": nil, "year": nil, "tag": nil, "forAge": 0}), "ageRating", map[string]string{"The General": "G", "Charade": ""})
}

func TestWhatWasSeenIsNotSuggestedAfterItHasLeftTheLibrary(t *testing.T) {
	for name, apps := range map[string][]string{
		"the server's history": {"plex", "seerr"},
		"a kept history":       {"plex", "tautulli", "seerr"},
		"still in Radarr":      {"plex", "radarr", "seerr"},
	} {
		t.Run(name, func(t *testing.T) {
			c := startChooser(t, apps...)
			c.Sim.Plex.Drop("Nosferatu")
			c.Sim.Plex.Drop("The General")

			// Only the owner has seen it.
			c.wantRows(c.discover(ask{"source": "popular", "viewer": "guest", "genre": "action"}), "type", map[string]string{"The General": "movie"})

			for _, caller := range []chooser{c, c.boundTo("guest")} {
				for _, source := range []string{"for_you", "popular"} {
					found := caller.discover(ask{"source": source, "viewer": "guest", "scope": "any", "genre": "horror"})
					c.wantRows(found, "type", map[string]string{"Nosferatu": "", "Faust": "movie"})
				}

				work := caller.discover(ask{"source": "person", "person": "Murnau", "viewer": "guest"})
				c.wantRows(work, "watched", map[string]string{"Nosferatu": "watched", "Faust": ""})
			}
		})
	}
}

func TestATitleThatIsNotFoundSaysWhatToTry(t *testing.T) {
	c := startChooser(t, "jellyfin")

	c.Fails("media_discover", ask{"title": "Nosferato"}, "Nosferatu (1922)", "tmdbId 653")
	c.Fails("media_discover", ask{"title": "Sherlock Jr."}, "Seerr")
	c.wantWords(c.discover(ask{"viewer": "guest", "person": "Murnau"}), "already seen or begun: 1 title")

	c.boundTo("kids").Fails("media_discover", ask{"title": "Nosferato"}, "No title was found")
}
