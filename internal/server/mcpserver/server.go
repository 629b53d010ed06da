// Package mcpserver offers the catalog over MCP, to hosts of the 2025 protocol
// and of 2026-07-28 alike, and closes the gaps that the SDK leaves.
package mcpserver

import (
	"context"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/bosun"
	"bosun/internal/catalog"
	"bosun/internal/gate"
)

// Options describe one server.
type Options struct {
	Core   *bosun.Core
	Caller gate.Caller
	// Heartbeat is how often a slow call says that it is alive, five seconds by default.
	Heartbeat time.Duration
}

// Server is what one caller is offered. It can serve any number of sessions on any transport.
type Server struct {
	*mcp.Server
	options   Options
	stopWatch func()
	// running ends when the server is closed.
	running context.Context
	stop    context.CancelFunc

	mu        sync.Mutex
	listed    []*mcp.Tool
	templates map[string]bool
	prompts   []string
	hasCards  bool
}

// New returns a server that follows the catalog until it is closed. It does no I/O.
func New(options Options) *Server {
	s := &Server{options: options}
	s.running, s.stop = context.WithCancel(context.Background())
	s.Server = mcp.NewServer(&mcp.Implementation{Name: "bosun", Version: options.Core.Version}, &mcp.ServerOptions{
		// Declared even while no tool is offered, since set-up can add some.
		Capabilities: &mcp.ServerCapabilities{
			Tools:      &mcp.ToolCapabilities{ListChanged: true},
			Prompts:    &mcp.PromptCapabilities{ListChanged: true},
			Resources:  &mcp.ResourceCapabilities{ListChanged: true},
			Extensions: map[string]any{appsExtension: map[string]any{}},
		},
		// Lists depend on the caller, so no cache may share them.
		SetCacheable: func(_ context.Context, _ mcp.Request, c *mcp.Cacheable) { c.CacheScope = "private" },
	})
	s.AddReceivingMiddleware(recoverPanics, s.cancelOnClose, settleHandshake, s.instruct, limitURIs, limitPromptNames, s.relayTools, declineUnanswered)
	s.stopWatch = options.Core.Catalog.Watch(s.sync)
	s.sync()
	return s
}

// sync brings the lists in line with the catalog. Hosts hear of it only if something differs.
func (s *Server) sync() {
	s.mu.Lock()
	defer s.mu.Unlock()
	offer := s.offer()
	s.syncTools(offer)
	s.syncResources(offer)
	s.syncCards(offer)
	s.syncPrompts(offer)
}

func (s *Server) offer() []catalog.Offered {
	return s.options.Core.Catalog.Offer(s.options.Caller)
}

// Close stops following the catalog and cancels the calls in flight.
func (s *Server) Close() {
	s.stopWatch()
	s.stop()
}
