package sweep

import (
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/gate"
	"bosun/internal/server/dashboard"
	"bosun/internal/server/signin"
	"bosun/internal/server/web"
	"bosun/internal/sim"
	"bosun/internal/sim/host"
)

// browser is the owner at the dashboard. It searches every answer, and notes the routes that were reached.
type browser struct {
	*world
	url, csrf string
	client    *http.Client
	routes    sync.Map
	// named lists the paths that showed a hostile name.
	named []string
}

func (w *world) openDashboard() *browser {
	jar, _ := cookiejar.New(nil)
	b, c := &browser{world: w, client: &http.Client{Jar: jar}}, w.bosun.Core
	pages := dashboard.New(dashboard.Options{Core: c})
	server := httptest.NewServer(web.New(web.Options{Core: c, Dashboard: http.HandlerFunc(func(out http.ResponseWriter, r *http.Request) {
		pages.ServeHTTP(out, r)
		b.routes.Store(r.Pattern, true)
	})}))
	w.t.Cleanup(server.Close)
	b.url = server.URL
	link, err := signin.Keeper{Store: c.Store, Now: c.Now}.LinkTo(w.t.Context(), b.url)
	if err != nil {
		w.t.Fatal(err)
	}
	b.post("/signin", "link", b.first(`name="link" value="(.+?)"`, b.get(strings.TrimPrefix(link, b.url))))
	return b
}

var (
	csrfField = regexp.MustCompile(`name="csrf" value="(\w+)"`)
	links     = regexp.MustCompile(`(?:href|src)="(/[^"#]*)`)
	shownOnce = regexp.MustCompile(`bsn_(mcp|api)_[\w-]{20,}`)
	// unescaped is what the hostile name would be in a page that took it for markup.
	unescaped = regexp.MustCompile(opening + `\\*"|<b>\[x]`)
)

