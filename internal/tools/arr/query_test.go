package arr_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

func TestProjectionOfAQuery(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	const film = `library "view":"movies","tmdbId":653,"projection":`
	for _, c := range []struct{ call, data, warning string }{
		{film + `["items.title","items.tags.name","items.monitoring"]`,
			`{"items":[{"monitoring":{"monitored":true},"tags":[{"name":"favourites"},{"name":"silent"}],"title":"Nosferatu"}],"view":"movies"}`, ""},
		{film + `["items.radarr.collection.title"]`, `{"items":[{}],"view":"movies"}`, ""},
		{film + `["items.year","items.radarr.imdb"]`, `{"items":[{"year":1922}],"view":"movies"}`, "items.radarr.imdbId"},
		{film + `["title"]`, `{"view":"movies"}`, "Available there: view, items."},
		{film + `["items.detail.runtimeMinutes"]`, `{"items":[{}],"view":"movies"}`, "need detail full"},
		{film + `["items.detail.runtimeMinutes"],"detail":"full"`, `{"items":[{"detail":{"runtimeMinutes":94}}],"view":"movies"}`, ""},
		{`config "domain":"proxies","projection":["records.name"]`, `{"family":"provider","records":[{"name":"FlareSolverr"}]}`, ""},
	} {
		result := r.ask(c.call)
		warnings := result.Str("warnings.0")
		if got := result.Str("applications.0.data"); got != c.data || result.Str("applications.0.continuation.returned") != "1" ||
			!strings.Contains(warnings, c.warning) || (warnings == "") != (c.warning == "") {
			t.Errorf("%s\n got %s, warning %q\nwant %s, warning %q", c.call, got, warnings, c.data, c.warning)
		}
	}
}

func TestACursorBelongsToItsQuery(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	const call = `config "domain":"tags","pageSize":2`
	cursor := fmt.Sprintf(`,"cursor":%q`, r.ask(call).Str("applications.1.continuation.cursor"))
	r.expectOutcomes([]readCase{
		{call + cursor + `,"projection":["records.name"]`, "instance data.records continuation", `radarr|[{"name":"kids"},{"name":"silent"}]|{"hasMore":false,"pageSize":2,"returned":2,"total":4}`},
		{call + cursor + `,"applications":["sonarr"]`, "error.code", "invalid_input"},
		{call + cursor + `,"instance":"radarr","detail":"full"`, "error.code", "invalid_input"},
		{`config "domain":"tags","pageSize":3,"instance":"radarr"` + cursor, "error.code", "invalid_input"},
		{`config "domain":"indexers","pageSize":2,"instance":"radarr"` + cursor, "error.code", "invalid_input"},
		{call + `,"instance":"radarr"` + strings.Replace(cursor, `-2"`, `-9"`, 1), "error.code", "invalid_input"},
	}...)
	guest := reader{r.As(gate.Caller{Name: "guest", Profile: gate.Observe})}
	guest.expectOutcomes(readCase{call + cursor + `,"instance":"radarr"`, "error.code", "invalid_input"})
	r.Clock.Advance(10 * time.Minute)
	r.expectOutcomes(readCase{call + cursor, "error.code", "stale_reference"})
}

