package mcpserver

import (
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/time/rate"

	"bosun/internal/bosun"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
)

const (
	sessionHeader = "Mcp-Session-Id"
	// MaxSessions is how many one connection holds. Hosts often leave theirs open, so the oldest makes way.
	MaxSessions = 256
	// SessionIdleLimit is how long an unused session lasts.
	SessionIdleLimit = time.Hour
)

// door is one connection's server. A change to the connection replaces it, and clients with a session start a new one.
type door struct {
	terms    string
	server   *Server
	requests *rate.Limiter
	// stateful holds 2025-era sessions. The others answer one request, as a stream or as plain JSON.
	stateful, streaming, plain http.Handler
	// open ends when the door is closed, and with it the subscriptions and forms that came through.
	open context.Context
	shut context.CancelFunc
}

func termsOf(p connections.Connection) string {
	return fmt.Sprint(p.Caller(), p.TokenPrefix, p.Updated)
}

func newDoor(c *bosun.Core, p connections.Connection) *door {
	d := &door{
		terms: termsOf(p), requests: rate.NewLimiter(RequestsPerSecond, RequestBurst),
		server: New(Options{Core: c, Caller: p.Caller()}),
	}
	d.open, d.shut = context.WithCancel(context.Background())
	d.server.AddReceivingMiddleware(limitInFlight)
	d.server.AddSendingMiddleware(d.limitForms)
	handler := func(options mcp.StreamableHTTPOptions) http.Handler {
		options.DisableLocalhostProtection = true // It would refuse a proxy on the same machine.
		return mcp.NewStreamableHTTPHandler(func(*http.Request) *mcp.Server { return d.server.Server }, &options)
	}
	d.stateful = handler(mcp.StreamableHTTPOptions{SessionTimeout: SessionIdleLimit})
	d.streaming = handler(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true})
	d.plain = handler(mcp.StreamableHTTPOptions{Stateless: true, PropagateRequestCancellation: true, JSONResponse: true})
	return d
}

// limitForms ends the wait for a 2025-era client's form once no answer could count, or could arrive.
func (d *door) limitForms(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if method != "elicitation/create" {
			return next(ctx, method, req)
		}
		ctx, cancel := context.WithTimeout(ctx, gate.QuestionLifetime)
		defer cancel()
		defer context.AfterFunc(d.open, cancel)()
		return next(ctx, method, req)
	}
}

// serve picks the handler that the client can work with.
func (d *door) serve(w http.ResponseWriter, r *http.Request, body []byte, holdsSessions bool) {
	var message struct {
		Method string `json:"method"`
	}
	_ = json.Unmarshal(body, &message, lenient) // The SDK answers what is malformed.
	streams := strings.Contains(strings.Join(r.Header.Values("Accept"), ","), "text/event-stream")
	// The SDK insists on both headers, which curl does not send. The token already rules out a forged form.
	r.Header.Set("Accept", "application/json, text/event-stream")
	r.Header.Set("Content-Type", "application/json")
	oldEra := holdsSessions && r.Header.Get("Mcp-Protocol-Version") <= lastHandshakeVersion
	switch {
	case r.Method == http.MethodGet: // A session's own stream, on which it hears of a changed list.
		d.whileOpen(d.stateful, w, r)
	case holdsSessions && streams && message.Method == "initialize":
		d.makeRoom()
		d.stateful.ServeHTTP(w, r)
	case oldEra && r.Header.Get(sessionHeader) != "":
		d.stateful.ServeHTTP(w, r)
	case message.Method == "subscriptions/listen":
		d.whileOpen(d.streaming, w, r)
	case streams:
		d.streaming.ServeHTTP(w, r)
	default:
		d.plain.ServeHTTP(w, r)
	}
}

// whileOpen serves a request that would never end by itself.
func (d *door) whileOpen(handler http.Handler, w http.ResponseWriter, r *http.Request) {
	ctx, cancel := context.WithCancel(r.Context())
	defer cancel()
	defer context.AfterFunc(d.open, cancel)()
	handler.ServeHTTP(w, r.WithContext(ctx))
}

func (d *door) makeRoom() {
	held := slices.DeleteFunc(slices.Collect(d.server.Sessions()), func(s *mcp.ServerSession) bool { return s.ID() == "" })
	for _, oldest := range held[:max(0, len(held)-MaxSessions+1)] {
		go func() { _ = oldest.Close() }()
	}
}

// close stops the calls of the door's sessions, such as one that waits on a form, and then the sessions.
func (d *door) close() {
	d.shut()
	d.server.Close()
	for session := range d.server.Sessions() {
		_ = session.Close()
	}
}
