package mcpserver

import (
	"context"
	stdjson "encoding/json"
	"errors"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/fault"
)

// call serves every tool. Arguments go to the catalog unchecked: it coerces them and words the errors.
func (s *Server) call(ctx context.Context, req *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
	name := ctx.Value(calledKey{}).(string)
	report, stop := s.startProgress(ctx, req)
	defer stop()
	reply, err := s.options.Core.Catalog.Call(ctx, catalog.Request{
		Caller: s.options.Caller, Tool: name, Arguments: req.Params.Arguments, Approver: s.approver(req), Progress: report,
	})
	roundsOf(ctx).open = reply.Ask
	if err != nil {
		return nil, protocolError(name, err)
	}
	if reply.Ask != nil {
		return form(reply.Ask), nil
	}
	return &mcp.CallToolResult{
		Content: []mcp.Content{&mcp.TextContent{Text: reply.Text}}, StructuredContent: stdjson.RawMessage(reply.Structured), IsError: reply.Failed,
		Meta: s.resultMeta(name),
	}, nil
}

// protocolError words a failure that left no result to carry it.
func protocolError(name string, err error) error {
	if errors.Is(err, catalog.ErrNotOffered) {
		return &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: fmt.Sprintf("unknown tool %q", name)}
	}
	return &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: fault.From(err).Error()}
}
