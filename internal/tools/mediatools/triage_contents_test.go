package mediatools_test

import (
	"cmp"
	"slices"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

func downloadedFiles(s *sim.Stack, folder string) []string {
	all := slices.Concat(s.Sonarr.DiskFiles(), s.Radarr.DiskFiles())
	return slices.DeleteFunc(all, func(path string) bool { return !strings.HasPrefix(path, folder+"/") })
}

func TestTriageErasesOnlyWhatTheLibraryHasInFull(t *testing.T) {
	const filmWithFile, filmWithout = 10, 4
	surplus := pvr.Snag{Plight: pvr.NotAnUpgrade}
	heldPack := func(s *sim.Stack) string { return s.SnagEpisodes(surplus, 39, 40, 41) }
	film := func(snag pvr.Snag, id int) func(*sim.Stack) string {
		return func(s *sim.Stack) string { return s.SnagMovie(snag, id) }
	}

	for name, c := range map[string]struct {
		snag   func(*sim.Stack) string
		beside string
		action string
		erased bool
	}{
		"a pack with its last episode in an archive": {
			snag: func(s *sim.Stack) string { return s.SnagEpisodes(pvr.Snag{Plight: pvr.HalfArchived}, 62, 63, 64) }, action: "manual",
		},
		"a pack with one episode that has no file": {snag: func(s *sim.Stack) string { return s.SnagEpisodes(surplus, 9, 10) }, action: "manual"},
		"a pack that the library has":              {snag: heldPack, beside: "pack.nfo", action: "dismiss", erased: true},
		"a pack with an archive besides":           {snag: heldPack, beside: "bonus.7z", action: "dismiss"},
		"a pack with a video that no scan lists":   {snag: heldPack, beside: "Extras/Unaired pilot.mkv", action: "dismiss"},
		"a film that has no file":                  {snag: film(surplus, filmWithout), action: "manual"},
		"a film that has one":                      {snag: film(surplus, filmWithFile), beside: "Subs/en.srt", action: "dismiss", erased: true},
		"a film with its sample":                   {snag: film(surplus, filmWithFile), beside: "sample.mkv", action: "dismiss", erased: true},
		"a film with a second cut":                 {snag: film(surplus, filmWithFile), beside: "Charade.1963.Extended.mkv", action: "dismiss"},
		"a sample beside the film's archive":       {snag: film(pvr.Snag{Plight: pvr.Sample}, filmWithout), beside: "film.rar", action: "manual"},
		"a sample alone":                           {snag: film(pvr.Snag{Plight: pvr.Sample}, filmWithout), action: "replace", erased: true},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{})
			id := c.snag(b.Sim)
			folder := cmp.Or(b.Sim.Shows().FolderOf(id), b.Sim.Films().FolderOf(id))
			for _, app := range []*sim.App{b.Sim.Sonarr, b.Sim.Radarr} {
				if c.beside != "" && slices.ContainsFunc(app.DiskFiles(), func(path string) bool { return strings.HasPrefix(path, folder) }) {
					app.ResizeFile(folder+"/"+c.beside, 1e9)
				}
			}
			before := downloadedFiles(b.Sim, folder)

			got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})

			_, inClient := b.Sim.QBittorrent.Item(id)
			intact := slices.Equal(downloadedFiles(b.Sim, folder), before)
			if triageFates(got) != "import_rejected:"+c.action+":1" || inClient == c.erased || intact == c.erased {
				t.Errorf("in the client: %t, files intact: %t\n%s", inClient, intact, got.Text)
			}
		})
	}
}

func TestTriageGoesByTheLibraryAndNotByTheQueuesMemoryOfIt(t *testing.T) {
	b := triageStart(t, bosuntest.Options{})
	id := b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.NotAnUpgrade}, 39)

	// The file goes while the question is open, and the queue goes on saying that there is one.
	b.Person = func(string) bool {
		b.Sim.Shows().EraseFile(39, "Manual")
		return true
	}
	b.Try("media_triage", bosuntest.Args{"mode": "apply"})

	again := b.Call("media_triage", nil)
	if _, inClient := b.Sim.QBittorrent.Item(id); !inClient || triageFates(again) != "import_rejected:manual:1" {
		t.Errorf("in the client: %t\n%s", inClient, again.Text)
	}
}

func TestTriageSparesATorrentThatIsMarkedKeep(t *testing.T) {
	b := triageStart(t, bosuntest.Options{})
	stays := map[string]bool{}
	snag := func(plight pvr.Plight, movie int, tag string) {
		id := b.Sim.SnagMovie(pvr.Snag{Plight: plight, Age: triageAge, Percent: 97}, movie)
		b.Sim.QBittorrent.Update(id, func(item *downloader.Item) { item.Tags = []string{tag} })
		stays[id] = strings.EqualFold(tag, "keep")
	}
	snag(pvr.Stalled, 7, "keep")
	snag(pvr.Stalled, 8, "housekeeping")
	snag(pvr.NotAnUpgrade, 10, "Keep")
	snag(pvr.Executable, 4, "keep")

	got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})

	says(t, got.Text, "marked keep")
	for id, want := range stays {
		if item, there := b.Sim.QBittorrent.Item(id); there != want {
			t.Errorf("%s is in the client: %t\n%s", item.Name, there, got.Text)
		}
	}
	if writes := b.Sim.Radarr.Writes(); len(writes) != 1 {
		t.Errorf("Radarr was sent %v, want the one removal", writes)
	}
}

func TestTriageOutlastsTheAppsRetryOfABlockedPack(t *testing.T) {
	for state, stays := range map[string]bool{"importPending": false, "importing": true} {
		t.Run(state, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{})
			id := b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.NotAnUpgrade}, 39, 40)
			b.Person = func(string) bool {
				b.Sim.Shows().SetTrackedState(id, state)
				return true
			}

			got := b.Try("media_triage", bosuntest.Args{"mode": "apply"})

			if _, inClient := b.Sim.QBittorrent.Item(id); inClient != stays {
				t.Errorf("in the client: %t\n%s", inClient, got.Text)
			}
		})
	}
}
