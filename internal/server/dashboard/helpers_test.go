package dashboard_test

import (
	"bytes"
	"encoding/json"
	"html"
	"io"
	"net/http"
	"net/http/cookiejar"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/server/dashboard"
	"bosun/internal/server/signin"
	"bosun/internal/server/web"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

// site is a dashboard, as one browser without scripts sees it.
type site struct {
	*bosuntest.Bosun
	pages  *dashboard.Dashboard
	keeper signin.Keeper
	url    string
	client *http.Client
	csrf   string
}

func serve(t *testing.T, options bosuntest.Options) *site {
	b := bosuntest.Start(t, options)
	s := &site{Bosun: b, pages: dashboard.New(dashboard.Options{Core: b.Core}), keeper: signin.Keeper{Store: b.Core.Store, Now: b.Core.Now}}
	server := httptest.NewServer(web.New(web.Options{Core: b.Core, Dashboard: s.pages}))
	t.Cleanup(server.Close)
	s.url = server.URL + b.Core.Settings().Remote.BasePath
	return s.stranger()
}

// stranger is another browser, with no cookie.
func (s *site) stranger() *site {
	other := *s
	jar, _ := cookiejar.New(nil)
	other.client, other.csrf = &http.Client{Jar: jar}, ""
	return &other
}

func (s *site) link() string {
	link, err := s.keeper.LinkTo(s.T.Context(), s.url)
	if err != nil {
		s.T.Fatal(err)
	}
	return strings.TrimPrefix(link, s.url)
}

func (s *site) signIn() *site {
	s.T.Helper()
	s.post("/signin", "link", s.get(s.link()).find(`name="link" value="(.+?)"`)).want(200, "<h1>Overview")
	return s
}

type page struct {
	t      testing.TB
	status int
	// path is where redirects ended.
	path, body string
	header     http.Header
}

func (s *site) send(method, path string, form url.Values, headers ...string) page {
	s.T.Helper()
	request, err := http.NewRequestWithContext(s.T.Context(), method, s.url+path, strings.NewReader(form.Encode()))
	if err != nil {
		s.T.Fatal(err)
	}
	request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := s.client.Do(request)
	if err != nil {
		s.T.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	p := page{s.T, response.StatusCode, strings.TrimPrefix(response.Request.URL.String(), s.url), string(body), response.Header}
	bosuntest.Screen(s.T, path, p.body)
	if token := regexp.MustCompile(`name="csrf" value="(\w+)"`).FindStringSubmatch(p.body); token != nil {
		s.csrf = token[1]
	}
	return p
}

func (s *site) get(path string, headers ...string) page {
	s.T.Helper()
	return s.send(http.MethodGet, path, nil, headers...)
}

func (s *site) post(path string, fields ...string) page {
	s.T.Helper()
	form := url.Values{"csrf": {s.csrf}}
	for i := 0; i < len(fields); i += 2 {
		form.Set(fields[i], fields[i+1])
	}
	return s.send(http.MethodPost, path, form)
}

func (p page) want(status int, words ...string) page {
	p.t.Helper()
	_, main, _ := strings.Cut(p.body, "<main")
	for _, word := range append(words, "") {
		if p.status != status || !strings.Contains(html.UnescapeString(p.body), word) {
			p.t.Fatalf("%s: got %d, want %d with %q:\n%s", p.path, p.status, status, word, main+p.body[:min(len(p.body), 300)])
		}
	}
	return p
}

func (p page) find(pattern string) string {
	p.t.Helper()
	match := regexp.MustCompile(pattern).FindStringSubmatch(p.body)
	if match == nil {
		p.t.Fatalf("%s has no %s:\n%s", p.path, pattern, p.body)
	}
	return html.UnescapeString(match[1])
}

// simulated is how to reach one of the simulated apps.
func (s *site) simulated(name string) config.Instance {
	settings, err := config.FromEnvironment(apps.All, s.Sim.Env())
	if err != nil {
		s.T.Fatal(err)
	}
	instance, _ := settings.Instance(name)
	return instance
}

func film(b *bosuntest.Bosun, title string) bosuntest.Value {
	return b.Call("arr_library_query", args{"view": "movies", "query": title, "fresh": true, "detail": "full"}).Get("applications.0.data.items.0")
}

func deletion(reference string) args {
	return args{"intent": "delete_media", "mode": "apply", "items": []string{reference}, "deleteFiles": true, "addImportListExclusion": false}
}

func queued(name string) gate.Caller {
	return gate.Caller{Name: name, Profile: gate.Manage, Approvals: gate.ByQueue}
}

// remote is an assistant that calls /mcp with a token.
type remote struct {
	*site
	token  string
	caller gate.Caller
}

func (s *site) connect(token string) remote {
	p, found, err := s.Core.Connections.Authenticate(s.T.Context(), token)
	if !found {
		s.T.Fatalf("%q is no token: %v", token, err)
	}
	return remote{s, token, p.Caller()}
}

func (r remote) call(name string, arguments args) string {
	message, _ := json.Marshal(args{"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": args{"name": name, "arguments": arguments}})
	request, _ := http.NewRequestWithContext(r.T.Context(), http.MethodPost, r.url+"/mcp", bytes.NewReader(message))
	request.Header = http.Header{"Authorization": {"Bearer " + r.token}, "Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		r.T.Fatal(err)
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	return string(body)
}

// furnish stages the demo and a backup, and returns the path of every page by name.
func (s *site) furnish() map[string]string {
	if _, err := s.pages.Stage(s.T.Context()); err != nil {
		s.T.Fatal(err)
	}
	s.signIn().post("/backups/run", "skipApps", "on").want(200, "Done.")
	return map[string]string{
		"overview": "/", "apps": "/apps", "choose": "/apps/new", "add": "/apps/new?app=qbittorrent", "app": "/apps/sonarr",
		"connect": "/connect", "policy": "/connect/policy", "approvals": "/approvals", "activity": "/activity",
		"entry":    s.get("/activity").find(`(/activity/\d+)/undo`),
		"routines": "/routines", "routine": "/routines/edit?name=morning-report", "runs": "/routines/runs?name=morning-report",
		"backups": "/backups", "account": "/account",
	}
}
