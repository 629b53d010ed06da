package mediatools_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/sim/seerr"
	"bosun/internal/sim/shelf"
	"bosun/internal/testkit/bosuntest"
)

const reclaimName = "media_reclaim"

// reclaimDisk lists the libraries' files once deletions have run, and leaves the downloads as they are.
func reclaimDisk(b *bosuntest.Bosun) []string {
	b.Sim.Sonarr.Step()
	b.Sim.Radarr.Step()
	return slices.Concat(b.Sim.Sonarr.DiskFiles(), b.Sim.Radarr.DiskFiles())
}

// reclaimLosses returns a check that just the files with one of the given words in their path have gone since now.
func reclaimLosses(b *bosuntest.Bosun) func(words ...string) {
	before := reclaimDisk(b)
	return func(words ...string) {
		b.T.Helper()
		after, hit := reclaimDisk(b), map[string]bool{}
		for _, path := range before {
			at := slices.IndexFunc(words, func(word string) bool { return strings.Contains(path, word) })
			if stays := slices.Contains(after, path); stays == (at >= 0) {
				b.T.Errorf("%s is on disk: %t", path, stays)
			} else if at >= 0 {
				hit[words[at]] = true
			}
		}
		if len(hit) != len(words) {
			b.T.Errorf("of %q only %v went", words, hit)
		}
	}
}

func TestReclaimDeletesOnlyAfterAYesAndOnlyWhatItListed(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	lost := reclaimLosses(b)
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 12})
	if got := plan.Column("items", "title"); !slices.Equal(got, []string{"Salt & Cinder (2021)", "Mała Latarnia (2018)"}) || plan.Str("goalReached") != "true" || plan.Str("undoable") != "false" {
		t.Fatal(plan.Text)
	}
	everything := b.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	for title, cause := range map[string]string{
		"Big Buck Bunny (2008)": "streaming", "The General (1926)": "keep_tag", "Metropolis (1927)": "part_watched",
		"Signal/Noise (2020)": "downloading", "Biały Młyn (2012)": "seeding_duty", "Броненосец Потёмкин (1925)": "linked_to_torrent",
	} {
		if got := everything.Row("kept", "title", title).Str("cause"); got != cause {
			t.Errorf("%s is kept as %q, want %s", title, got, cause)
		}
	}
	lost()
	b.Fails(reclaimName, applyingPlan(plan), "approval_unavailable")
	b.Person = bosuntest.No
	b.Fails(reclaimName, applyingPlan(plan), "approval_declined")
	lost()

	b.Person = bosuntest.Yes
	applied := b.Call(reclaimName, applyingPlan(plan))
	says(t, applied.Question, `"Salt & Cinder (2021)", 1 file, 6.9 GB`, `"Mała Latarnia (2018)", 1 file, 5.1 GB`, "for good", "frees 12.0 GB", "Nothing known stops seeding", "watchlist")
	lost("Salt & Cinder", "Mała Latarnia")
	exclusions, _ := json.Marshal(asOwner(t, b.Sim.Radarr, http.MethodGet, "exclusions/paged", nil))
	says(t, string(exclusions), "900019", "900016")

	// A retry must not free another 12 GB.
	says(t, b.Call(reclaimName, bosuntest.Args{"freeGB": 12, "mode": "apply"}).Text, "already applied", "Mała Latarnia")
	b.Clock.Advance(5 * time.Minute)
	b.Fails(reclaimName, applyingPlan(plan), "stale_plan")
	lost("Salt & Cinder", "Mała Latarnia")
}

func TestReclaimYesIsStaleOnceTheFactsChange(t *testing.T) {
	for name, meanwhile := range map[string]func(*bosuntest.Bosun){
		"a stream starts": func(b *bosuntest.Bosun) { b.Sim.Jellyfin.StartStream("guest", "Salt & Cinder", shelf.Playback{}) },
		"someone watches": func(b *bosuntest.Bosun) { b.Sim.Plex.Watch("kids", "Salt & Cinder", b.Clock.Now()) },
		"someone begins":  func(b *bosuntest.Bosun) { b.Sim.Jellyfin.PartWatch("kids", "Salt & Cinder", 9, b.Clock.Now()) },
		"it is tagged": func(b *bosuntest.Bosun) {
			editAsOwner(t, b.Sim.Radarr, "movie/19", "", bosuntest.Args{"tags": []int{1}})
		},
		"it is moved": func(b *bosuntest.Bosun) {
			editAsOwner(t, b.Sim.Radarr, "movie/19", "?moveFiles=true", bosuntest.Args{"path": "/media/movies/Salt"})
		},
		"a server goes down": func(b *bosuntest.Bosun) { b.Sim.Plex.BreakHistory(true) },
	} {
		for _, args := range []bosuntest.Args{{"freeGB": 6.8, "mode": "apply"}, {"title": "Salt & Cinder", "mode": "apply"}} {
			b := reclaimStart(t, bosuntest.Options{})
			b.Person = func(question string) bool {
				says(t, question, "Salt & Cinder")
				meanwhile(b)
				return true
			}
			result := b.Try(reclaimName, args)
			deletes := slices.ContainsFunc(b.Sim.Radarr.Writes(), func(x sim.Exchange) bool { return x.Method == http.MethodDelete })
			if result.Question == "" || deletes || result.Str("error.code") != "stale_plan" && len(result.List("kept")) == 0 {
				t.Errorf("%s, %v: deleted: %t\n%s", name, args, deletes, result.Text)
			}
		}
	}
}

