package mediatools_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/sim"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/seerr"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/tools/mediatools"
)

func diagnoseSearches(b *bosuntest.Bosun) (count int) {
	for _, x := range slices.Concat(b.Sim.Sonarr.Requests(), b.Sim.Radarr.Requests()) {
		if strings.HasSuffix(x.Path, "/release") {
			count++
		}
	}
	return count
}

func diagnoseExpect(b *bosuntest.Bosun, args bosuntest.Args, causes string, unchecked ...string) bosuntest.Result {
	b.T.Helper()
	got := b.Call("media_diagnose", args)
	if diagnoseCauses(got) != causes || !slices.Equal(slices.Compact(got.Column("unchecked", "instance")), unchecked) {
		b.T.Errorf("%v: want %q with %v unchecked:\n%s", args, causes, unchecked, got.Text)
	}
	return got
}

func TestDiagnoseFixesLeadToAWatchableTitle(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr", "radarr", "plex", "qbittorrent", "sabnzbd"}})
	b.Person = bosuntest.Yes
	b.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable}, 17)
	for _, c := range []struct {
		ask  bosuntest.Args
		path string
	}{
		{diagnoseAsk("Alice in Wonderland", "year", 1915), "title_unmonitored server_not_scanned none"},
		{diagnoseAsk("Biały Młyn", "season", 2), "never_searched server_not_scanned none"},
		{diagnoseAsk("Rødby Ferry"), "dangerous_file server_not_scanned none"},
	} {
		for cause := range strings.FieldsSeq(c.path) {
			if got := diagnoseExpect(b, c.ask, cause); cause != "none" {
				arguments, ok := got.Get("findings.0.fix.arguments").Raw.(map[string]any)
				if !ok {
					t.Fatalf("no call to make:\n%s", got.Text)
				}
				b.Call(got.Str("findings.0.fix.tool"), applying(arguments))
				b.Sim.Settle()
				b.Clock.Advance(3 * time.Minute) // Past the receipt of the last scan.
			}
		}
	}
}

func TestDiagnoseOffersOnlyWhatTheCallerMayDo(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{File: "instances:\n  sonarr:\n    read_only: true\n"})
	b.Sim.Plex.Drop("Sintel")
	asks := []bosuntest.Args{diagnoseAsk("Sintel"), diagnoseAsk("Sherlock Jr."), diagnoseAsk("Rødby Ferry"), diagnoseAsk("His Girl Friday"), diagnoseAsk("Biały Młyn", "season", 2)}
	for _, c := range []struct {
		caller gate.Caller
		want   string
	}{
		{gate.Caller{Profile: gate.Manage}, "plex_change,seerr_request_media,media_add,media_triage,"},
		{gate.Caller{Profile: gate.Manage, Groups: []gate.Group{"media"}}, ",,media_add,media_triage,"},
		{gate.Caller{Profile: gate.Observe}, ",,,,"},
	} {
		var tools []string
		for _, ask := range asks {
			fix := b.As(c.caller).Call("media_diagnose", ask).Get("findings.0.fix")
			if tools = append(tools, fix.Str("tool")); fix.Str("advice") == "" {
				t.Errorf("%v has no advice", ask)
			}
		}
		if got := strings.Join(tools, ","); got != c.want {
			t.Errorf("%+v is offered %s, want %s", c.caller, got, c.want)
		}
	}
}

func TestDiagnoseWorksWithOneApp(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr"}})
	for title, causes := range map[string]string{"Nosferatu": "none", "Sherlock Jr.": "not_in_library", "The Cabinet of Dr. Caligari": "download_stalled"} {
		diagnoseExpect(b, diagnoseAsk(title), causes)
	}
	if got := diagnoseExpect(b, diagnoseAsk("Reefer Madness"), "not_in_library"); !strings.Contains(got.Text, "excluded from the import lists") {
		t.Error(got.Text)
	}
	b.Fails("media_diagnose", bosuntest.Args{"scope": "open_requests"}, "Seerr")
	b.Fails("media_diagnose", diagnoseAsk("Signal/Noise", "season", 1), "Sonarr")
	diagnoseExpect(bosuntest.Start(t, bosuntest.Options{Apps: []string{"sonarr"}}), diagnoseAsk("Fjørd Patrol"), "download_stalled download_paused download_lost none")
}

