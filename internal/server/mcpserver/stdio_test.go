package mcpserver_test

import (
	"bufio"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
)

const newMeta = `"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}`

// pipes is the host's end of a server's standard input and output.
type pipes struct {
	in   io.WriteCloser
	out  io.ReadCloser
	stop func()
	// ended is closed once the server has returned.
	ended chan struct{}
}

func serve(t testing.TB, server *mcpserver.Server) *pipes {
	serverIn, in := io.Pipe()
	out, serverOut := io.Pipe()
	ctx, stop := context.WithCancel(t.Context())
	p := &pipes{in, out, stop, make(chan struct{})}
	go func() {
		defer close(p.ended)
		if err := server.ServeStdio(ctx, serverIn, serverOut); err != nil {
			t.Errorf("the server ended with %v", err)
		}
		_, _ = serverOut.Close(), serverIn.Close()
	}()
	t.Cleanup(func() {
		_ = out.Close()
		await(t, "the server to end", p.ended)
	})
	return p
}

// wire is a host that writes its own lines.
type wire struct {
	*pipes
	t        testing.TB
	messages chan bosuntest.Value
}

func dial(t testing.TB, server *mcpserver.Server) *wire {
	w := &wire{serve(t, server), t, make(chan bosuntest.Value, 256)}
	go func() {
		defer close(w.messages)
		for lines := bufio.NewReader(w.out); ; {
			line, err := lines.ReadBytes('\n')
			if err != nil {
				return
			}
			var message bosuntest.Value
			if json.Unmarshal(line, &message.Raw) != nil {
				message.Raw = "not JSON: " + string(line)
			}
			w.messages <- message
		}
	}()
	return w
}

func dialOld(b *bosuntest.Bosun) *wire {
	w := dial(b.T, newServer(b, mcpserver.Options{}))
	w.initialize(oldEra)
	return w
}

func (w *wire) initialize(version string) {
	w.t.Helper()
	w.request("hello", "initialize", fmt.Sprintf(`{"protocolVersion":%q,"capabilities":{"elicitation":{}},"clientInfo":{"name":"test","version":"1"}}`, version))
	w.expect("id", "hello", "result.protocolVersion", oldEra)
	w.write(`{"jsonrpc":"2.0","method":"notifications/initialized"}`)
}

func (w *wire) write(line string) {
	w.t.Helper()
	if _, err := io.WriteString(w.in, line+"\n"); err != nil {
		w.t.Fatal(err)
	}
}

func (w *wire) request(id, method, params string) {
	w.t.Helper()
	w.write(fmt.Sprintf(`{"jsonrpc":"2.0","id":%q,"method":%q,"params":%s}`, id, method, params))
}

func (w *wire) call(id string, params *mcp.CallToolParams) {
	w.t.Helper()
	w.request(id, "tools/call", decoded(w.t, params).String())
}

// expect reads a message, which must have each path with the text that follows it.
func (w *wire) expect(pairs ...string) bosuntest.Value {
	w.t.Helper()
	message := await(w.t, "a message", w.messages)
	for i := 0; i < len(pairs); i += 2 {
		if message.Str(pairs[i]) != pairs[i+1] {
			w.t.Fatalf("want %s=%q in %.400s", pairs[i], pairs[i+1], message)
		}
	}
	return message
}

func (w *wire) hangUp() { _ = w.in.Close() }

func (w *wire) expectEnd() {
	w.t.Helper()
	if message := await(w.t, "the end", w.messages); message.Raw != nil {
		w.t.Fatalf("want no more, got %.400s", message)
	}
}

