package servers_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

// stream is the row of one stream that is played in that way.
func (s subject) stream(how shelf.Playback) bosuntest.Value {
	s.T.Helper()
	s.shelf.StopStreams("")
	s.shelf.StartStream(shelf.Guest, "Charade", how)
	return s.do("playing", nil).Get("items.0")
}

func TestPlayingSaysWhyAStreamMayBuffer(t *testing.T) {
	const (
		software = "The video is encoded in software, which is slower than hardware."
		slow     = "The server converts it more slowly than it plays, so it will buffer"
		burnt    = "Subtitles are burnt in, so all of the video is encoded again"
	)

	suite(t, bosuntest.Options{}, func(t *testing.T, s subject) {
		// inferredBy ends a sentence that only those servers do not state.
		inferredBy := func(apps string) string {
			if strings.Contains(apps, s.app) {
				return " (inferred)."
			}
			return "."
		}
		because := func(cause string) string { return "It is converted because " + cause + inferredBy("plex") }
		why := func(row bosuntest.Value, want ...string) {
			t.Helper()
			equal(t, "why", row.Str("why"), `["`+strings.Join(want, `","`)+`"]`)
		}
		codec := because("the player cannot play the video's codec")

		direct := s.stream(shelf.Playback{})
		equal(t, "direct play", fields(direct, "bitrate.sourceKbps bitrate.outputKbps why inferred"), "8000 8000  ")

		remux := s.stream(shelf.Playback{Remux: true})
		equal(t, "a remux", fields(remux, "bitrate.outputKbps transcoding.encoder"), "8000 ")
		why(remux, "It is repackaged because the player cannot open this type of file"+inferredBy("plex"))

		behind := s.stream(shelf.Playback{Transcode: true, Slow: true, BurnIn: true})
		equal(t, "behind", fields(behind, "transcoding.speed transcoding.keepsUp transcoding.burnIn"), "0.6 false true")
		why(behind, slow+inferredBy("jellyfin emby"), burnt+inferredBy("jellyfin"), software, because("the player cannot show these subtitles itself"))

		resting := s.stream(shelf.Playback{Transcode: true, Throttled: true})
		equal(t, "slow because it is ahead", fields(resting, "transcoding.speed transcoding.keepsUp"), "0.6 true")
		why(resting, software, codec)

		limited := s.stream(shelf.Playback{Transcode: true, Limited: true})
		equal(t, "bitrates", fields(limited, "bitrate.sourceKbps bitrate.outputKbps"), "8000 2000")
		why(limited, software, because("the bitrate is above the limit of the player, the user or the server"))

		fast := s.stream(shelf.Playback{Transcode: true, Hardware: true})
		equal(t, "hardware", fields(fast, "transcoding.hardware transcoding.encoder"), "true hardware")
		equal(t, "only the setting says so", strings.Contains(fast.Str("inferred"), "hardware"), s.app == "jellyfin")
	})
}

func TestPlayingNamesPlexsRelay(t *testing.T) {
	s := start(t, "plex", bosuntest.Options{Sim: sim.Options{Observe: quiet}})

	relayed := s.stream(shelf.Playback{Transcode: true, Remote: true, Relayed: true})
	equal(t, "stated", fields(relayed, "relayed bitrate.outputKbps inferred"), `true 2000 ["reason"]`)
	equal(t, "first cause", relayed.Str("why.0"), "The player cannot reach the server directly, and the relay between them limits the bitrate.")

	for player, want := range map[string]string{
		`"remotePublicAddress":"127.0.0.1"`:                 `true ["relayed"]`,
		`"remotePublicAddress":"127.0.0.1","relayed":false`: " ",
		`"remotePublicAddress":"203.0.113.9"`:               " ",
	} {
		s.server.Intercept(func(w http.ResponseWriter, _ *http.Request, _ http.Handler) {
			fmt.Fprintf(w, `{"MediaContainer":{"Metadata":[{"type":"clip","Media":[{"bitrate":"42000"}],"Session":{"location":"wan"},"Player":{%s}}]}}`, player)
		})

		got := s.do("playing", nil)
		equal(t, player, fields(got.Get("items.0"), "relayed inferred"), want)
		equal(t, "shows the address", strings.Contains(got.Text, "203.0"), false)
		says(t, got, "It needs 42 Mbit/s")
	}
}
