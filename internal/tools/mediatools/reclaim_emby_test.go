package mediatools_test

import (
	"strings"
	"testing"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/maintainerr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func TestReclaimKeepsWhatEmbysUsersWantOrMayWant(t *testing.T) {
	for _, c := range []struct {
		name, cause, words string
		story              func(b *bosuntest.Bosun, server *jellyfin.Emby)
	}{
		{name: "finished lately", cause: "recently_watched", words: "watched it on", story: func(b *bosuntest.Bosun, server *jellyfin.Emby) {
			server.Watch(shelf.Guest, wantedFilm, daysAgo(b, 2))
			server.Watch(shelf.Guest, otherFilm, daysAgo(b, 200))
		}},
		{name: "restarted today", cause: "recently_watched", words: "started it on 2026-06-10", story: func(b *bosuntest.Bosun, server *jellyfin.Emby) {
			server.Restart(shelf.Guest, wantedFilm, b.Clock.Now())
		}},
		{name: "half watched", cause: "part_watched", words: "part-way", story: func(b *bosuntest.Bosun, server *jellyfin.Emby) {
			server.PartWatch(shelf.Kids, wantedFilm, 50, daysAgo(b, 200))
		}},
		{name: "playing", cause: "streaming", words: "is watching", story: func(_ *bosuntest.Bosun, server *jellyfin.Emby) {
			server.StartStream(shelf.Guest, wantedFilm, shelf.Playback{})
		}},
		{name: "a version whose record is not shown", cause: "watch_unknown", words: "several versions", story: func(_ *bosuntest.Bosun, server *jellyfin.Emby) {
			server.AddVersion(wantedFilm)
		}},
		{name: "hidden from a user", cause: "watch_unknown", words: "Lift the user's limits", story: func(_ *bosuntest.Bosun, server *jellyfin.Emby) {
			server.Block(shelf.Kids, wantedFilm)
		}},
		{name: "favourite", cause: "favourite", words: "a favourite of", story: func(_ *bosuntest.Bosun, server *jellyfin.Emby) {
			server.Favourite(shelf.Kids, wantedFilm)
		}},
		{name: "in a private playlist", cause: "in_playlist", words: "Friday", story: func(_ *bosuntest.Bosun, server *jellyfin.Emby) {
			server.AddPlaylist(shelf.Guest, "Friday", wantedFilm)
		}},
	} {
		t.Run(c.name, func(t *testing.T) {
			// Plex has the ids of Emby's films for other films.
			b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "plex", "emby"}})
			c.story(b, b.Sim.Emby)
			keepsOnlyTheWantedFilm(t, b, c.cause, c.words)
		})
	}
}

func TestAnEmbyThatGivesNoDatesProvesNothingUnwatched(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "emby"}})
	b.Person = bosuntest.Yes
	b.Sim.Emby.Restart(shelf.Guest, wantedFilm, b.Clock.Now())
	b.Sim.Emby.WithholdDates()

	result := b.Try(reclaimName, freeAllFilms())

	says(t, result.Text, "Emby gave no date for any play")
	if sent := sentTo(b.Sim.Radarr); sent != "" {
		t.Errorf("Radarr was sent:\n%s", sent)
	}
}

// neighbourOnEmby names the film that has, on Emby, the id that another has on Plex.
func neighbourOnEmby(b *bosuntest.Bosun, film string) string {
	reader := facts.New(b.T.Context(), b.Core.Catalog.Stack(), facts.Options{Now: b.Clock.Now})
	server, _ := lists.Find(reader.Servers(), func(s facts.Server) bool { return s.Name == "emby" })
	index, err := reader.Index(server, facts.Fresh)
	if err != nil {
		b.T.Fatal(err)
	}

	item := index.ByID(b.Sim.Maintainerr.MediaID(film))
	if item == nil || item.Kind != media.KindMovie || item.Name == film {
		b.T.Fatalf("on Emby, the id of %s is that of %+v", film, item)
	}
	return item.Name
}

func TestMaintainerrsIDsAreNotTakenForAnotherServers(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr", "sonarr", "plex", "emby", "maintainerr"}})
	const film = wantedFilm
	neighbour := neighbourOnEmby(b, film)
	b.Sim.Maintainerr.Empty()
	b.Sim.Maintainerr.ClearExclusions()

	collection := b.Sim.Maintainerr.AddCollection("Unmatched", maintainerr.Movie, maintainerr.Delete)
	b.Sim.Plex.Locked(func(w *shelf.World) { w.Named(film).TMDB = 0 })
	b.Sim.Maintainerr.Join(collection, film, 1)
	says(t, firstFound(b, film).Str("deletion"), "Unmatched")
	wantFields(t, firstFound(b, neighbour), map[string]string{"deletion": ""})

	b.Sim.Maintainerr.Exclude(film, 0)
	says(t, b.Try(reclaimName, bosuntest.Args{"titles": []string{film}}).Text, "exclude")
	if plan := b.Try(reclaimName, bosuntest.Args{"titles": []string{neighbour}}).Text; strings.Contains(plan, "maintainerr") {
		t.Errorf("%s is taken for excluded:\n%s", neighbour, plan)
	}
}
