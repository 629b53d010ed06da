package mcpserver

import (
	"context"
	stdjson "encoding/json"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/gate"
)

const (
	formKey = "confirm"
	// formSchema has no default, so that a host which accepts by itself, with no content, says no.
	formSchema = `{"type":"object","properties":{"confirmed":{"type":"boolean","title":"Approve","description":"Allow exactly this change"}},"required":["confirmed"]}`
)

// form asks a person. A new host repeats the call with the answer; for an old
// one the SDK sends elicitation/create and repeats the call itself.
func form(ask *gate.Ask) *mcp.CallToolResult {
	return &mcp.CallToolResult{RequestState: ask.ID, InputRequests: mcp.InputRequestMap{formKey: &mcp.ElicitParams{
		Meta: mcp.Meta{"codex_approval_kind": "mcp_tool_call"}, Mode: "form", Message: ask.Text, RequestedSchema: stdjson.RawMessage(formSchema),
	}}}
}

// approver is how this call reaches a person. An answer without the state of a question is no answer.
func (s *Server) approver(req *mcp.CallToolRequest) gate.Approver {
	prompts := s.options.Core.Prompts
	switch {
	case s.options.Caller.Approvals == gate.ByQueue:
		return s.options.Core.Queue
	case req.Params.RequestState != "":
		return prompts.Answered(s.options.Caller, gate.Answer{
			ID: req.Params.RequestState, Yes: isYes(req.Params.InputResponses[formKey]),
			// For an old host the SDK runs one round of questions and no more.
			CanAskAgain: req.ProtocolVersion() > lastHandshakeVersion && showsForms(req.ClientCapabilities()),
		})
	case showsForms(req.ClientCapabilities()):
		return prompts.First()
	}
	return gate.CannotAsk{}
}

func isYes(response mcp.InputResponse) bool {
	answer, _ := response.(*mcp.ElicitResult)
	return answer != nil && answer.Action == "accept" && answer.Content["confirmed"] == true
}

// showsForms reads elicitation with no mode as forms, which is all that there was before modes.
func showsForms(client *mcp.ClientCapabilities) bool {
	return client != nil && client.Elicitation != nil && (client.Elicitation.Form != nil || client.Elicitation.URL == nil)
}

// rounds is what the two rounds of an old host's call share, since to that host they are one request.
type rounds struct {
	// open is the question that the latest round left unanswered.
	open *gate.Ask
	// reports counts progress notifications, whose values must rise.
	reports int
}

type roundsKey struct{}

func roundsOf(ctx context.Context) *rounds { return ctx.Value(roundsKey{}).(*rounds) }

// declineUnanswered covers an old host whose form fails, is cancelled or comes back
// malformed. The SDK would skip the second round and send a bare protocol error.
func declineUnanswered(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		call, ok := req.(*mcp.CallToolRequest)
		if !ok {
			return next(ctx, method, req)
		}
		shared := &rounds{}
		ctx = context.WithValue(ctx, roundsKey{}, shared)
		result, err := next(ctx, method, req)
		if err == nil || shared.open == nil {
			return result, err
		}
		// The second round closes the question and records the refusal, even if the caller has gone.
		call.Params.RequestState, call.Params.InputResponses = shared.open.ID, nil
		return next(context.WithoutCancel(ctx), method, call)
	}
}
