package containers_test

import (
	"testing"

	"bosun/internal/sim/docker"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

func TestAStopIsSkippedIfItWouldInterruptMoreThanWasAgreed(t *testing.T) {
	for name, c := range map[string]struct {
		happen func(*bosuntest.Bosun)
		reason string
	}{
		"a new viewer": {
			happen: func(b *bosuntest.Bosun) { b.Sim.Plex.StartStream("owner", "Sintel", shelf.Playback{}) },
			reason: "has started watching on plex",
		},
		"the viewer's second stream": {
			happen: func(b *bosuntest.Bosun) { b.Sim.Plex.StartStream("guest", "Sintel", shelf.Playback{}) },
			reason: "has started watching on plex",
		},
		"a server that stops answering": {
			happen: func(b *bosuntest.Bosun) { b.Sim.Plex.Stop() },
			reason: "can no longer be read",
		},
		"a container on its network": {
			happen: func(b *bosuntest.Bosun) {
				b.Sim.Docker.Edit("bazarr", func(c *docker.Container) { c.NetworkOf = "plex" })
			},
			reason: "bazarr has begun to use its network",
		},
	} {
		t.Run(name, func(t *testing.T) {
			b := withServers(t)
			b.Sim.Plex.StartStream("guest", "Nosferatu (1922)", shelf.Playback{})
			b.Meanwhile(b.Sim.Docker.Server, func() { c.happen(b) })

			b.Fails(change, apply("stop", "plex"), "Not sent", c.reason)

			if writes := b.Sim.Docker.Writes(); len(writes) > 0 {
				t.Errorf("sent %v", writes)
			}
		})
	}
}

func TestAStopGoesAheadWhenAViewerLeaves(t *testing.T) {
	b := withServers(t)
	b.Sim.Plex.StartStream("guest", "Nosferatu (1922)", shelf.Playback{})
	b.Meanwhile(b.Sim.Docker.Server, func() { b.Sim.Plex.StopStreams("guest") })

	b.Call(change, apply("stop", "plex"))

	if state := b.Sim.Docker.Container("plex").State; state != "exited" {
		t.Errorf("plex is %s, want exited", state)
	}
}
