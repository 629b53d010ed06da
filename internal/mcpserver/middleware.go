package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/fault"
)

// lastHandshakeVersion is the newest protocol that begins with initialize.
const lastHandshakeVersion = "2025-11-25"

// recoverPanics answers a request whose handler panicked. The SDK would let the process die.
func recoverPanics(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (result mcp.Result, err error) {
		if panicked := fault.Guard(func() error {
			result, err = next(ctx, method, req)
			return nil
		}); panicked != nil {
			result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: panicked.Error()}
		}
		return result, err
	}
}

// lowerHandshake keeps a session in the protocol that its handshake agreed on. The SDK
// answers a newer version with the older one, and then speaks the newer all the same.
func lowerHandshake(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if params, ok := req.GetParams().(*mcp.InitializeParams); ok && params != nil {
			params.ProtocolVersion = min(params.ProtocolVersion, lastHandshakeVersion)
		}
		return next(ctx, method, req)
	}
}

// logUnlisted puts a call of a tool that is not offered in the activity log. The SDK refuses it before the catalog hears of it.
func (s *Server) logUnlisted(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil && !s.lists(call.Params.Name) {
			s.options.Core.Catalog.NoteUnoffered(ctx, s.options.Caller, call.Params.Name)
		}
		return next(ctx, method, req)
	}
}

func (s *Server) lists(name string) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return indexOf(s.listed, name) >= 0
}

// cancelOnClose frees a call that waits on a form. Closing its session would wait for it.
func (s *Server) cancelOnClose(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.running, cancel)()
		return next(ctx, method, req)
	}
}
