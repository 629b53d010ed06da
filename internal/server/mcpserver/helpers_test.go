package mcpserver_test

import (
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
)

const (
	oldEra = "2025-11-25"
	newEra = "2026-07-28"
	// patience only ends a test that would otherwise hang.
	patience = time.Minute
)

type args = bosuntest.Args

func inBothEras(t *testing.T, test func(t *testing.T, era string)) {
	for _, era := range []string{oldEra, newEra} {
		t.Run(era, func(t *testing.T) { test(t, era) })
	}
}

func newServer(b *bosuntest.Bosun, options mcpserver.Options) *mcpserver.Server {
	options.Core, options.Caller = b.Core, b.Caller
	server := mcpserver.New(options)
	b.T.Cleanup(server.Close)
	return server
}

// host is the SDK's client, talking to bosun through its stdio connection.
type host struct {
	*mcp.ClientSession
	t testing.TB
}

func connect(b *bosuntest.Bosun, era string, options *mcp.ClientOptions) *host {
	return connectTo(b.T, newServer(b, mcpserver.Options{}), era, options)
}

func connectTo(t testing.TB, server *mcpserver.Server, era string, options *mcp.ClientOptions) *host {
	t.Helper()
	pipes := serve(t, server)
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(t.Context(), &mcp.IOTransport{Reader: pipes.out, Writer: pipes.in}, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != era {
		t.Fatalf("the session speaks %s, want %s", got, era)
	}
	return &host{session, t}
}

func (h *host) send(params *mcp.CallToolParams) *mcp.CallToolResult {
	h.t.Helper()
	result, err := h.CallTool(h.t.Context(), params)
	if err != nil {
		h.t.Fatalf("%s: %v", params.Name, err)
	}
	bosuntest.Screen(h.t, params.Name, decoded(h.t, result).String())
	return result
}

func (h *host) call(name string, arguments args) *mcp.CallToolResult {
	h.t.Helper()
	return h.send(&mcp.CallToolParams{Name: name, Arguments: arguments})
}

func (h *host) tools() []*mcp.Tool {
	h.t.Helper()
	list, err := h.ListTools(h.t.Context(), nil)
	if err != nil {
		h.t.Fatal(err)
	}
	return list.Tools
}

func text(result *mcp.CallToolResult) string {
	var texts []string
	for _, content := range result.Content {
		texts = append(texts, content.(*mcp.TextContent).Text)
	}
	return strings.Join(texts, "\n")
}

func decoded(t testing.TB, value any) (v bosuntest.Value) {
	t.Helper()
	encoded, err := json.Marshal(value)
	if err = cmp.Or(err, json.Unmarshal(encoded, &v.Raw)); err != nil {
		t.Fatal(err)
	}
	return v
}

func movie(b *bosuntest.Bosun, title string) string {
	return b.Call("arr_library_query", args{"view": "movies", "query": title}).Str("applications.0.data.items.0.reference")
}

// deletion is a call that needs a person's yes.
func deletion(b *bosuntest.Bosun, title string) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: "arr_library_change", Arguments: args{
		"intent": "delete_media", "mode": "apply", "items": []string{movie(b, title)}, "deleteFiles": true, "addImportListExclusion": false,
	}}
}

func wantWrites(b *bosuntest.Bosun, want int) {
	b.T.Helper()
	if got := len(b.Sim.Radarr.Writes()); got != want {
		b.T.Errorf("Radarr got %d writes, want %d", got, want)
	}
}

// hold keeps Radarr's answers to one method and route back until release is called.
func hold(b *bosuntest.Bosun, method, route string) (arrived <-chan context.Context, release func()) {
	requests := make(chan context.Context, 16)
	released, release := context.WithCancel(b.T.Context())
	b.Sim.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
		if r.Method == method && strings.Contains(r.URL.Path, route) {
			requests <- r.Context()
			<-released.Done()
		}
		next.ServeHTTP(w, r)
	})
	return requests, release
}

func await[T any](t testing.TB, what string, from <-chan T) T {
	t.Helper()
	select {
	case value := <-from:
		return value
	case <-time.After(patience):
		t.Fatalf("still waiting for %s", what)
		panic("unreachable")
	}
}
