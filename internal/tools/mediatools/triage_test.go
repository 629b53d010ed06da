package mediatools_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

const triageAge = 72 * time.Hour

func triageStart(t *testing.T, options bosuntest.Options) *bosuntest.Bosun {
	t.Parallel()
	b := bosuntest.Start(t, options)
	b.Sim.ClearQueues()
	b.Person = bosuntest.Yes
	return b
}

func triageFates(r bosuntest.Result) string {
	var fates []string
	for _, g := range r.List("groups") {
		fates = append(fates, g.Str("cause")+":"+g.Str("action")+":"+g.Str("count"))
	}
	return strings.Join(fates, " ")
}

func TestTriagePlanNoAndYes(t *testing.T) {
	b := triageStart(t, bosuntest.Options{})
	s := b.Sim
	malware := s.SnagMovie(pvr.Snag{Plight: pvr.Executable, Private: true}, 4)
	pack := s.SnagEpisodes(pvr.Snag{Plight: pvr.Stalled, Age: triageAge, Percent: 10}, 62, 63, 64, 65)
	owing := s.SnagMovie(pvr.Snag{Plight: pvr.NotAnUpgrade, Private: true}, 10)
	shared := s.SnagMovie(pvr.Snag{Plight: pvr.NotAnUpgrade}, 1)
	twin, _ := s.QBittorrent.Item(shared)
	s.Deluge.Add(downloader.Item{Name: twin.Name, SavePath: twin.SavePath, Size: twin.Size})
	stays := []string{owing, shared,
		s.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: time.Hour}, 7), s.SnagMovie(pvr.Snag{Plight: pvr.NoSpace}, 8), s.SnagMovie(pvr.Snag{Plight: pvr.MatchedByID}, 9),
		s.SnagMovie(pvr.Snag{Plight: pvr.ForeignPath, Name: "Caution: Found executable file"}, 11),
	}
	erased := len(s.QBittorrent.State().Erased)

	plan := b.Call("media_triage", nil)
	if want := "dangerous_file:blocklist_and_remove:1 download_stalled:replace:1 import_rejected:dismiss:1 import_rejected:dismiss:1 " +
		"import_unmatched:import:1 import_path:manual:1 disk_full:manual:1 download_stalled:wait:1"; triageFates(plan) != want {
		t.Fatal(plan.Text)
	}
	b.Person = bosuntest.No
	asked := b.Fails("media_triage", bosuntest.Args{"mode": "apply"}, "not approved").Question
	if !strings.Contains(asked, "malware") || !strings.Contains(asked, "hit and run") || len(s.Radarr.Writes())+len(s.Sonarr.Writes()) > 0 {
		t.Fatalf("asked %s; wrote %v", asked, s.Radarr.Writes())
	}
	b.Person = bosuntest.Yes
	if done := b.Call("media_triage", bosuntest.Args{"mode": "apply", "plan": plan.Str("plan")}); done.Str("status") != "applied" {
		t.Fatal(done.Text)
	}
	for _, id := range append([]string{malware, pack}, stays...) {
		if item, there := s.QBittorrent.Item(id); there != slices.Contains(stays, id) {
			t.Errorf("%s %s: in the client is %t", id, item.Name, there)
		}
	}
	if got := len(s.QBittorrent.State().Erased) - erased; got != 2 {
		t.Errorf("erased %d downloads", got)
	}
	if blocked := b.Call("arr_activity_query", bosuntest.Args{"view": "blocklist"}).Text; !strings.Contains(blocked, "S02.1080p.WEB-DL.x264-SNAG") || strings.Contains(blocked, "Charade") {
		t.Error(blocked)
	}
	s.Settle()
	disk := strings.Join(append(s.Radarr.DiskFiles(), s.Sonarr.DiskFiles()...), "\n")
	if strings.Contains(disk, ".exe") || !strings.Contains(disk, "/media/movies/His Girl Friday") || !strings.Contains(disk, "/media/movies/Night of the Living Dead") {
		t.Error(disk)
	}

	// A triage straight after is no repeat once something new is stuck.
	late := s.SnagMovie(pvr.Snag{Plight: pvr.DangerousFile}, 25)
	again := b.Call("media_triage", bosuntest.Args{"mode": "apply"})
	if _, there := s.QBittorrent.Item(late); there || !strings.Contains(again.Question, "No search follows") {
		t.Error(again.Question, again.Text)
	}
}