func TestAReferenceIsOneCallersAndDiesWithItsRecord(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	film, show, download := r.reference("movie", "4"), r.reference("series", "2"), r.reference("queue", "Tears")
	files := fmt.Sprintf(`library "view":"movie_files","movie":%q`, film)
	refused := func(r reader) {
		t.Helper()
		if got := r.show([]bosuntest.Value{r.try(files).Value}, "status applications errors.0.code"); got != "error|[]|stale_reference" {
			t.Errorf("as %s: %s", r.Caller.Name, got)
		}
	}
	guest := reader{r.As(gate.Caller{Name: "guest", Profile: gate.Manage})}
	if guest.reference("movie", "4") == film || r.reference("movie", "4") != film {
		t.Error("references must repeat for one caller and differ between callers")
	}
	refused(guest)

	r.remove(r.Sim.Radarr, "movie/4")
	r.remove(r.Sim.Sonarr, "series/2")
	r.Sim.Settle()
	for _, call := range []string{
		files,
		fmt.Sprintf(`library "view":"episodes","series":%q`, show),
		fmt.Sprintf(`activity "view":"history","media":[%q]`, show),
		fmt.Sprintf(`activity "view":"history","media":[%q]`, film),
		fmt.Sprintf(`activity "view":"queue_details","queue":%q`, download),
		fmt.Sprintf(`releases "target":"radarr_movie","movie":%q`, film),
		fmt.Sprintf(`inspect "source":"library_context","media":%q`, show),
	} {
		r.expectOutcomes(readCase{call, "status error.code", "error|stale_reference"})
	}
	r.expectOutcomes(readCase{fmt.Sprintf(`activity "view":"history","media":[%q,$movie/9]`, film), "continuation.returned warnings.0",
		"1|radarr no longer has movie 4, so it has no history."})
	r.Clock.Advance(12 * time.Hour)
	refused(r)
}

func TestBadQueriesNameTheArgumentAndReachNoApp(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	for call, words := range map[string]string{
		`library `:                                                          "view",
		`library "view":"films"`:                                            "movies",
		`library "view":"movies","colour":"red"`:                            "colour",
		`library "view":"movies","term":"x"`:                                "term",
		`library "view":"movies","pageSize":101`:                            "pageSize",
		`library "view":"movies","sort":"rating"`:                           "size_desc",
		`library "view":"movies","instance":"radarr-8k"`:                    "sonarr, radarr, prowlarr",
		`library "view":"seasons"`:                                          "series",
		`library "view":"seasons","series":$queue/Cafe`:                     "med_",
		`library "view":"lookup","term":" "`:                                "term",
		`library "view":"lookup","term":"` + strings.Repeat("x", 201) + `"`: "200",
		`library "view":"calendar","start":"2026-02-30","end":"2026-03-01"`: "start",
		`library "view":"calendar","start":"2026-03-02","end":"2026-03-01"`: "end is before start",
		`library "view":"calendar","start":"2026-01-01","end":"2027-01-02"`: "366",
		`activity "view":"history","since":"yesterday"`:                     "since",
		`activity "view":"queue","media":[$series/1,$movie/1]`:              "both sonarr and radarr",
		`activity "view":"queue","media":[$movie/1],"instance":"sonarr"`:    "instance",
		`releases "target":"sonarr_season","series":$series/1`:              "seasonNumber",
		`capabilities "applications":["lidarr"]`:                            "applications",

		`activity "view":"history","since":"2026-06-02T00:00:00Z","until":"2026-06-01T00:00:00Z"`: "until is before since",
	} {
		name, args := r.parse(call)
		requests := func() int {
			return len(r.Sim.Sonarr.Requests()) + len(r.Sim.Radarr.Requests()) + len(r.Sim.Prowlarr.Requests())
		}
		before := requests()
		if r.Fails(name, args, "invalid_input", words); requests() != before {
			t.Errorf("%s reached an app", call)
		}
	}
	r.expectOutcomes([]readCase{
		{`library "view":"calendar","start":"2026-01-01","end":"2027-01-01"`, "status", "ok; ok"},
		{`library "view":"movies","tag":"nope"`, "error.code error.remediation", "invalid_input|Use one of: \"4k\", \"favourites\", \"kids\", \"silent\"."},
		{`library "view":"movies","qualityProfile":$tag/kids`, "error.code", "invalid_input"},
		{`library "view":"movies","tvdbId":1`, "error.code", "invalid_input"},
		{`library "view":"seasons","series":$episode/1.2`, "error.code", "invalid_input"},
		{`library "view":"movies","applications":["sonarr"]`, "status error.code error.recoverable", "unsupported|unsupported_capability|false"},
		{`releases "target":"sonarr_season","series":$series/1,"seasonNumber":9`, "error.remediation", "Give seasonNumber as one of: 0, 1, 2."},
	}...)
}