func TestDiagnoseJudgesEachInstance(t *testing.T) {
	b, other := withSecond(t, bosuntest.Options{})
	other.Films().EraseFile(1, "Manual")
	got := diagnoseExpect(b, diagnoseAsk("Nosferatu"), "file_deleted none")
	if got.Str("findings.0.fix.arguments.instance") != "radarr-4k" || got.Str("findings.1.instance") != "radarr" {
		t.Error(got.Text)
	}
	diagnoseExpect(b, diagnoseAsk("Nosferatu", "instance", "radarr"), "none")
	diagnoseExpect(b, diagnoseAsk("The Gold Rush", "instance", "radarr"), "request_pending")
	other.Radarr.Stop()
	diagnoseExpect(b, diagnoseAsk("Sherlock Jr."), "", "radarr-4k")
}

func TestDiagnoseClaimsNothingAcrossAHole(t *testing.T) {
	for _, c := range []struct{ apps, route, title, causes string }{
		{"radarr", "/", "Nosferatu", ""},
		{"radarr", "/", "Sherlock Jr.", ""},
		{"radarr", "/", "The Gold Rush", "request_pending"},
		{"radarr", "/queue", "London After Midnight", ""},
		{"radarr", "/queue", "Tears of Steel", ""},
		{"radarr", "/queue", "Winter Signal", "not_released"},
		{"radarr", "/history", "London After Midnight", ""},
		{"radarr", "/indexer", "London After Midnight", ""},
		{"radarr", "/moviefile", "Nosferatu", ""},
		{"radarr", "/filesystem", "Nosferatu", ""},
		{"sonarr", "/episode", "Signal/Noise", ""},
		{"sonarr", "/", "Nosferatu", "none"},
		{"seerr", "/", "Sherlock Jr.", "not_in_library"},
		{"seerr", "/", "Nosferatu", "none"},
		{"plex", "/", "Nosferatu", "none"},
		{"jellyfin plex", "/", "Nosferatu", ""},
	} {
		t.Run(c.apps+c.route+" "+c.title, func(t *testing.T) {
			t.Parallel()
			b := bosuntest.Start(t, bosuntest.Options{})
			for app := range strings.FieldsSeq(c.apps) {
				refuse(hostsOf(b)[app], "", c.route)
			}
			got := diagnoseExpect(b, diagnoseAsk(c.title), c.causes, strings.Fields(c.apps)...)
			if c.apps == "plex" && got.Str("findings.0.summary") != "It can be watched on jellyfin." {
				t.Error(got.Text)
			}
		})
	}
}

// The apps' own time limits are ten minutes here, so a call that waited for one would outlast the test.
func TestDiagnoseDoesNotWaitForAnAppThatHangs(t *testing.T) {
	mediatools.ShortenDiagnosis(t, 6*time.Second)
	hanging := []string{"plex", "prowlarr", "qbittorrent", "seerr", "sonarr"}
	file := "instances:\n" + strings.Join(lists.Map(hanging, func(app string) string { return "  " + app + ":\n    timeout: 10m\n" }), "")
	b := bosuntest.Start(t, bosuntest.Options{File: file, Sim: sim.Options{Observe: bosuntest.CheckLater(t)}})
	b.Call("media_find", diagnoseAsk("Nosferatu", "type", "movie"))
	b.Clock.Advance(2 * time.Minute)
	for _, app := range hanging {
		hostsOf(b)[app].Intercept(func(_ http.ResponseWriter, r *http.Request, _ http.Handler) { <-r.Context().Done() })
	}
	diagnoseExpect(b, diagnoseAsk("Safety Last!"), "download_paused", hanging...)
}

