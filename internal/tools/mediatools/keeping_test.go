package mediatools_test

import (
	"fmt"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

func TestTriageErasesMalwareAndNothingElseWithIt(t *testing.T) {
	for name, c := range map[string]struct {
		arrange func(s *sim.Stack, download downloader.Item)
		action  string
	}{
		"alone": {action: "blocklist_and_remove", arrange: func(*sim.Stack, downloader.Item) {}},
		"beside an archive": {action: "manual", arrange: func(s *sim.Stack, download downloader.Item) {
			s.Radarr.ResizeFile(s.Films().FolderOf(strings.ToUpper(download.ID))+"/film.rar", 8e9)
		}},
		"in another instance's library": {action: "manual", arrange: func(s *sim.Stack, download downloader.Item) {
			s.Shows().MapPath(download.ContentPath+"/", "/media/tv/")
		}},
		"while a client that may share it is down": {action: "hold", arrange: func(s *sim.Stack, _ downloader.Item) { s.Deluge.Stop() }},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{})
			download, _ := b.Sim.QBittorrent.Item(b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable, Private: true}, 4))
			c.arrange(b.Sim, download)

			got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})

			_, stays := b.Sim.QBittorrent.Item(download.ID)
			if triageFates(got) != "dangerous_file:"+c.action+":1" || stays == (c.action == "blocklist_and_remove") {
				t.Errorf("in the client: %t\n%s", stays, got.Text)
			}
		})
	}
}

func TestTriageKeepsADeadPackThatMayHoldWholeEpisodes(t *testing.T) {
	for percent, want := range map[int64]bool{97: true, 20: false} {
		t.Run(fmt.Sprint(percent), func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{})
			id := b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.Stalled, Age: triageAge, Percent: percent}, 62, 63, 64)

			got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})

			if _, stays := b.Sim.QBittorrent.Item(id); stays != want || got.Str("groups.0.action") != "replace" {
				t.Errorf("at %d%%, in the client: %t\n%s", percent, stays, got.Text)
			}
		})
	}
}

func TestReclaimSparesAKeptTorrentOfUnknownPlace(t *testing.T) {
	for tag, words := range map[string]string{"keep": "marked keep may have its files there", "films": "one may seed from a folder that goes"} {
		t.Run(tag, func(t *testing.T) {
			b := reclaimStart(t, bosuntest.Options{})
			b.Person = bosuntest.Yes
			b.Sim.QBittorrent.Add(downloader.Item{Name: "Reel.mkv", SavePath: "/films/Sintel (2010)", Size: 1e9, Tags: []string{tag}})

			got := b.Try(reclaimName, bosuntest.Args{"title": "Sintel", "mode": "apply"})

			says(t, got.Text, words)
			if stays := filesNamed(b.Sim.Radarr, "Sintel") > 0; stays != (tag == "keep") {
				t.Errorf("tagged %s, on disk: %t", tag, stays)
			}
		})
	}
}

func TestReclaimNamesAFullerDiskThatTypeLeavesOut(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	mountEverywhere(b,
		servarr.Mount{Path: "/media/tv", FreeSpace: 2e9, TotalSpace: terabyte},
		servarr.Mount{Path: "/media/movies", FreeSpace: 5 * terabyte, TotalSpace: 8 * terabyte},
		servarr.Mount{Path: "/archive", FreeSpace: 6 * terabyte, TotalSpace: 9 * terabyte},
	)

	got := b.Call(reclaimName, bosuntest.Args{"freeGB": 2, "type": "movie"})

	says(t, got.Text, "The disk of /media/tv is fuller")
	if strings.Contains(got.Text, "least free space") {
		t.Error(got.Text)
	}
}
