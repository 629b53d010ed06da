package mediatools_test

import (
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

func TestATorrentIsJudgedByItsOwnDisk(t *testing.T) {
	const full, roomy = 50e6, 900e9

	for name, c := range map[string]struct {
		folder         string
		usual, archive int64
		want           string
	}{
		"in the full default folder":  {folder: downloader.Folder + "/films", usual: full, archive: roomy, want: "disk_full"},
		"beside the full default":     {folder: "/downloads/films", usual: full, archive: roomy, want: "disk_full"},
		"on a roomy disk":             {folder: "/archive/torrents", usual: full, archive: roomy, want: "download_stalled"},
		"on a disk that nobody lists": {folder: "/elsewhere", usual: full, archive: roomy, want: "download_stalled"},
		"on a full disk":              {folder: "/archive/torrents", usual: roomy, archive: full, want: "disk_full"},
		"in the roomy default folder": {folder: downloader.Folder, usual: roomy, archive: full, want: "download_stalled"},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{Apps: withClients})
			id := b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled}, diagnoseFilm)
			b.Sim.QBittorrent.Update(id, func(i *downloader.Item) { i.SavePath = c.folder })
			b.Sim.QBittorrent.Change(func(s *downloader.State) { s.Free = c.usual })
			b.Sim.Radarr.SetFreeSpace("/downloads", c.usual)
			b.Sim.Radarr.SetFreeSpace("/archive", c.archive)

			if got, _ := judgeDownload(b); got.cause != c.want || !strings.HasPrefix(got.triage, c.want) {
				t.Errorf("got %v, want %s", got, c.want)
			}
		})
	}
}

func TestHealthReportsEachFullDiskOnce(t *testing.T) {
	mount := func(path string, free int64) servarr.Mount {
		return servarr.Mount{Path: path, FreeSpace: free, TotalSpace: terabyte}
	}

	for name, c := range map[string]struct {
		mounts []servarr.Mount
		want   []string
	}{
		"two that are alike":     {mounts: []servarr.Mount{mount("/media", 1e9), mount("/archive", 1e9+40e6)}, want: []string{"/archive", "/media"}},
		"two with next to none":  {mounts: []servarr.Mount{mount("/media", 4096), mount("/archive", 0)}, want: []string{"/archive", "/media"}},
		"two mounts of one disk": {mounts: []servarr.Mount{mount("/media", 1e9), mount("/archive", 1e9+4096)}, want: []string{"/media"}},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{Apps: []string{"sonarr", "radarr"}})
			mountEverywhere(b, c.mounts...)

			var got []string
			for _, problem := range b.Call("health_check", bosuntest.Args{"all": true}).Column("findings", "problem") {
				if path, found := strings.CutPrefix(problem, "The disk at "); found {
					got = append(got, strings.Fields(path)[0])
				}
			}

			slices.Sort(got)
			if !slices.Equal(got, c.want) {
				t.Errorf("got %q, want %q", got, c.want)
			}
		})
	}
}

func TestAFullShareIsSeenWhereverSpaceIsSpokenOf(t *testing.T) {
	b := triageStart(t, bosuntest.Options{Apps: withoutClients})
	b.Sim.Radarr.SetMounts(
		servarr.Mount{Path: "/", FreeSpace: 140e6, TotalSpace: 8e9},
		servarr.Mount{Path: "/media", FreeSpace: 50e6, TotalSpace: terabyte, Unlisted: true},
	)

	disks := b.Call("arr_activity_query", bosuntest.Args{"view": "disk_space", "instance": "radarr"})
	if got := disks.Column("applications.0.data.items", "label"); !slices.Equal(got, []string{"/", "movies"}) {
		t.Error(disks.Text)
	}
	says(t, b.Call("health_check", nil).Text, "The disk at /media/movies is full", "50.0 MB")
	says(t, b.Call("media_diagnose", diagnoseAsk("London After Midnight")).Text, "disk_full", "50.0 MB")

	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.WriteFailed}, diagnoseFilm)
	says(t, b.Call("media_triage", nil).Text, "disk_full", "50.0 MB")
}

func TestALostShareIsNotJudgedByTheSystemDisk(t *testing.T) {
	b := triageStart(t, bosuntest.Options{Apps: withoutClients})
	b.Sim.Radarr.SetMounts(
		servarr.Mount{Path: "/", FreeSpace: 5e9, TotalSpace: 16e9},
		servarr.Mount{Path: "/downloads", FreeSpace: 500e9, TotalSpace: terabyte},
		servarr.Mount{Path: "/archive", FreeSpace: 900e9, TotalSpace: terabyte},
	)
	b.Sim.Films().LoseRoot("/media/movies")

	health := b.Call("health_check", nil).Text
	says(t, health, "/media/movies cannot be opened")
	if strings.Contains(health, "The disk at") {
		t.Error(health)
	}
}