func TestDiagnoseAsksTheIndexersThreeTimesAtMost(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for _, title := range []string{"Nosferatu", "Tears of Steel", "The Glass Orchard", "Straße der Uhren"} {
		b.Call("media_diagnose", diagnoseAsk(title, "searchReleases", true))
	}
	if diagnoseSearches(b) != 0 {
		t.Errorf("%d searches for what is there, coming, unreleased or unwanted", diagnoseSearches(b))
	}
	b.Sim.Shows().OfferOnly(diagnoseSeries, []string{"Release is blocklisted"})
	got := diagnoseExpect(b, diagnoseAsk("Biały Młyn", "season", 2, "searchReleases", true), "rejected_blocklisted never_searched", "")
	if diagnoseSearches(b) != 3 || !strings.HasSuffix(got.Str("findings.0.subject"), "S02E01-E03") {
		t.Errorf("%d searches:\n%s", diagnoseSearches(b), got.Text)
	}
}

func TestDiagnoseLooksAgainBeforeBlamingAServer(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Sim.Plex.Drop("Sintel")
	diagnoseExpect(b, diagnoseAsk("Sintel"), "server_not_scanned")
	b.Sim.Plex.Rescan()
	b.Clock.Advance(20 * time.Second)
	diagnoseExpect(b, diagnoseAsk("Sintel"), "none")
}

func TestDiagnoseGivesTimesInTheUsersZone(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Env: []string{"TZ=America/Los_Angeles"}})
	episode := b.Call("media_diagnose", diagnoseAsk("Café Meridian", "season", 1, "episode", 5)).Get("findings.0")
	film := b.Call("media_diagnose", diagnoseAsk("Winter Signal")).Get("findings.0")
	if episode.Str("until") != "2026-06-12T17:15:00-07:00" || episode.Str("fix.advice") != "Wait until Fri 12 Jun 2026 17:15 PDT." || film.Str("until") != "2026-06-13" {
		t.Errorf("%s\n%s", episode, film)
	}
}

func TestDiagnoseAsksWhichTitleAndRefusesBadInput(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	if got := diagnoseExpect(b, diagnoseAsk("Alice in Wonderland"), ""); !slices.Equal(got.Column("candidates", "year"), []string{"1903", "1915"}) {
		t.Error(got.Text)
	}
	for _, id := range []bosuntest.Args{{"tmdbId": 653}, {"imdbId": "tt0013442"}, {"tvdbId": 810005}, {"tmdbId": 910005, "type": "series"}} {
		diagnoseExpect(b, id, "none")
	}
	for words, args := range map[string]bosuntest.Args{
		"No title is named":  {},
		"Nothing is known":   diagnoseAsk("Zzyzx Qwerty"),
		"needs its season":   diagnoseAsk("Signal/Noise", "episode", 1),
		"has no seasons":     diagnoseAsk("Nosferatu", "type", "movie", "season", 1),
		"covers every title": diagnoseAsk("Nosferatu", "scope", "open_requests"),
		"no pages":           diagnoseAsk("Nosferatu", "page", 2),
		"Use one of":         diagnoseAsk("Nosferatu", "instance", "plex"),
	} {
		b.Fails("media_diagnose", args, words)
	}
}

func TestDiagnoseOpenRequests(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	all := bosuntest.Args{"scope": "open_requests"}
	got := diagnoseExpect(b, all, "request_failed request_pending download_failed download_failed downloading downloading not_aired")
	if got.Str("examined") != "5" || got.Str("findings.1.subject") != "The Gold Rush (1925)" || !strings.Contains(got.Str("findings.2.evidence"), "requested by guest") {
		t.Error(got.Text)
	}
	diagnoseExpect(b, bosuntest.Args{"scope": "open_requests", "instance": "sonarr"}, "download_failed downloading not_aired")
	b.Sim.Sonarr.Stop()
	diagnoseExpect(b, all, "request_failed request_pending download_failed downloading", "sonarr")
	b.Sim.Seerr.Stop()
	b.Clock.Advance(2 * time.Minute)
	if got := diagnoseExpect(b, all, "", "seerr", "sonarr"); strings.Contains(got.Text, "No request is open") {
		t.Error(got.Text)
	}
}