// send follows redirects, and returns the last path and its body.
func (b *browser) send(method, path string, form url.Values) (status int, end, body string) {
	b.t.Helper()
	request, err := http.NewRequestWithContext(b.t.Context(), method, b.url+path, strings.NewReader(form.Encode()))
	if err != nil {
		b.t.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	response, err := b.client.Do(request)
	if err != nil {
		b.t.Fatal(err)
	}
	defer response.Body.Close()
	read, _ := io.ReadAll(response.Body)
	end, body = strings.TrimPrefix(response.Request.URL.String(), b.url), string(read)
	tally.pages.Add(1)
	b.screen(path, html.UnescapeString(body))
	b.tokens = append(b.tokens, shownOnce.FindAllString(body, -1)...)
	if token := csrfField.FindStringSubmatch(body); token != nil {
		b.csrf = token[1]
	}
	if response.StatusCode >= http.StatusInternalServerError || strings.Contains(body, "internal fault") {
		b.t.Errorf("%s answers %d:\n%s", path, response.StatusCode, body)
	}
	if strings.Contains(response.Header.Get("Content-Type"), "html") && unescaped.MatchString(body) {
		b.t.Errorf("%s has a name as markup", path)
	}
	if strings.ContainsAny(body, "\x1b\u2028\u202e\u200b\U000e0041") || spelledOut.MatchString(body) {
		b.t.Errorf("%s has a control or invisible character", path)
	}
	if strings.Contains(body, closing) {
		b.named = append(b.named, end)
	}
	return response.StatusCode, end, body
}

func (b *browser) get(path string) string {
	b.t.Helper()
	status, _, body := b.send(http.MethodGet, path, nil)
	if status != http.StatusOK {
		b.t.Errorf("%s answers %d:\n%s", path, status, body)
	}
	return body
}

// submit sends a form, and says yes if it is asked to.
func (b *browser) submit(path string, fields ...string) (status int, body string) {
	b.t.Helper()
	form := url.Values{"csrf": {b.csrf}}
	for pair := range slices.Chunk(fields, 2) {
		form.Set(pair[0], pair[1])
	}
	status, end, body := b.send(http.MethodPost, path, form)
	if strings.HasPrefix(end, "/confirm/") && end != path {
		return b.submit(end)
	}
	return status, body
}

// post is submit for a form that must be accepted.
func (b *browser) post(path string, fields ...string) string {
	b.t.Helper()
	status, body := b.submit(path, fields...)
	if status != http.StatusOK {
		b.t.Errorf("%s answers %d:\n%s", path, status, body)
	}
	return body
}

func (b *browser) first(pattern, body string) string {
	b.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(body)
	if match == nil {
		b.t.Fatalf("no %s in:\n%s", pattern, body)
	}
	return html.UnescapeString(match[1])
}

// crawl reads every page that can be reached by links, and the API.
func (b *browser) crawl() {
	b.t.Helper()
	paths := []string{"/api/status", "/", "/approvals/live", "/api/kits", "/api/kits/claude", "/api/activity?pageSize=100"}
	for i := 0; i < len(paths); i++ {
		if len(paths) > 500 {
			b.t.Fatalf("the links do not end: %s", paths[i])
		}
		for _, link := range links.FindAllStringSubmatch(b.get(paths[i]), -1) {
			path := html.UnescapeString(link[1])
			if id, isEntry := strings.CutPrefix(path, "/activity/"); isEntry && !slices.Contains(paths, path) {
				paths = append(paths, "/api/activity?id="+id)
			}
			if !slices.Contains(paths, path) {
				paths = append(paths, path)
			}
		}
	}
}

func TestTheDashboardLeaksNothingAndShowsNamesAsText(t *testing.T) {
	w := start(t)
	w.faults.Edit = func(x sim.Exchange, object map[string]any) {
		plant(x, object)
		rename(x, object)
		w.echo(x, object)
	}
	b := w.openDashboard()
	parking := w.bosun.Caller
	parking.Approvals = gate.ByQueue
	for _, c := range calls() {
		if slices.Contains([]string{"media_triage - everything", "media_reclaim", "downloads_change remove qbittorrent", "downloads_change add_magnet deluge"}, c.name) {
			w.bosun.As(parking).Fails(c.tool(), w.arguments(c, applying), "approval_pending")
		}
	}
	w.find("pausing")
	w.find("unmonitoring")
	b.post(b.first(`(/activity/\d+/undo)`, b.get("/activity")))
	b.post("/routines/save", "new", "on", "name", "queue", "steps", `arr_activity_query {"view":"queue"}`+"\n"+`downloads_query {"view":"list"}`)
	b.post("/routines/run", "name", "queue")
	b.post("/routines/run", "name", "morning-report")
	b.post("/connect/endpoint", "on", "true")
	b.post("/connect/policy", "name", "tablet", "profile", "observe")
	b.post("/connect/policy/" + b.first(`id=(pol_\w+)`, b.get("/connect")) + "/rotate")
	b.post("/account/keys", "label", "widget")
	b.post("/backups/schedule", "schedule", "daily 04:00")
	archive := w.find("backup").(string)
	b.post("/backups/run", "skipApps", "on")
	b.post("/backups/validate", "archive", archive)
	b.post("/apps", "name", "sonarr", "do", "test")
	b.post("/checks")
	b.crawl()
	for _, path := range []string{"/approvals", "/approvals/live", "/activity", "/confirm/", "/routines/runs", "/api/activity"} {
		if !slices.ContainsFunc(b.named, func(shown string) bool { return strings.HasPrefix(shown, path) }) {
			t.Errorf("no hostile name reached %s", path)
		}
	}

	b.post(b.first(`(/approvals/apr_\w+)`, b.get("/approvals")), "answer", "deny")
	b.submit("/apps/romm/remove")                     // Refused, since the environment gives it.
	b.submit("/apps", "name", "plex", "do", "signin") // The same for its token, so no sign-in is under way.
	b.send(http.MethodGet, "/apps/signin", nil)
	b.submit("/apps/signin")
	b.submit("/account/password", "password", host.SecretPassword+" of the owner", "again", host.SecretPassword+" of the owner")
	b.post("/account/end", "id", "others")
	b.post("/backups/restore", "archive", archive)
	b.post("/signout")
	for _, route := range dashboardRoutes(t) {
		if _, reached := b.routes.Load(route); !reached {
			t.Errorf("add a visit to %s to this test", route)
		}
	}
}

// dashboardRoutes reads them from the source, since a ServeMux does not list its patterns.
func dashboardRoutes(t *testing.T) (routes []string) {
	files, _ := filepath.Glob("../../server/dashboard/*.go")
	for _, file := range slices.DeleteFunc(files, func(file string) bool { return strings.HasSuffix(file, "_test.go") }) {
		source, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, match := range regexp.MustCompile(`"((?:GET|POST) /[^"]*)":`).FindAllSubmatch(source, -1) {
			routes = append(routes, string(match[1]))
		}
	}
	if !slices.Contains(routes, "GET /api/status") {
		t.Fatalf("the routes were not found: %q", routes)
	}
	return routes
}

func TestTheDashboardUnderFaults(t *testing.T) {
	w := start(t, "ARR_UPSTREAM_TIMEOUT_MS=1000") // For an app's test, which connects afresh.
	w.reconnect(0)
	b := w.openDashboard()
	w.find("unmonitoring")
	undo := b.first(`(/activity/\d+/undo)`, b.get("/activity"))
	for _, fault := range host.AllFaults() {
		if fault == host.Delay || testing.Short() && host.Draw(seed, fault)%4 != 0 {
			continue
		}
		tally.trials.Add(1)
		w.reconnect(map[bool]time.Duration{true: impatience}[waits(fault)])
		w.faults.Set(seed, func(sim.Exchange) host.Fault { return fault })
		status := b.get("/api/status")
		b.get("/")
		b.get("/apps")
		tested, _ := b.submit("/apps", "name", "sonarr", "do", "test")
		if fault == host.Retype || fault == host.Blank { // Some fields are still right.
			continue
		}
		if strings.Contains(status, `"usable":true`) || !strings.Contains(status, `"usable":false`) || tested == http.StatusOK {
			t.Errorf("under %s an app passes for well (its test answers %d): %.2000s", fault, tested, status)
		}
		if _, page := b.submit(undo); strings.Contains(page, "Done.") {
			t.Errorf("under %s an undo is reported as done", fault)
		}
	}
}
