package diagnose

import (
	"maps"
	"slices"
	"testing"

	"bosun/internal/media"
)

func TestAClientOutageGoesByTheClientThatWouldBePicked(t *testing.T) {
	main := media.ClientLink{Name: "qBittorrent", Protocol: media.Torrent, Priority: 1}
	spare := media.ClientLink{Name: "Box", Protocol: media.Torrent, Priority: 2}
	usenet := media.ClientLink{Name: "SAB", Protocol: media.Usenet, Priority: 1}

	mainDown := media.Health{Source: "DownloadClientCheck", Severity: "error", Message: "Kommunikation mit qBittorrent nicht möglich."}
	spareDown := media.Health{Source: "DownloadClientCheck", Severity: "error", Message: "Unable to communicate with Box. Failed to connect to qBittorrent."}
	mainGivenUp := media.Health{Source: "DownloadClientStatusCheck", Severity: "warning", Message: "Nicht verfügbar: qBittorrent"}
	allGivenUp := media.Health{Source: "DownloadClientStatusCheck", Severity: "error", Message: "Keiner ist verfügbar"}
	none := media.Health{Source: "DownloadClientCheck", Severity: "warning", Message: "No download client is available"}

	type links = []media.ClientLink
	type health = []media.Health
	torrents := []media.Protocol{media.Torrent}
	both := []media.Protocol{media.Torrent, media.Usenet}

	for _, c := range []struct {
		name   string
		links  links
		health health
		down   []media.Protocol
		total  bool
	}{
		{name: "all is well", links: links{main}},
		{name: "the only client", links: links{main}, health: health{mainDown}, down: torrents, total: true},
		{name: "one protocol's client", links: links{main, usenet}, health: health{mainDown}, down: torrents},
		{name: "a spare, whose error names the other", links: links{main, spare}, health: health{spareDown}},
		{name: "the first choice, still being tried", links: links{main, spare}, health: health{mainDown}, down: torrents, total: true},
		{name: "the first choice, given up for the spare", links: links{main, spare}, health: health{mainDown, mainGivenUp}},
		{name: "all given up", links: links{main, usenet}, health: health{allGivenUp}, down: both, total: true},
		{name: "no client", health: health{none}, down: both, total: true},
	} {
		got := ClientOutageOf(c.links, c.health)
		if down := slices.Sorted(maps.Keys(got.Protocols)); !slices.Equal(down, c.down) || got.Total != c.total {
			t.Errorf("%s: got %v, total %t; want %v, %t", c.name, down, got.Total, c.down, c.total)
		}
	}
}
