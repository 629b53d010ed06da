package mcpserver

import (
	"context"
	"fmt"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"
	"golang.org/x/sync/semaphore"
)

var tooManyInFlight = fmt.Sprintf("This caller is at bosun's limit of %d requests in flight. Wait for an answer or cancel a call, then send this one again.", MaxInFlight)

// windowPatience is how long a full window may stand still before requests are refused.
const windowPatience = 3 * time.Second

// window bounds a stdio host's requests in flight. When it is full, reading waits, so a long script
// that is piped in loses nothing. It cannot wait for ever: what would free it, a cancellation or
// the answer to a form, may be further down the same pipe.
type window struct {
	room *semaphore.Weighted
	// stuck is set from a wait that came to nothing until there is room again.
	stuck bool
}

func newWindow() *window { return &window{room: semaphore.NewWeighted(MaxInFlight)} }

// weightOf counts a large request as several.
func weightOf(size int) int64 { return 1 + int64(size)/(4*ordinarySize) }

func (w *window) enter(ctx context.Context, weight int64) bool {
	if w.stuck {
		w.stuck = !w.room.TryAcquire(weight)
		return !w.stuck
	}
	ctx, cancel := context.WithTimeout(ctx, windowPatience)
	defer cancel()
	w.stuck = w.room.Acquire(ctx, weight) != nil
	return !w.stuck
}

func (w *window) leave(weight int64) { w.room.Release(weight) }

// places admits a fixed number at a time, and turns the rest away.
type places chan struct{}

func (p places) take() bool {
	select {
	case p <- struct{}{}:
		return true
	default:
		return false
	}
}

func (p places) leave() { <-p }

// limitInFlight is for HTTP, where a session's call goes on after its client has hung up.
// Subscriptions are counted apart, since every connected client holds one.
func limitInFlight(next mcp.MethodHandler) mcp.MethodHandler {
	calls, subscriptions := make(places, MaxInFlight), make(places, MaxSessions)
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		room, refusal := calls, tooManyInFlight
		switch method {
		case "tools/call", "resources/read":
		case "subscriptions/listen":
			room, refusal = subscriptions, fmt.Sprintf("This connection is at bosun's limit of %d subscriptions. Close one, or give this client a connection of its own.", MaxSessions)
		default:
			return next(ctx, method, req)
		}
		if !room.take() {
			return nil, &jsonrpc.Error{Code: codeRefused, Message: refusal}
		}
		defer room.leave()
		return next(ctx, method, req)
	}
}
