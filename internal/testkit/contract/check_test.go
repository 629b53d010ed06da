package contract

import (
	"net/http"
	"net/url"
	"os"
	"runtime"
	"strings"
	"testing"
)

func exchange(t *testing.T, request, body string) Exchange {
	t.Helper()
	method, target, _ := strings.Cut(request, " ")
	u, err := url.Parse(target)
	if err != nil {
		t.Fatal(err)
	}
	return Exchange{Method: method, Path: u.Path, Query: u.Query(), RequestBody: []byte(body), Header: http.Header{"Content-Type": {"application/json"}}}
}

func expect(t *testing.T, what string, err error, complaint string) {
	t.Helper()
	if complaint == "" && err != nil || complaint != "" && (err == nil || !strings.Contains(err.Error(), complaint)) {
		t.Errorf("%s: got %v, want a complaint with %q", what, err, complaint)
	}
}

func TestCheckRequest(t *testing.T) {
	Shared(t, "upstream")
	for _, c := range []struct{ app, request, body, complaint string }{
		{"sonarr", "GET /api/v3/history?eventType=1&eventType=3&includeSeries=true&sortDirection=descending", "", ""},
		{"radarr", "GET /api/v3/calendar?start=2026-01-01&end=2026-01-02T23:59:59Z", "", ""},
		{"radarr", "POST /api/v3/queue/grab/12", "{}", ""},
		{"radarr", "POST /api/v3/command", `{"name":"MoviesSearch","movieIds":[1]}`, ""},
		{"lidarr", "GET /api/v1/artist", "", "no document"},
		{"sonarr", "GET /api/v3/movie", "", "route is not documented"},
		{"sonarr", "GET /api/v3/series/first", "", "route is not documented"},
		{"sonarr", "PATCH /api/v3/series/1", "{}", "no PATCH"},
		{"radarr", "DELETE /api/v3/movie/1?addImportListExclusion=true", "", `"addImportListExclusion" is not documented`},
		{"sonarr", "GET /api/v3/history?eventType=grabbed", "", "parameter eventType"},
		{"sonarr", "GET /api/v3/history?seriesIds=1,2", "", "parameter seriesIds"},
		{"sonarr", "GET /api/v3/episode?seriesId=1&seriesId=2", "", "repeated"},
		{"sonarr", "GET /api/v3/calendar?start=tomorrow", "", "parameter start"},
		{"sonarr", "GET /api/v3/queue?includeSeries=yes", "", "parameter includeSeries"},
		{"sonarr", "GET /api/v3/queue?sortDirection=up", "", "parameter sortDirection"},
		{"sonarr", "GET /api/v3/queue", `{"page":1}`, "none is documented"},
		{"radarr", "PUT /api/v3/movie/1", `{"minimumAvailability":"in_cinemas"}`, "body.minimumAvailability"},
		{"radarr", "PUT /api/v3/movie/1", `{"seasonFolder":true}`, "seasonFolder"},
		{"radarr", "PUT /api/v3/movie/1", ``, "not JSON"},
		{"sonarr", "POST /api/v3/manualimport", `{"files":[]}`, "array"},
		{"sonarr", "POST /api/v3/command", `{"name":"MoviesSearch"}`, "no command"},
		{"sonarr", "POST /api/v3/command", `{}`, "no name"},
		{"radarr", "POST /api/v3/command", `{"name":"RefreshMovie","movieId":1}`, "movieId"},
		{"sonarr", "POST /api/v3/command", `{"name":"ManualImport","files":[{"episodeIds":["1"]}]}`, "body.files.0.episodeIds.0"},
	} {
		expect(t, c.request+" "+c.body, CheckRequest(c.app, exchange(t, c.request, c.body)), c.complaint)
	}

	untyped := exchange(t, "PUT /api/v3/movie/1", "{}")
	untyped.Header = nil
	expect(t, "no Content-Type", CheckRequest("radarr", untyped), "Content-Type")
}

func TestCheckAnswer(t *testing.T) {
	Shared(t, "upstream")
	for _, c := range []struct {
		request         string
		status          int
		body, complaint string
	}{
		{"GET /api/v3/tag", 200, `[{"id":1,"label":"kids"}]`, ""},
		{"GET /api/v3/tag", 0, ``, ""},
		{"GET /api/v3/tag", 401, ``, ""},
		{"POST /api/v3/series", 400, `[{"errorMessage":"no"}]`, ""},
		{"GET /api/v3/tag", 200, `[{"id":"1"}]`, "body.0.id"},
		{"GET /api/v3/tag", 200, `[{"name":"kids"}]`, `"name"`},
		{"GET /api/v3/tag", 200, `<html>`, "not JSON"},
		{"GET /api/v3/tag", 500, `{"error":"no"}`, "error shapes"},
		{"POST /api/v3/series", 200, `{}`, "not 201"},
		{"PUT /api/v3/series/editor", 202, `{}`, "array"},
		{"DELETE /api/v3/series/1", 200, `{"id":1}`, "none is documented"},
	} {
		x := exchange(t, c.request, "")
		x.Status, x.ResponseBody = c.status, []byte(c.body)
		expect(t, c.request+" "+c.body, CheckAnswer("sonarr", x), c.complaint)
	}
}

// What real instances sent must pass, or the check is stricter than the truth.
func TestRecordingsPass(t *testing.T) {
	for app, routes := range map[string][]string{
		"sonarr":   {"series", "series/lookup", "episode", "episodefile", "calendar", "queue", "diskspace", "system/status"},
		"radarr":   {"movie", "movie/lookup", "calendar", "queue", "diskspace", "system/status"},
		"prowlarr": {"indexer", "indexerstats", "system/status"},
	} {
		for _, route := range routes {
			body, err := os.ReadFile(Shared(t, "upstream", app, "recorded", strings.ReplaceAll(route, "/", "-")+".json"))
			if err != nil {
				t.Fatal(err)
			}
			x := exchange(t, "GET /api/v3/"+route, "")
			if app == "prowlarr" {
				x.Path = "/api/v1/" + route
			}
			x.Status, x.ResponseBody = http.StatusOK, body
			expect(t, app+" "+route, Check(app, x), "")
		}
	}
}

// verdict records how a test would have ended.
type verdict struct {
	testing.TB
	outcome string
}

func (v *verdict) Skip(...any) { v.end("skipped") }

func (v *verdict) Fatalf(string, ...any) { v.end("failed") }

func (v *verdict) end(outcome string) {
	v.outcome = outcome
	runtime.Goexit()
}

func TestMissingFileSkipsUnlessForbidden(t *testing.T) {
	for setting, want := range map[string]string{"": "skipped", "1": "failed"} {
		t.Setenv("BOSUN_TEST_NO_SKIP", setting)
		v, done := &verdict{TB: t}, make(chan struct{})
		go func() {
			defer close(done)
			Shared(v, "no such file")
		}()
		<-done
		if v.outcome != want {
			t.Errorf("with BOSUN_TEST_NO_SKIP=%q the test %s, want %s", setting, v.outcome, want)
		}
	}
}