func TestReclaimApprovalFromTheQueueOutlastsWhatTicks(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Caller.Approvals = gate.ByQueue
	reclaimUncross(t, b)
	lost := reclaimLosses(b)
	args := bosuntest.Args{"freeGB": 21.5, "removeTorrents": true, "type": "movie", "mode": "apply"}
	id := b.Fails(reclaimName, args, "approval_pending").Str("error.approvalId")
	if _, err := b.Core.Queue.Decide(t.Context(), gate.Caller{Name: "owner", Profile: gate.Admin}, id, true); err != nil {
		t.Fatal(err)
	}
	lost()
	b.Clock.Advance(time.Hour)
	reclaimSeedOn(t, b, reclaimPotemkin(t, b), 3.5)
	b.Sim.Plex.StopStreams("")
	b.Sim.Plex.Watch("guest", "Metropolis", b.Clock.Now())
	if applied := b.Call(reclaimName, args); applied.Str("status") != "applied" || len(applied.List("items")) != 4 {
		t.Fatal(applied.Text)
	}
	if slices.ContainsFunc(reclaimDisk(b), func(path string) bool { return strings.Contains(path, "Потёмкин (1925)") }) {
		t.Error("the film is still on disk")
	}
}

func TestReclaimTellsWhatANameOverrides(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	b.Person = bosuntest.Yes
	lost := reclaimLosses(b)
	applied := b.Call(reclaimName, bosuntest.Args{"titles": []string{"Metropolis", "tvdb:810008", "tmdb:19", "Nosferatu", "Big Buck Bunny", "Fjørd Patrol"}, "mode": "apply"})
	says(t, applied.Question, `"guest" is part-way through it`, "3 files, 7.7 GB", "has not met a seeding goal", "3.5 GB to 11.2 GB")
	if got := applied.Column("kept", "cause"); applied.Str("status") != "partial" || !slices.Equal(got, []string{"keep_tag", "streaming", "downloading"}) {
		t.Error(applied.Text)
	}
	lost("/Metropolis (1927)/", "/archive/tv/Biały Młyn/")
	if writes := b.Sim.QBittorrent.Writes(); slices.ContainsFunc(writes, func(x sim.Exchange) bool { return strings.Contains(x.Path, "delete") }) {
		t.Error("a torrent was removed")
	}
}

func TestReclaimChangesNothingForAnUnclearCall(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Profile: gate.Unrestricted})
	lost := reclaimLosses(b)
	ambiguous := b.Fails(reclaimName, bosuntest.Args{"titles": []string{"Sintel", "Alice in Wonderland"}, "mode": "apply"})
	if got := ambiguous.Column("candidates", "year"); !slices.Equal(got, []string{"1903", "1915"}) {
		t.Error(ambiguous.Text)
	}
	for words, args := range map[string]bosuntest.Args{
		"candidates":            {"title": "Salt"},
		"Nothing is known":      {"titles": []string{"Sintel", "No Such Film"}},
		"Nothing says":          {},
		"freeGB above 0":        {"freeGB": 0},
		"freeGB":                {"freeGB": -5},
		"one or the other":      {"freeGB": 5, "title": "Sintel"},
		"only titles of a year": {"freeGB": 5, "year": 2010},
		"The tags are: 4k":      {"freeGB": 5, "keepTags": []string{"kidz"}},
		"/archive/movies":       {"freeGB": 5, "rootFolder": "/arch"},
		"Use one of: ":          {"freeGB": 5, "instance": "lidarr"},
		"manages a series":      {"freeGB": 5, "instance": "radarr", "type": "series"},
		"unwatchedDays":         {"freeGB": 5, "unwatchedDays": -1},
		"tagged kids":           {"title": "Mała Latarnia", "keepTags": []string{"Kids"}},
	} {
		args["mode"] = "apply"
		b.Fails(reclaimName, args, words)
	}
	lost()
}

func TestReclaimRulesNarrowTheChoice(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{})
	for want, args := range map[string]bosuntest.Args{
		"Straße der Uhren (2015)":                                  {"instance": "sonarr"},
		"Sintel (2010)":                                            {"unwatchedDays": 330},
		"Ebb/Flow (2014), Die Straße (1923)":                       {"keepTags": []string{"kids", "4k"}, "type": "movie"},
		"Mała Latarnia (2018), Ebb/Flow (2014), Die Straße (1923)": {"rootFolder": "/media"},
	} {
		args["freeGB"] = 100
		plan := b.Call(reclaimName, args)
		if got := strings.Join(plan.Column("items", "title"), ", "); got != want || plan.Str("goalReached") != "false" {
			t.Errorf("%v deletes %s, want %s", args, got, want)
		}
	}
}