func TestABrokenAppFailsOnlyItsOwnPart(t *testing.T) {
	says := func(status int, body string) func(reader, string) {
		return func(r reader, route string) { r.answerWith(r.Sim.Sonarr, route, status, body) }
	}
	for name, c := range map[string]struct {
		breakIt     func(r reader, route string)
		code, words string
	}{
		"wrong key":  {says(401, ""), "upstream_authentication", "SONARR_API_KEY"},
		"login page": {says(200, "<!doctype html><title>Sign in</title>"), "unexpected_response", "HTML"},
		"cut short": {func(r reader, route string) {
			says(200, map[string]string{"*": `{"version":"4`, "health": `[{"type":"error"},{"ty`}[route])(r, route)
		}, "unexpected_response", "cut short"},
		"null":       {says(200, "null"), "unexpected_response", "shape"},
		"rate limit": {says(429, ""), "rate_limit", "Wait"},
		"crash":      {says(500, `{"message":"database is locked"}`), "unexpected_response", "locked"},
		"redirect": {func(r reader, route string) {
			r.answer(r.Sim.Sonarr, route, http.RedirectHandler(r.Sim.Radarr.URL+"/api/v3/elsewhere", http.StatusTemporaryRedirect).ServeHTTP)
		}, "unexpected_response", "redirect"},
		"stopped": {func(r reader, _ string) { r.Sim.Sonarr.Stop() }, "unavailable_application", "SONARR_URL"},
	} {
		// A failed version check is "unavailable"; a failure after it is "error".
		for route, status := range map[string]string{"*": "unavailable", "health": "error"} {
			t.Run(name+" at "+route, func(t *testing.T) {
				r := newReader(t, bosuntest.Options{})
				if c.breakIt(r, route); name == "stopped" {
					status = "unavailable"
				}
				result := r.ask(`activity "view":"health"`)
				got := result.Str("status") + " " + result.Str("errors.0.code") + " " + r.show(result.List("applications"), "status error.code continuation.returned")
				if want := fmt.Sprintf("partial partial_failure %s|%s|; ok||2; ok||2", status, c.code); got != want {
					t.Errorf("got %s, want %s", got, want)
				}
				if !strings.Contains(result.Text, c.words) || strings.Contains(result.Text, "127.0.0.1") || r.asked(r.Sim.Radarr, "elsewhere") > 0 {
					t.Errorf("want %q, no address and no redirect followed:\n%s", c.words, result.Text)
				}
			})
		}
	}
}

func TestASilentAppTimesOutAlone(t *testing.T) {
	r := newReader(t, bosuntest.Options{File: "instances:\n  sonarr:\n    timeout: 50ms\n"})
	r.answer(r.Sim.Sonarr, "*", func(_ http.ResponseWriter, req *http.Request) { <-req.Context().Done() })
	r.expectOutcomes(readCase{`activity "view":"health"`, "status error.code", "unavailable|timeout; ok|; ok|"})
}

func TestAFailedLibraryReadIsNotKept(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	r.answerWith(r.Sim.Radarr, "movie", http.StatusOK, `[{"id":1,"title":"Nosferatu"},`)
	r.expectOutcomes(readCase{`library "view":"movies"`, "status data", "error|"})
	r.answerWith(r.Sim.Radarr, "tag", http.StatusInternalServerError, "")
	result := r.ask(`library "view":"movies"`)
	if len(r.rows(result)) != 25 || !strings.Contains(result.Text, "names are left out") {
		t.Errorf("want every film and a warning:\n%s", result.Text)
	}
}

