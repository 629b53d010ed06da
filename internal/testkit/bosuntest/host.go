package bosuntest

import (
	"context"
	"encoding/json"
	"errors"
	"net/http"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// The two eras of the protocol.
const (
	OldEra = "2025-11-25"
	NewEra = "2026-07-28"
)

// Host is the SDK's client, connected to a bosun on any transport.
type Host struct {
	*mcp.ClientSession
	T testing.TB
}

// Connect starts a session in that era, which ends with the test. options may be nil.
func Connect(t testing.TB, transport mcp.Transport, era string, options *mcp.ClientOptions) *Host {
	t.Helper()
	client := mcp.NewClient(&mcp.Implementation{Name: "test", Version: "1"}, options)
	session, err := client.Connect(context.WithoutCancel(t.Context()), transport, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = session.Close() })
	if got := session.InitializeResult().ProtocolVersion; got != era {
		t.Fatalf("the session speaks %s, want %s", got, era)
	}
	return &Host{session, t}
}

// Bearer adds a token to each request that it passes on.
type Bearer struct {
	Token string
	Next  http.RoundTripper
}

// RoundTrip implements http.RoundTripper.
func (b Bearer) RoundTrip(r *http.Request) (*http.Response, error) {
	r = r.Clone(r.Context())
	r.Header.Set("Authorization", "Bearer "+b.Token)
	return b.Next.RoundTrip(r)
}

// OverHTTP is the transport of a remote host, with connections of its own.
func OverHTTP(url, token string) *mcp.StreamableClientTransport {
	return &mcp.StreamableClientTransport{Endpoint: url, HTTPClient: &http.Client{Transport: Bearer{token, &http.Transport{}}}, MaxRetries: -1}
}

// Forms is a host that shows each form to person.
func Forms(person func(question string) bool) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
		if !person(r.Params.Message) {
			return &mcp.ElicitResult{Action: "decline"}, nil
		}
		return &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirmed": true}}, nil
	}}
}

// Try calls a tool. A failure of the protocol or the transport is a failed result with its text.
func (h *Host) Try(name string, args Args) (result Result) {
	h.T.Helper()
	answer, err := h.CallTool(h.T.Context(), &mcp.CallToolParams{Name: name, Arguments: args})
	if err != nil {
		return Result{Failed: true, Text: err.Error()}
	}
	encoded, err := json.Marshal(answer.StructuredContent)
	if err = errors.Join(err, json.Unmarshal(encoded, &result.Raw)); err != nil {
		h.T.Error(err)
	}
	for _, content := range answer.Content {
		result.Text += content.(*mcp.TextContent).Text
	}
	result.Failed = answer.IsError
	Screen(h.T, name, result.Text+"\n"+string(encoded))
	return result
}

// Call is Try for a call that must succeed.
func (h *Host) Call(name string, args Args) Result {
	h.T.Helper()
	result := h.Try(name, args)
	if result.Failed {
		h.T.Fatalf("%s %v failed:\n%s", name, args, result.Text)
	}
	return result
}

// Offer lists the tools.
func (h *Host) Offer() []*mcp.Tool {
	h.T.Helper()
	list, err := h.ListTools(h.T.Context(), nil)
	if err != nil {
		h.T.Fatal(err)
	}
	return list.Tools
}

// Caller is a Bosun or a Host.
type Caller interface {
	Call(name string, args Args) Result
}

// Film returns the caller's reference to a film in the library.
func Film(c Caller, title string) string {
	return c.Call("arr_library_query", Args{"view": "movies", "query": title}).Str("applications.0.data.items.0.reference")
}

// Deletion is the arguments of arr_library_change that delete a film with its files, which needs a person's yes.
func Deletion(c Caller, title string) Args {
	return Args{"intent": "delete_media", "mode": "apply", "items": []string{Film(c, title)}, "deleteFiles": true, "addImportListExclusion": false}
}

// Unmonitoring is the arguments of arr_library_change for a write that asks nobody.
func Unmonitoring(c Caller, title string) Args {
	return Args{"intent": "set_monitoring", "mode": "apply", "items": []string{Film(c, title)}, "monitored": false}
}
