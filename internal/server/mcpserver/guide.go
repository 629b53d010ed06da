package mcpserver

import (
	"context"
	"slices"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/redact"
	"bosun/internal/tools/guide"
)

// instruct gives a host the instructions for what is offered when it connects. The SDK's own are fixed for a server's life.
func (s *Server) instruct(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if err != nil {
			return result, err
		}

		switch greeting := result.(type) {
		case *mcp.InitializeResult:
			greeting.Instructions = guide.Instructions(s.offer())
		case *mcp.DiscoverResult:
			greeting.Instructions = guide.Instructions(s.offer())
		}
		return result, nil
	}
}

// syncPrompts offers a prompt for as long as its tool is offered.
func (s *Server) syncPrompts(offer []catalog.Offered) {
	var names []string
	for _, prompt := range guide.Prompts(s.options.Caller, offer) {
		names = append(names, prompt.Name)
		if !slices.Contains(s.prompts, prompt.Name) {
			s.AddPrompt(describePrompt(prompt), s.getPrompt)
		}
	}

	s.RemovePrompts(lists.Where(s.prompts, func(name string) bool { return !slices.Contains(names, name) })...)
	s.prompts = names
}

func describePrompt(prompt guide.Prompt) *mcp.Prompt {
	described := &mcp.Prompt{Name: prompt.Name, Title: prompt.Title, Description: prompt.Doc}
	for _, a := range prompt.Arguments {
		described.Arguments = append(described.Arguments, &mcp.PromptArgument{Name: a.Name, Description: a.Doc, Required: a.Required})
	}
	return described
}

// getPrompt words a prompt for the tools as they are now.
func (s *Server) getPrompt(_ context.Context, req *mcp.GetPromptRequest) (*mcp.GetPromptResult, error) {
	prompt, offered := lists.Find(guide.Prompts(s.options.Caller, s.offer()), func(p guide.Prompt) bool { return p.Name == req.Params.Name })
	if !offered {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: "That prompt is no longer offered. List the prompts again."}
	}

	redactor := s.options.Core.Catalog.Redactor()
	text, err := prompt.Text(req.Params.Arguments, redactor)
	if err != nil {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: redactor.Line(err.Error())}
	}

	message := &mcp.PromptMessage{Role: "user", Content: &mcp.TextContent{Text: text}}
	return &mcp.GetPromptResult{Description: prompt.Doc, Messages: []*mcp.PromptMessage{message}}, nil
}

// limitPromptNames runs before the SDK, which echoes a name that it does not know.
func limitPromptNames(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if params, ok := req.GetParams().(*mcp.GetPromptParams); ok && params != nil {
			params.Name = redact.Cap(params.Name, maxEchoed)
		}
		return next(ctx, method, req)
	}
}