func TestSeveralInstancesOfAnApp(t *testing.T) {
	second, err := sim.Start(sim.Options{Movies: 3, URLBase: "/arr", Gzip: true})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(second.Close)
	r := newReader(t, bosuntest.Options{Apps: []string{"radarr"}, Env: []string{"RADARR_4K_URL=" + second.Radarr.URL, "RADARR_4K_API_KEY=" + second.Radarr.Key}})
	const films = `library "view":"movies","pageSize":25`
	result := r.ask(films)
	own, other := result.Str("applications.0.data.items.0.reference"), result.Str("applications.1.data.items.0.reference")
	r.expectOutcomes([]readCase{
		{films, "application instance continuation.total", "radarr|radarr|25; radarr|radarr-4k|28"},
		{films + `,"instance":"RADARR_4K"`, "instance", "radarr-4k"},
		{films + `,"tag":$tag/kids`, "instance continuation.total", "radarr|4"},
		{films + fmt.Sprintf(`,"cursor":%q`, result.Str("applications.1.continuation.cursor")), "instance continuation.returned", "radarr-4k|3"},
		{fmt.Sprintf(`library "view":"movie_files","movie":%q,"applications":["sonarr"]`, other), "instance status", "radarr-4k|ok"},
		{fmt.Sprintf(`library "view":"movies","media":[%q,%q]`, own, other), "status", ""},
		{`activity "view":"health"`, "application status error.code", "sonarr|unconfigured|unconfigured_application; radarr|ok|; radarr|ok|; prowlarr|unconfigured|unconfigured_application"},
		{`capabilities `, "status data.state data.apiVersion", "ok|unconfigured|v3; ok|available|v3; ok|available|v3; ok|unconfigured|v1"},
	}...)
	if r.asked(second.Radarr, "moviefile") != 1 || r.asked(r.Sim.Radarr, "moviefile") != 0 {
		t.Error("a reference was read from the wrong instance")
	}
}

func TestTextCarriesTheDataCompactly(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	var leaves func(value any, visit func(string))
	leaves = func(value any, visit func(string)) {
		switch value := value.(type) {
		case map[string]any:
			if len(value) <= 5 && value["reference"] != nil && value["kind"] != nil { // A link shows as its name and reference.
				value = map[string]any{"reference": value["reference"], "name": value["name"]}
			}
			for _, member := range value {
				leaves(member, visit)
			}
		case []any:
			for _, item := range value {
				leaves(item, visit)
			}
		default:
			visit(bosuntest.Value{Raw: value}.String())
		}
	}
	for _, call := range []string{
		`capabilities `, `library "view":"movies"`, `library "view":"series"`, `library "view":"missing_episodes"`,
		`library "view":"calendar","start":"2026-06-10","end":"2026-06-16"`, `activity "view":"queue"`, `activity "view":"history"`,
		`config "domain":"indexers"`, `config "domain":"quality_profiles"`, `releases "target":"radarr_movie","movie":$movie/4`,
		`releases "target":"prowlarr_aggregate","term":"sintel"`, `inspect "source":"queue_item","queue":$queue/Cafe`,
	} {
		result := r.ask(call)
		if len(result.Text) > 10_000 || len(result.Text) > len(result.String()) {
			t.Errorf("%s: %d bytes of text for %d of JSON", call, len(result.Text), len(result.String()))
		}
		for _, outcome := range result.List("applications") {
			leaves([]any{outcome.Get("data").Raw, outcome.Get("continuation.cursor").Raw, outcome.Get("warnings").Raw}, func(leaf string) {
				if !strings.Contains(result.Text, leaf) {
					t.Errorf("%s: the text lacks %q", call, leaf)
				}
			})
		}
	}
}

func TestATitleStaysWholeAndInItsRow(t *testing.T) {
	r := newReader(t, bosuntest.Options{})
	r.answerWith(r.Sim.Radarr, "movie", http.StatusOK,
		`[{"id":1,"title":"Face/Off"},{"id":2,"title":"V/H/S/2"},{"id":3,"title":"status: error"},{"id":4,"title":"One | Two\n## sonarr\u202e"}]`)
	const want = "title\n- Face/Off\n- V/H/S/2\n- status: error\n- One \\| Two ## sonarr"
	if text := r.ask(`library "view":"movies","projection":["items.title"]`).Text; !strings.HasSuffix(text, want) {
		t.Errorf("got\n%s\nwant it to end\n%s", text, want)
	}
	r.answerWith(r.Sim.Radarr, "history", http.StatusOK, `{"totalRecords":1,"records":[{"id":1,"sourceTitle":"Face/Off 1997 1080p","eventType":"somethingNew"}]}`)
	r.expect(readCase{`activity "view":"history","instance":"radarr"`, "title eventType", "Face/Off 1997 1080p|unknown"})
}