func TestTriageRemovesNothingInAnOutageOrAcrossAHole(t *testing.T) {
	for name, c := range map[string]struct {
		upset       func(*sim.Stack)
		fates, hole string
	}{
		"disconnected": {func(s *sim.Stack) { s.QBittorrent.Change(func(c *downloader.State) { c.Connection = "disconnected" }) }, "client_offline:manual:3", ""},
		"all stalled":  {(*sim.Stack).CutOffTorrents, "client_offline:manual:4", ""},
		"client down":  {func(s *sim.Stack) { s.QBittorrent.Stop() }, "download_stalled:hold:3", "qbittorrent"},
		"other down":   {func(s *sim.Stack) { s.Deluge.Stop() }, "download_stalled:hold:3", "deluge"},
	} {
		t.Run(name, func(t *testing.T) {
			b := triageStart(t, bosuntest.Options{})
			b.Sim.SnagMovie(pvr.Snag{}, 11)
			for _, movie := range []int{7, 8, 9} {
				b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: triageAge}, movie)
			}
			c.upset(b.Sim)
			got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})
			if triageFates(got) != c.fates || got.Str("unchecked.0.instance") != c.hole || got.Str("status") != "unchanged" || len(b.Sim.Radarr.Writes()) > 0 {
				t.Error(got.Text)
			}
		})
	}
}

type triageApprover struct{ keys []string }

func (a *triageApprover) Approve(_ context.Context, q gate.Question) error {
	a.keys = append(a.keys, q.Key)
	return gate.Declined()
}

func TestTriageApprovalOutlivesTickingButNotNewFacts(t *testing.T) {
	t.Parallel()
	b, person := bosuntest.Start(t, bosuntest.Options{}), &triageApprover{}
	ask := func() {
		if _, err := b.Core.Catalog.Call(t.Context(), catalog.Request{Caller: b.Caller, Tool: "media_triage", Arguments: []byte(`{"mode":"apply"}`), Approver: person}); err != nil {
			t.Fatal(err)
		}
	}
	ask()
	b.Clock.Advance(time.Hour)
	b.Sim.Step()
	b.Sim.SnagMovie(pvr.Snag{}, 4)
	b.Sim.QBittorrent.Update("Caligari", func(i *downloader.Item) { i.Ratio += 0.1 })
	ask()
	b.Sim.QBittorrent.Update("Caligari", func(i *downloader.Item) { i.Phase = downloader.Running })
	ask()
	if k := person.keys; len(k) != 3 || k[0] != k[1] || k[1] == k[2] {
		t.Error(k)
	}
}

func TestTriageOfHundredsStaysShort(t *testing.T) {
	if testing.Short() {
		t.Skip("it is about size alone")
	}
	b := triageStart(t, bosuntest.Options{Sim: sim.Options{Movies: 400}})
	for n := range 400 {
		b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Plight(n % int(pvr.Finished)), Age: triageAge, Private: n%5 == 0, Percent: 20}, 26+n)
	}
	plan := b.Call("media_triage", nil)
	done := b.Call("media_triage", bosuntest.Args{"mode": "apply"})
	sizes := fmt.Sprint(len(plan.Text), len(plan.String()), len(done.String()), len(done.Question))
	if t.Log(sizes); max(len(plan.Text), len(plan.String()), len(done.String())) > 10_000 || len(done.Question) > 5000 || done.Str("status") != "applied" {
		t.Error(sizes, done.Text)
	}
	if left := b.Call("media_triage", bosuntest.Args{"causes": []string{"dangerous_file", "download_stalled"}}); triageFates(left) != "" {
		t.Error(left.Text)
	}
	b.Fails("media_triage", bosuntest.Args{"causes": []string{"malware"}}, "dangerous_file")
}

func TestTriageGoesByTheDatesOfAFilmThatRadarrCallsAvailable(t *testing.T) {
	b := triageStart(t, bosuntest.Options{})
	for _, movie := range []string{"movie/24", "movie/25"} {
		editAsOwner(t, b.Sim.Radarr, movie, "", bosuntest.Args{"minimumAvailability": "announced"})
	}
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.MatchedByID}, 24)
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable}, 25)
	b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.MatchedByID}, 12)
	got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})
	says(t, got.Text, "No search follows", "probably fake")
	if triageFates(got) != "dangerous_file:blocklist_and_remove:1 import_unmatched:manual:2" || strings.Contains(sentTo(b.Sim.Radarr)+sentTo(b.Sim.Sonarr), "command") {
		t.Error(got.Text)
	}
}

func TestTriageKeepsATorrentThatOwesItsIndexer(t *testing.T) {
	b := triageStart(t, bosuntest.Options{})
	// Both have met their client's goal, and one the indexer's ratio of 1.5 too.
	owing, done := b.Sim.SnagMovie(pvr.Snag{Plight: pvr.NotAnUpgrade, Private: true}, 10), b.Sim.SnagMovie(pvr.Snag{Plight: pvr.NotAnUpgrade, Private: true}, 1)
	b.Sim.QBittorrent.Update(owing, func(i *downloader.Item) { i.Ratio, i.RatioGoal = 1.2, 1 })
	b.Sim.QBittorrent.Update(done, func(i *downloader.Item) { i.Ratio, i.RatioGoal = 1.6, 1 })
	got := b.Call("media_triage", bosuntest.Args{"mode": "apply"})
	for id, want := range map[string]bool{owing: true, done: false} {
		if item, there := b.Sim.QBittorrent.Item(id); there != want {
			t.Errorf("%s is in the client: %t\n%s", item.Name, there, got.Text)
		}
	}
}