func TestBadLinesAreAnsweredAndTheSessionGoesOn(t *testing.T) {
	w := dialOld(bosuntest.Start(t, bosuntest.Options{}))
	for _, bad := range []struct{ line, code, id string }{
		{`hello`, "-32700", ""},
		{`{"jsonrpc":"2.0","id":1,"method":"ping"`, "-32700", ""},
		{`{"jsonrpc":"2.0","id":1,"method":"ping"} {}`, "-32700", ""},
		{"\x00\xff", "-32700", ""},
		{strings.Repeat("[", 100_000), "-32600", ""},
		{`[{"jsonrpc":"2.0","id":1,"method":"ping"}]`, "-32600", ""},
		{`[]`, "-32600", ""},
		{`null`, "-32600", ""},
		{`7`, "-32600", ""},
		{`{}`, "-32600", ""},
		{`{"id":2,"method":"ping"}`, "-32600", "2"},
		{`{"jsonrpc":"2.0","id":"a"}`, "-32600", "a"},
		{`{"jsonrpc":"2.0","id":3,"method":7}`, "-32600", "3"},
		{`{"jsonrpc":"2.0","id":{},"method":"ping"}`, "-32600", ""},
		{`{"jsonrpc":"2.0","id":4,"method":"ping","params":{"x":"` + strings.Repeat("x", mcpserver.MaxLine) + `"}}`, "-32600", "4"},
		{`{"jsonrpc":"2.0","id":5,"method":"nothing/here"}`, "-32601", "5"},
		{`{"jsonrpc":"2.0","id":6,"method":"tools/call","params":[]}`, "-32602", "6"},
		{`{"jsonrpc":"2.0","id":7,"method":"tools/call","params":null}`, "-32600", "7"},
	} {
		w.write(bad.line)
		if _, hasID := w.expect("error.code", bad.code, "id", bad.id).Raw.(map[string]any)["id"]; !hasID {
			t.Errorf("the answer to %.40s has no id, not even null", bad.line)
		}
	}
	for _, unanswered := range []string{"", " \t\r", `{"jsonrpc":"2.0","id":null,"error":{"code":-32700,"message":"?"}}`, `{"jsonrpc":"2.0","id":99,"result":{}}`} {
		w.write(unanswered)
	}
	w.write("\ufeff {\"jsonrpc\":\"2.0\",\"id\":8,\"method\":\"ping\"} \r")
	w.expect("id", "8", "result", "{}")
}

func TestAScriptLongerThanTheWindowLosesNothing(t *testing.T) {
	w := dialOld(bosuntest.Start(t, bosuntest.Options{}))
	const requests = 5 * mcpserver.MaxInFlight
	go func() {
		for id := range requests {
			fmt.Fprintf(w.in, `{"jsonrpc":"2.0","id":%d,"method":"ping"}`+"\n", id)
		}
	}()
	for range requests {
		w.expect("result", "{}")
	}
}

func TestASessionKeepsLittleOfItsHandshake(t *testing.T) {
	server := newServer(bosuntest.Start(t, bosuntest.Options{}), mcpserver.Options{})
	w := dial(t, server)
	w.request("hello", "initialize", strings.ReplaceAll(
		`{"_meta":{"x":"@"},"protocolVersion":"1@","capabilities":{"elicitation":{},"experimental":{"x":"@"}},"clientInfo":{"name":"@","version":"1"}}`, "@", strings.Repeat("a", 5000)))
	w.expect("id", "hello", "error", "")
	if kept := decoded(t, slices.Collect(server.Sessions())[0].InitializeParams()).String(); len(kept) > 500 || !strings.Contains(kept, "elicitation") {
		t.Errorf("it kept %.600s", kept)
	}
}

func TestEndOfInputLosesNoReply(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	w, search := dialOld(b), releaseSearch(b)
	arrived, release := hold(b, http.MethodGet, "/release")
	w.call("slow", search)
	await(t, "the search", arrived)
	w.request("slow", "ping", "{}")
	w.expect("id", "", "error.code", "-32600")
	// A last line with no line break is read only once the input has ended.
	_, _ = io.WriteString(w.in, `{"jsonrpc":"2.0","id":"last","method":"ping"}`)
	w.hangUp()
	w.expect("id", "last")
	release()
	w.expect("id", "slow", "result.structuredContent.status", "ok")
	w.expectEnd()
}

