package web_test

import (
	"context"
	"io"
	"maps"
	"net/http"
	"strings"
	"sync"
	"testing"

	"bosun/internal/bosun"
	"bosun/internal/server/web"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const (
	listTools  = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`
	ping       = `{"jsonrpc":"2.0","id":1,"method":"ping"}`
	initialize = `{"jsonrpc":"2.0","id":0,"method":"initialize","params":{"protocolVersion":"2025-11-25","capabilities":{},"clientInfo":{"name":"test","version":"1"}}}`
)

// site is a bosun that serves HTTP. Its Bosun is the owner's.
type site struct {
	*bosuntest.Bosun
	url    string
	client *http.Client
	// shutDown returns once the server has.
	shutDown func()
}

func open(t *testing.T, options bosuntest.Options) *site { return openWith(t, options, true) }

func openWith(t *testing.T, options bosuntest.Options, remote bool) *site {
	b := bosuntest.Start(t, options).As(bosun.Owner("terminal"))
	server := web.New(web.Options{Core: b.Core, Remote: remote})
	listener, url, err := server.Listen("127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- server.Serve(ctx, listener) }()
	s := &site{Bosun: b, url: url, client: &http.Client{Transport: &http.Transport{}}, shutDown: sync.OnceFunc(func() {
		stop()
		if err := <-ended; err != nil {
			t.Error(err)
		}
	})}
	t.Cleanup(s.shutDown)
	return s
}

// manage changes a connection as the owner, and returns its token if that shows one.
func (s *site) manage(intent, name string, terms args) string {
	s.T.Helper()
	all := args{"intent": intent, "mode": "apply", "name": name}
	maps.Copy(all, terms)
	return s.Call("connections_manage", all).Str("token")
}

func (s *site) connect(token, era string, person func(string) bool) *bosuntest.Host {
	s.T.Helper()
	if person == nil {
		return bosuntest.Connect(s.T, bosuntest.OverHTTP(s.url+"/mcp", token), era, nil)
	}
	return bosuntest.Connect(s.T, bosuntest.OverHTTP(s.url+"/mcp", token), era, bosuntest.Forms(person))
}

type answer struct {
	status int
	header http.Header
	body   string
}

// send makes one request. Each header is a "Name: value" line.
func (s *site) send(method, path string, body io.Reader, headers ...string) answer {
	s.T.Helper()
	r, err := http.NewRequestWithContext(s.T.Context(), method, s.url+path, body)
	if err != nil {
		s.T.Fatal(err)
	}
	for _, header := range headers {
		if name, value, _ := strings.Cut(header, ": "); name == "Host" {
			r.Host = value
		} else {
			r.Header.Set(name, value)
		}
	}
	response, err := s.client.Do(r)
	if err != nil {
		s.T.Fatal(err)
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return answer{response.StatusCode, response.Header, string(text)}
}

func (s *site) post(token, body string, headers ...string) answer {
	s.T.Helper()
	return s.send(http.MethodPost, "/mcp", strings.NewReader(body), append([]string{"Authorization: Bearer " + token}, headers...)...)
}

// session opens a 2025-era session and returns its header.
func (s *site) session(token string) string {
	s.T.Helper()
	id := s.post(token, initialize, "Accept: application/json, text/event-stream").header.Get("Mcp-Session-Id")
	if id == "" {
		s.T.Fatal("no session was opened")
	}
	return "Mcp-Session-Id: " + id
}

func (a answer) want(t testing.TB, status int, words ...string) {
	t.Helper()
	if a.status != status {
		t.Errorf("status %d, want %d: %.300s", a.status, status, a.body)
	}
	wantText(t, a.body, words...)
}

func wantText(t testing.TB, got string, words ...string) {
	t.Helper()
	for _, word := range words {
		if !strings.Contains(got, word) {
			t.Errorf("%q is missing from: %.600s", word, got)
		}
	}
}

func (s *site) wantWrites(want int) {
	s.T.Helper()
	if got := len(s.Sim.Radarr.Writes()); got != want {
		s.T.Errorf("Radarr got %d writes, want %d", got, want)
	}
}

func inBothEras(t *testing.T, test func(t *testing.T, era string)) {
	for _, era := range []string{bosuntest.OldEra, bosuntest.NewEra} {
		t.Run(era, func(t *testing.T) { test(t, era) })
	}
}
