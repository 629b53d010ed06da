package mcpserver

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/redact"
)

// lastHandshakeVersion is the newest protocol that begins with initialize.
const lastHandshakeVersion = "2025-11-25"

// settleHandshake keeps of a handshake only what bosun reads, because its session holds on to it. It also
// lowers the version: the SDK answers a newer one with the older, and then speaks the newer all the same.
func settleHandshake(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if params, ok := req.GetParams().(*mcp.InitializeParams); ok && params != nil {
			kept := mcp.InitializeParams{
				ProtocolVersion: min(redact.Cap(params.ProtocolVersion, maxEchoed), lastHandshakeVersion),
				ClientInfo:      &mcp.Implementation{}, Capabilities: &mcp.ClientCapabilities{},
			}
			if params.Capabilities != nil {
				kept.Capabilities.Elicitation = params.Capabilities.Elicitation
			}
			*params = kept
		}
		return next(ctx, method, req)
	}
}