func TestEndOfInputDeclinesAnOpenQuestion(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	w := dialOld(b)
	w.call("delete", deletion(b, "Nosferatu"))
	w.expect("method", "elicitation/create")
	w.hangUp()
	if result := w.expect("id", "delete", "result.isError", "true"); !strings.Contains(result.String(), "approval_declined") {
		t.Errorf("got %s", result)
	}
	w.expectEnd()
	wantWrites(b, 0)
}

func TestCancelledCallGetsNoReplyAndALateYesDoesNothing(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	w := dialOld(b)
	w.call("delete", deletion(b, "Nosferatu"))
	form := w.expect("method", "elicitation/create").Str("id")
	w.write(`{"jsonrpc":"2.0","method":"notifications/cancelled","params":{"requestId":"delete"}}`)
	w.expect("method", "notifications/cancelled", "params.requestId", form)
	w.write(`{"jsonrpc":"2.0","id":` + form + `,"result":{"action":"accept","content":{"confirmed":true}}}`)
	w.hangUp()
	w.expectEnd()
	wantWrites(b, 0)
}

func TestSubscriptionDoesNotHoldTheEnd(t *testing.T) {
	w := dial(t, newServer(bosuntest.Start(t, bosuntest.Options{}), mcpserver.Options{}))
	w.request("listen", "subscriptions/listen", `{"notifications":{"toolsListChanged":true},`+newMeta+`}`)
	w.expect("method", "notifications/subscriptions/acknowledged")
	w.hangUp()
	await(t, "the server to end", w.ended)
}

func TestStoppingSeesABegunWriteThrough(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	w, nosferatu := dialOld(b), movie(b, "Nosferatu")
	arrived, release := hold(b, http.MethodPut, "/movie")
	w.call("edit", &mcp.CallToolParams{Name: "arr_library_change", Arguments: args{
		"intent": "set_monitoring", "mode": "apply", "items": []string{nosferatu}, "monitored": false,
	}})
	await(t, "the write", arrived)
	w.stop()
	release()
	await(t, "the server to end", w.ended)
	if writes := b.Sim.Radarr.Writes(); len(writes) != 1 || writes[0].Status != http.StatusAccepted {
		t.Errorf("when the server ended, the writes were %+v", writes)
	}
}

func TestHandshakeAlwaysGivesAnOldSession(t *testing.T) {
	for _, discovers := range []bool{false, true} {
		b := bosuntest.Start(t, bosuntest.Options{})
		w := dial(t, newServer(b, mcpserver.Options{}))
		if discovers {
			w.request("probe", "server/discover", "{"+newMeta+"}")
			w.expect("id", "probe", "result.supportedVersions.0", newEra)
		}
		w.initialize(newEra)
		w.call("delete", deletion(b, "Nosferatu"))
		w.expect("method", "elicitation/create")
	}
}

func TestPanicLosesNoReply(t *testing.T) {
	defer slog.SetDefault(slog.Default())
	slog.SetDefault(slog.New(slog.DiscardHandler))
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Core.Catalog.Swap([]*catalog.Tool{{Name: "broken", Operations: []*catalog.Operation{
		catalog.Read(catalog.Spec{}, func(context.Context, *catalog.Call, *catalog.Paging) (catalog.Result, error) { panic("private detail") }),
	}}}, b.Core.Catalog.Stack())
	server := newServer(b, mcpserver.Options{})
	server.AddPrompt(&mcp.Prompt{Name: "broken"}, func(context.Context, *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) { panic("private detail") })
	w := dial(t, server)
	w.initialize(oldEra)
	w.request("inside", "tools/call", `{"name":"broken"}`)
	inside := w.expect("id", "inside", "result.isError", "true")
	w.request("outside", "prompts/get", `{"name":"broken"}`)
	if outside := w.expect("id", "outside", "error.code", "-32603"); strings.Contains(inside.String()+outside.String(), "private detail") {
		t.Errorf("the cause came out: %s %s", inside, outside)
	}
	w.request("after", "ping", "{}")
	w.expect("id", "after", "result", "{}")
}
