package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/fault"
)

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

// cancelOnClose frees a call that waits on a form. Closing its session would wait for it.
func (s *Server) cancelOnClose(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		defer context.AfterFunc(s.running, cancel)()
		return next(ctx, method, req)
	}
}
