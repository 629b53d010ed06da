package household_test

import (
	"testing"

	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func TestMarksOnEmbyAreUndoneOrAskFirst(t *testing.T) {
	owner := newFamily(t, "emby")
	owner.Person = bosuntest.Yes
	f := owner.boundTo("guest")
	f.Person = bosuntest.No
	server := f.Sim.Emby

	owner.change("mark_watched", bosuntest.Args{"title": "Metropolis", "viewer": "guest"})
	f.want("position once marked", server.MarkOf(shelf.Guest, "Metropolis").Percent, 0)
	owner.undo()
	f.want("position once undone", server.MarkOf(shelf.Guest, "Metropolis").Percent, 40)

	f.change("mark_watched", bosuntest.Args{"title": "Signal/Noise", "season": 1})
	f.want("plays of the last episode", server.MarkOf(shelf.Guest, "Signal/Noise S01E04").Plays, 1)

	declined := f.Try("viewer_change", applying("mark_unwatched", bosuntest.Args{"title": "Nosferatu"}))
	f.has(declined.Question, "1 play and the date 2026-05-31, for good")
	f.want("plays once declined", server.MarkOf(shelf.Guest, "Nosferatu").Plays, 1)
}

func TestAPlaylistOnEmbyIsTheViewersOwn(t *testing.T) {
	f := newFamily(t, "emby").boundTo("guest")

	f.change("playlist", bosuntest.Args{"title": "Charade", "playlist": "Friday"})
	f.change("playlist", bosuntest.Args{"title": "Sintel", "playlist": "Friday"})

	f.want("playlists", f.Sim.Emby.Playlists(shelf.Guest), []shelf.Playlist{{Name: "Friday", Items: []string{"Charade", "Sintel"}}})
}