func TestObserveAndRoutinesPlanAReclaimAndNeverApplyIt(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Profile: gate.Observe})
	b.Person = bosuntest.Yes
	lost := reclaimLosses(b)
	plan := b.Call(reclaimName, bosuntest.Args{"freeGB": 12})
	if len(plan.List("items")) != 2 || plan.Str("planOnly") != "true" || strings.Contains(plan.Text, "To apply") {
		t.Fatal(plan.Text)
	}
	b.Fails(reclaimName, applyingPlan(plan))
	b.Fails(reclaimName, bosuntest.Args{"freeGB": 12, "mode": "apply"})

	owner := b.As(gate.Caller{Name: "owner", Profile: gate.Unrestricted})
	save := func(mode string) bosuntest.Args {
		step := bosuntest.Args{"tool": reclaimName, "arguments": bosuntest.Args{"freeGB": 12, "mode": mode}}
		return bosuntest.Args{"intent": "save", "mode": "apply", "name": "space", "steps": []any{step}}
	}
	owner.Fails("automations_manage", save("apply"), "plan this but not apply")
	owner.Call("automations_manage", save("plan"))
	says(t, owner.Call("automations_manage", bosuntest.Args{"intent": "run", "mode": "apply", "name": "space"}).Text, "Salt & Cinder")
	lost()
}

func TestReclaimStaysSmallOnALargeLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("it is about size alone")
	}
	b := reclaimStart(t, bosuntest.Options{Sim: sim.Options{Movies: 1500, Series: 300}})
	for goal, reached := range map[int]string{500: "true", 50000: "false"} {
		asked := len(b.Sim.Radarr.Requests()) + len(b.Sim.Sonarr.Requests())
		plan := b.Call(reclaimName, bosuntest.Args{"freeGB": goal})
		asked = len(b.Sim.Radarr.Requests()) + len(b.Sim.Sonarr.Requests()) - asked
		if size := answerSize(plan); size > 10000 || asked > 162 || plan.Str("goalReached") != reached || plan.Str("moreItems") != "" {
			t.Errorf("%d GB took %d bytes and %d requests:\n%s", goal, size, asked, plan.Text)
		}
		if plan.Row("keptByReason", "cause", "recently_watched").Str("titles") == "" || strings.Contains(plan.Text, "at most 40 titles") == (reached == "true") {
			t.Error(plan.Text)
		}
	}
	b.Person = bosuntest.Yes
	before := len(reclaimDisk(b))
	applied := b.Call(reclaimName, bosuntest.Args{"freeGB": 50000, "type": "movie", "mode": "apply"})
	if gone, listed := before-len(reclaimDisk(b)), strings.Count(applied.Question, "1 file,"); gone != 40 || listed != 40 || len(applied.String()) > 10000 {
		t.Errorf("%d files went, %d were listed, in %d bytes", gone, listed, len(applied.String()))
	}
}

func TestReclaimShortensItsAnswerAndNeverItsQuestion(t *testing.T) {
	b := reclaimStart(t, bosuntest.Options{Sim: sim.Options{Movies: 30}})
	b.Person = bosuntest.No
	b.Sim.Deluge.Stop()
	b.Sim.Jellyfin.BreakHistory(true)
	b.Sim.Plex.BreakHistory(true)
	var titles []string
	for n := range 25 {
		titles = append(titles, "tmdb:"+strconv.Itoa(2_000_000+n))
		b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(2_000_000 + n), Status: seerr.Completed})
	}
	plan := b.Call(reclaimName, bosuntest.Args{"titles": titles, "unwatchedDays": 9000})
	items := len(plan.List("items"))
	if size := answerSize(plan); size > 10000 || items != 23 || len(plan.List("unchecked")) < 3 || !strings.Contains(plan.Text, "shortened") {
		t.Errorf("%d items in %d bytes:\n%s", items, size, plan.Text)
	}
	if question := b.Fails(reclaimName, applyingPlan(plan)).Question; strings.Count(question, "what is seeding is unknown") != items || strings.Contains(question, "Nothing known stops") {
		t.Error(question)
	}
}

// BenchmarkReclaim20000 includes the simulators' time.
func BenchmarkReclaim20000(b *testing.B) {
	bosun := bosuntest.Start(b, bosuntest.Options{Sim: sim.Options{Movies: 17000, Series: 3000, Observe: func(sim.Exchange) {}}})
	requests := func() int {
		s := bosun.Sim
		return len(s.Radarr.Requests()) + len(s.Sonarr.Requests()) + len(s.Plex.Requests()) + len(s.Jellyfin.Requests()) + len(s.Seerr.Requests()) + len(s.QBittorrent.Requests())
	}
	var plan bosuntest.Result
	for b.Loop() {
		plan = bosun.Call(reclaimName, bosuntest.Args{"freeGB": 500})
	}
	if plan.Str("goalReached") != "true" {
		b.Fatal(plan.Text)
	}
	b.ReportMetric(float64(len(plan.String())), "answer-bytes")
	b.ReportMetric(float64(requests())/float64(b.N), "requests/op")
}
