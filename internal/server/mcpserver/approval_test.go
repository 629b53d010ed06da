package mcpserver_test

import (
	"context"
	"errors"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/gate"
	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
)

var yes = &mcp.ElicitResult{Action: "accept", Content: args{"confirmed": true}}

func answering(answer func(*mcp.ElicitParams) (*mcp.ElicitResult, error)) *mcp.ClientOptions {
	return &mcp.ClientOptions{ElicitationHandler: func(_ context.Context, req *mcp.ElicitRequest) (*mcp.ElicitResult, error) { return answer(req.Params) }}
}

// byHand leaves the second round to the test.
func byHand() *mcp.ClientOptions {
	options := answering(nil)
	options.MultiRoundTrip = &mcp.MultiRoundTripOptions{Disabled: true}
	return options
}

func withAnswer(call *mcp.CallToolParams, state string, answer mcp.InputResponse) *mcp.CallToolParams {
	return &mcp.CallToolParams{Name: call.Name, Arguments: call.Arguments, RequestState: state, InputResponses: mcp.InputResponseMap{"confirm": answer}}
}

func wantRefusal(t *testing.T, result *mcp.CallToolResult, code string) {
	t.Helper()
	if !result.IsError || !strings.Contains(text(result), code) || !strings.Contains(decoded(t, result.StructuredContent).String(), code) {
		t.Errorf("want %s in both forms, got %s", code, decoded(t, result))
	}
}

func TestYesAppliesOnceAndOnlyAfterTheQuestion(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		forms := make(chan *mcp.ElicitParams, 4)
		h := connect(b, era, answering(func(form *mcp.ElicitParams) (*mcp.ElicitResult, error) {
			wantWrites(b, 0)
			forms <- form
			return yes, nil
		}))
		if result := h.send(deletion(b, "Nosferatu")); result.IsError || len(forms) != 1 {
			t.Fatalf("asked %d times: %s", len(forms), text(result))
		}
		wantWrites(b, 1)
		form := decoded(t, <-forms)
		for path, want := range map[string]string{
			"_meta.codex_approval_kind": "mcp_tool_call", "requestedSchema.required": `["confirmed"]`,
			"requestedSchema.properties.confirmed.type": "boolean", "requestedSchema.properties.confirmed.default": "",
		} {
			if got := form.Str(path); got != want {
				t.Errorf("%s is %q, want %q", path, got, want)
			}
		}
		if !strings.Contains(form.Str("message"), "Nosferatu") {
			t.Errorf("the question is %q", form.Str("message"))
		}
	})
}

var notYes = map[string]*mcp.ElicitResult{
	"decline":           {Action: "decline"},
	"cancel":            {Action: "cancel"},
	"decline with true": {Action: "decline", Content: args{"confirmed": true}},
	"accept false":      {Action: "accept", Content: args{"confirmed": false}},
	"accept nothing":    {Action: "accept"},
	"accept other":      {Action: "accept", Content: args{"confirm": true}},
	"accept text":       {Action: "accept", Content: args{"confirmed": "true"}},
	"accept a list":     {Action: "accept", Content: args{"confirmed": []bool{true}}},
}

func TestOldHostsOtherAnswersAreDeclinedResults(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	for name, answer := range notYes {
		t.Run(name, func(t *testing.T) {
			h := connect(b, oldEra, answering(func(*mcp.ElicitParams) (*mcp.ElicitResult, error) { return answer, nil }))
			wantRefusal(t, h.send(deletion(b, "Nosferatu")), "approval_declined")
		})
	}
	h := connect(b, oldEra, answering(func(*mcp.ElicitParams) (*mcp.ElicitResult, error) { return nil, errors.New("no window") }))
	wantRefusal(t, h.send(deletion(b, "Nosferatu")), "approval_declined")
	wantWrites(b, 0)
}

// wantQuestion is what a new host gets for a yes to no open question.
func wantQuestion(t *testing.T, result *mcp.CallToolResult) {
	t.Helper()
	if result.InputRequests["confirm"] == nil {
		t.Errorf("the person was not asked again: %s", text(result))
	}
}

func TestNewHostsOtherAnswersCloseTheQuestion(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	h, call := connect(b, newEra, byHand()), deletion(b, "Nosferatu")
	for name, answer := range notYes {
		t.Run(name, func(t *testing.T) {
			state := h.send(call).RequestState
			wantRefusal(t, h.send(withAnswer(call, state, answer)), "approval_declined")
			wantQuestion(t, h.send(withAnswer(call, state, yes)))
		})
	}
	wantWrites(b, 0)
}

func TestYesCountsOnlyForItsOwnQuestion(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	h, call := connect(b, newEra, byHand()), deletion(b, "Nosferatu")
	if result := h.send(withAnswer(call, "", yes)); result.InputRequests["confirm"] == nil {
		t.Errorf("a yes sent with the first call was not met with a question: %s", text(result))
	}
	wantQuestion(t, h.send(withAnswer(call, "made-up", yes)))
	wantRefusal(t, h.send(withAnswer(deletion(b, "Metropolis"), h.send(call).RequestState, yes)), "stale_plan")

	other := b.As(gate.Caller{Name: "guest", Profile: gate.Manage})
	wantQuestion(t, connect(other, newEra, byHand()).send(withAnswer(deletion(other, "Nosferatu"), h.send(call).RequestState, yes)))
	wantWrites(b, 0)

	h.send(withAnswer(call, h.send(call).RequestState, yes))
	wantWrites(b, 1)
}

func TestHostWithoutFormsIsToldTheWaysForward(t *testing.T) {
	inBothEras(t, func(t *testing.T, era string) {
		b := bosuntest.Start(t, bosuntest.Options{})
		linksOnly := &mcp.ClientOptions{Capabilities: &mcp.ClientCapabilities{Elicitation: &mcp.ElicitationCapabilities{URL: &mcp.URLElicitationCapabilities{}}}}
		for _, options := range []*mcp.ClientOptions{nil, linksOnly} {
			result := connect(b, era, options).send(withAnswer(deletion(b, "Nosferatu"), "", yes))
			if wantRefusal(t, result, "approval_unavailable"); !strings.Contains(text(result), "bosun call") {
				t.Errorf("no way forward in %q", text(result))
			}
		}
		wantWrites(b, 0)
	})
}

func TestQueueTakesThePlaceOfForms(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{})
	b.Caller.Approvals = gate.ByQueue
	server := newServer(b, mcpserver.Options{})
	h := connectTo(t, server, newEra, answering(func(*mcp.ElicitParams) (*mcp.ElicitResult, error) { return yes, nil }))
	wantRefusal(t, h.send(deletion(b, "Nosferatu")), "approval_pending")
	wantWrites(b, 0)
}
