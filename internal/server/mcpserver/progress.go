package mcpserver

import (
	"cmp"
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

const defaultHeartbeat = 5 * time.Second

// progress is the notifications of one call.
type progress struct {
	mu        sync.Mutex
	message   string
	heartbeat *time.Timer
	stopped   bool
}

// startProgress passes on what a call reports, and repeats it while the call is silent, since
// some hosts give up on a quiet one. Nothing is sent without a token, or after stop.
func (s *Server) startProgress(ctx context.Context, req *mcp.CallToolRequest) (report func(string), stop func()) {
	token := req.Params.GetProgressToken()
	if token == nil {
		return nil, func() {}
	}
	interval := cmp.Or(s.options.Heartbeat, defaultHeartbeat)
	p, rounds := &progress{message: "Still working."}, roundsOf(ctx)
	report = func(message string) {
		p.mu.Lock()
		defer p.mu.Unlock()
		if p.stopped || ctx.Err() != nil {
			return
		}
		p.message = cmp.Or(message, p.message)
		rounds.reports++
		// A host that cannot be told will not get the result either.
		_ = req.Session.NotifyProgress(ctx, &mcp.ProgressNotificationParams{ProgressToken: token, Progress: float64(rounds.reports), Message: p.message})
		p.heartbeat.Reset(interval)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.heartbeat = time.AfterFunc(interval, func() { report("") })
	return report, func() {
		p.mu.Lock()
		defer p.mu.Unlock()
		p.stopped = true
		p.heartbeat.Stop()
	}
}