func TestDiagnoseStaysUnderTenKilobytes(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Sim: sim.Options{Observe: func(sim.Exchange) {}}})
	small := func(r bosuntest.Result) bosuntest.Result {
		t.Helper()
		if size := answerSize(r); size >= 10_000 {
			t.Errorf("%d bytes:\n%s", size, r.Text)
		}
		return r
	}
	b.Sim.OfferSeries(820000, "Endless Harbour", 1990, slices.Repeat([]int{24}, 30)...)
	b.Call("media_add", applying(bosuntest.Args{"tvdbId": 820000, "search": false, "qualityProfile": "HD-1080p", "rootFolder": "/media/tv"}))
	b.Sim.Settle()
	for n := range 200 {
		b.Sim.SnagEpisodes(pvr.Snag{Plight: pvr.Plight(n) % pvr.Finished, Age: time.Hour}, 66+2*n)
	}
	if got := small(b.Call("media_diagnose", diagnoseAsk("Endless Harbour"))); got.Str("findings.0.cause") != "dangerous_file" {
		t.Error(got.Text)
	}

	for n := range 60 {
		b.Sim.OfferMovie(930000+n, fmt.Sprint("Wanted Picture ", n), 1950)
		b.Sim.Seerr.Put(seerr.Request{Title: seerr.Movie(930000 + n)})
	}
	first := small(b.Call("media_diagnose", bosuntest.Args{"scope": "open_requests"}))
	second := small(b.Call("media_diagnose", bosuntest.Args{"scope": "open_requests", "page": 2}))
	omitted := int(first.Get("omitted.request_pending").Raw.(float64))
	if len(first.List("findings"))+omitted != 50 || !strings.Contains(first.Text, "page 2") || strings.Contains(second.Text, "page 3") || len(second.List("findings")) < 10 {
		t.Errorf("%s\n%s", first.Text, second.Text)
	}
}

// BenchmarkDiagnose reports a whole call on a warm library, and as own-ms the median time in it when no app was at work.
func BenchmarkDiagnose(b *testing.B) {
	w := bosuntest.Start(b, bosuntest.Options{Sim: sim.Options{Movies: 18_000, Series: 2_000, Observe: func(sim.Exchange) {}}})
	w.Call("media_find", diagnoseAsk("Nosferatu"))
	for _, title := range []string{"Nosferatu", "The Cabinet of Dr. Caligari", "The Lighthouse Ledger", "Sherlock Jr.", ""} {
		ask := diagnoseAsk(title)
		if title == "" {
			title, ask = "open requests", bosuntest.Args{"scope": "open_requests"}
		}
		b.Run(title, func(b *testing.B) {
			if got := w.Call("media_diagnose", ask); got.Str("unchecked") != "[]" || got.Str("findings") == "[]" {
				b.Fatal(got.Text)
			}
			var busy diagnoseBusy
			for _, app := range hostsOf(w) {
				app.Intercept(busy.serve)
			}
			var own []time.Duration
			for b.Loop() {
				began, before := time.Now(), busy.sum()
				w.Call("media_diagnose", ask)
				own = append(own, time.Since(began)-(busy.sum()-before))
			}
			slices.Sort(own)
			b.ReportMetric(own[len(own)/2].Seconds()*1000, "own-ms")
		})
	}
}

// diagnoseBusy adds up the time during which any app is answering.
type diagnoseBusy struct {
	sync.Mutex
	open  int
	since time.Time
	total time.Duration
}

func (d *diagnoseBusy) serve(w http.ResponseWriter, r *http.Request, next http.Handler) {
	d.Lock()
	if d.open++; d.open == 1 {
		d.since = time.Now()
	}
	d.Unlock()
	next.ServeHTTP(w, r)
	d.Lock()
	defer d.Unlock()
	if d.open--; d.open == 0 {
		d.total += time.Since(d.since)
	}
}

func (d *diagnoseBusy) sum() time.Duration {
	d.Lock()
	defer d.Unlock()
	return d.total
}
