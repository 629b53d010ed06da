package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"strings"
	"testing"

	"bosun/internal/server/mcpserver"
	"bosun/internal/server/web"
	"bosun/internal/sim"
)

// remote is a capped `bosun serve` and one of its connections. Another must still be served when the test ends.
type remote struct {
	t          *testing.T
	url, token string
	client     *http.Client
}

func listenCapped(t *testing.T, env []string) *remote {
	s, url := listen(t, capped(t, env, serveWords...))
	r := &remote{t, url, newToken(t, env, "busy"), &http.Client{Transport: &http.Transport{}}}
	other := remote{t, url, newToken(t, env, "quiet"), r.client}
	t.Cleanup(func() {
		wantText(t, other.post(context.Background(), strings.NewReader(toolCall("arr_library_query", `{"view":"series"}`))), "200 OK", `"status":"ok"`)
		t.Logf("peak memory: %.0f MB", s.peakMB())
		r.client.CloseIdleConnections()
	})
	return r
}

// post returns the status and the body, or the error.
func (r *remote) post(ctx context.Context, body io.Reader) string {
	request, _ := http.NewRequestWithContext(ctx, http.MethodPost, r.url, body)
	request.Header.Set("Authorization", "Bearer "+r.token)
	response, err := r.client.Do(request)
	if err != nil {
		return err.Error()
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(response.Body)
	return response.Status + " " + string(text)
}

func (r *remote) send(line string) string {
	return r.post(r.t.Context(), strings.NewReader(line))
}

// open sends the start of a request on a connection of its own, and leaves it open until the test ends.
func (r *remote) open(start string) net.Conn {
	connection, err := net.Dial("tcp", strings.TrimSuffix(strings.TrimPrefix(r.url, "http://"), "/mcp"))
	if err != nil {
		r.t.Fatal(err)
	}
	r.t.Cleanup(func() { _ = connection.Close() })
	_, _ = io.WriteString(connection, start) // A refusal may close it first.
	return connection
}

func TestRemoteMessagesPastTheLimitsAreRefused(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	r := listenCapped(t, env)
	endlessly := r.open(fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", int64(1)<<40))
	go func() { _, _ = io.Copy(endlessly, newEndless("", "a")) }()
	said, _ := io.ReadAll(endlessly)
	wantText(t, string(said), "413", "over 1 MiB", "Send a smaller one")
	wantText(t, r.send(pingWith(nested(mcpserver.MaxDepth-3))), "200 OK")
	wantText(t, r.send(pingWith(nested(500_000))), "400", "limit of 64 levels")
	wantText(t, r.send(pingWith("["+strings.Repeat("{},", 300_000)+"{}]")), "400", "limit of 10000 values")
	wantText(t, r.send(readRequest(strings.Repeat("1", mcpserver.MaxURI))), "limit of 512 bytes")
	// A fault early in a message ends the count of its levels, and a second message would go unanswered.
	for _, broken := range []string{pingWith("[01," + nested(500) + "]"), pingWith("1") + pingWith("2")} {
		wantText(t, r.send(broken), "400", "-32700", "one message at a time")
	}
	wantText(t, r.send("\ufeff"+pingWith("1")), "200 OK")
}

func TestARemoteFloodOfCallsToAHungAppIsRefused(t *testing.T) {
	stack, env := simulate(t, sim.Options{})
	hang(t, stack.Radarr)
	r := listenCapped(t, append(env, "ARR_UPSTREAM_TIMEOUT_MS=600000"))
	const calls = 3 * mcpserver.MaxInFlight
	answers := make(chan string, calls)
	for range calls {
		go func() { answers <- r.send(readQueue) }()
	}
	for range calls - mcpserver.MaxInFlight {
		wantText(t, <-answers, "limit of 64 requests in flight", "Wait for an answer")
	}
}

func TestSubscriptionsPastTheLimitAreRefused(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	r := listenCapped(t, env)
	body := `{"jsonrpc":"2.0","id":1,"method":"subscriptions/listen","params":{"notifications":{"toolsListChanged":true},` +
		`"_meta":{"io.modelcontextprotocol/protocolVersion":"2026-07-28","io.modelcontextprotocol/clientCapabilities":{}}}}`
	request := fmt.Sprintf("POST /mcp HTTP/1.0\r\nHost: localhost\r\nAuthorization: Bearer %s\r\nMcp-Protocol-Version: 2026-07-28\r\n"+
		"Mcp-Method: subscriptions/listen\r\nContent-Length: %d\r\n\r\n%s", r.token, len(body), body)
	subscribe := func() string {
		said, _ := bufio.NewReader(r.open(request)).ReadString('}')
		return said
	}
	for range mcpserver.MaxSessions {
		wantText(t, subscribe(), "acknowledged")
	}
	wantText(t, subscribe(), "limit of 256 subscriptions", "Close one")
	wantText(t, r.send(readQueue), `"status":"ok"`)
}

func TestUnfinishedLargeMessagesHoldUpNoOrdinaryOne(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	r := listenCapped(t, env)
	start := fmt.Sprintf("POST /mcp HTTP/1.1\r\nHost: localhost\r\nContent-Length: %d\r\n\r\n", mcpserver.MaxBody) + strings.Repeat(" ", mcpserver.MaxBody-1)
	const senders = memoryCap + 50
	answers := make(chan string, senders)
	for range senders {
		connection := r.open("")
		go func() { _, _ = io.WriteString(connection, start) }()
		go func() {
			said, _ := io.ReadAll(connection)
			answers <- string(said)
		}()
	}
	for range senders - mcpserver.MaxLargeBodies {
		wantText(t, <-answers, "429", "limit of 8 messages over 32 KiB")
	}
	wantText(t, r.send(pingWith("1")), "200 OK")
}

func TestConnectionsPastTheLimitAreToldSo(t *testing.T) {
	_, env := simulate(t, sim.Options{})
	r := listenCapped(t, env)
	const check = "GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"
	reply := func(connection net.Conn) string {
		said := make([]byte, 1000)
		n, _ := connection.Read(said)
		return string(said[:n])
	}
	held := make([]net.Conn, web.MaxConnections)
	for i := range held {
		held[i] = r.open(check)
		wantText(t, reply(held[i]), "200 OK")
	}
	wantText(t, r.send(pingWith("1")), "503", "limit of 1024 open network connections")
	_, _ = io.WriteString(held[0], check)
	wantText(t, reply(held[0]), "200 OK")
	for _, connection := range held {
		_ = connection.Close()
	}
	for strings.Contains(r.send(pingWith("1")), "503") {
	}
}
