package containers_test

import (
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/docker"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func withServers(t *testing.T) *bosuntest.Bosun {
	b := admin(t, bosuntest.Options{Sim: sim.Options{Observe: bosuntest.CheckLater(t)}})
	for _, server := range b.Sim.Shelves() {
		for _, user := range []string{"owner", "guest", "kids"} {
			server.StopStreams(user)
		}
	}
	return b
}

func TestStoppingAMediaServerSaysWhoIsWatching(t *testing.T) {
	b := withServers(t)
	b.Sim.Plex.StartStream("guest", "Nosferatu (1922)", shelf.Playback{})
	b.Sim.Jellyfin.Stop()
	wantText(t, b.Call(change, apply("restart", "plex")).Question, `cuts off 1 stream on plex: "guest" is watching "Nosferatu (1922)".`)
	wantText(t, b.Call(change, apply("stop", "jellyfin")).Question, "Who is watching on jellyfin could not be read")
	if question := b.Call(change, apply("stop", "sonarr")).Question; strings.Contains(question, "watching") {
		t.Error(question)
	}
	b.Sim.Docker.Edit("plex", func(c *docker.Container) { c.NetworkOf = "gluetun" })
	wantText(t, b.Call(change, apply("stop", "gluetun")).Question, `"guest" is watching`)
}

func TestAYesLapsesWhenSomeoneStartsWatching(t *testing.T) {
	b := withServers(t)
	b.Person = func(question string) bool {
		wantText(t, question, "Nobody is watching on jellyfin.")
		b.Sim.Jellyfin.StartStream("guest", "Nosferatu (1922)", shelf.Playback{})
		return true
	}
	if b.Fails(change, apply("restart", "jellyfin"), "stale_plan"); len(b.Sim.Docker.Writes()) > 0 {
		t.Error("it was restarted")
	}
}

func TestAYesOutlastsAViewersPauseAndNextTitle(t *testing.T) {
	b := withServers(t)
	b.Sim.Plex.StartStream("guest", "Nosferatu (1922)", shelf.Playback{})
	b.Person = func(string) bool {
		b.Sim.Plex.StopStreams("guest")
		b.Sim.Plex.StartStream("guest", "Metropolis (1927)", shelf.Playback{Paused: true})
		return true
	}
	if b.Call(change, apply("restart", "plex")); len(b.Sim.Docker.Writes()) != 1 {
		t.Error("it was not restarted")
	}
}
