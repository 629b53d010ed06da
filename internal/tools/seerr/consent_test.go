package seerr_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/gate"
	"bosun/internal/server/mcpserver"
	"bosun/internal/testkit/bosuntest"
)

const oldEra, newEra = "2025-11-25", "2026-07-28"

var yes = &mcp.ElicitResult{Action: "accept", Content: map[string]any{"confirmed": true}}

// connect returns a real MCP client. With a nil person it cannot ask, and by hand it answers no question by itself.
func connect(b *bosuntest.Bosun, era string, person func() (*mcp.ElicitResult, error), byHand bool) *mcp.ClientSession {
	options := &mcp.ClientOptions{MultiRoundTrip: &mcp.MultiRoundTripOptions{Disabled: byHand}}
	if person != nil {
		options.ElicitationHandler = func(_ context.Context, r *mcp.ElicitRequest) (*mcp.ElicitResult, error) {
			bosuntest.Screen(b.T, "the question", r.Params.Message)
			return person()
		}
	}
	server := mcpserver.New(mcpserver.Options{Core: b.Core, Caller: b.Caller})
	near, far := mcp.NewInMemoryTransports()
	_, serveErr := server.Connect(b.T.Context(), far, nil)
	session, err := mcp.NewClient(&mcp.Implementation{Name: "test"}, options).Connect(b.T.Context(), near, &mcp.ClientSessionOptions{ProtocolVersion: era})
	if err = errors.Join(serveErr, err); err != nil {
		b.T.Fatal(err)
	}
	b.T.Cleanup(func() { _ = session.Close(); server.Close() })
	return session
}

func says(answer *mcp.ElicitResult) func() (*mcp.ElicitResult, error) {
	return func() (*mcp.ElicitResult, error) { return answer, nil }
}

func send(t *testing.T, session *mcp.ClientSession, ask args, state string, answer *mcp.ElicitResult) (*mcp.CallToolResult, bosuntest.Value) {
	t.Helper()
	params := &mcp.CallToolParams{Name: requestMedia, Arguments: filing(ask), RequestState: state}
	if answer != nil {
		params.InputResponses = mcp.InputResponseMap{"confirm": answer}
	}
	result, err := session.CallTool(t.Context(), params)
	if err != nil {
		t.Fatal(err)
	}
	return result, bosuntest.Value{Raw: result.StructuredContent}
}

func TestOnlyAConfirmedAcceptPosts(t *testing.T) {
	for _, era := range []string{oldEra, newEra} {
		b := start(t)
		b.Caller.Profile = gate.Unrestricted
		for _, answer := range []*mcp.ElicitResult{
			{Action: "decline"}, {Action: "cancel"}, {Action: "decline", Content: yes.Content}, {Action: "accept"},
			{Action: "accept", Content: map[string]any{"confirmed": false}},
		} {
			_, got := send(t, connect(b, era, says(answer), false), movie(sherlockJr), "", nil)
			want(t, got, "error.reason", "request_cancelled")
		}
		// An answer that comes with the first call, or with a made-up state, is no answer.
		_, got := send(t, connect(b, era, nil, false), movie(sherlockJr), "", yes)
		want(t, got, "error.reason", "client_capability_missing")
		for _, state := range []string{"", "made-up"} {
			_, got = send(t, connect(b, era, says(&mcp.ElicitResult{Action: "decline"}), false), movie(sherlockJr), state, yes)
			want(t, got, "error.reason", "request_cancelled")
		}
		wantPosts(b, 0)
		_, got = send(t, connect(b, era, says(yes), false), movie(sherlockJr), "", nil)
		want(t, got, "created.requestId", 9)
		wantPosts(b, 1)
	}
}

func TestOldHostsFailedOrLateAnswerPostsNothing(t *testing.T) {
	b := start(t)
	for _, person := range []func() (*mcp.ElicitResult, error){
		func() (*mcp.ElicitResult, error) { return nil, errors.New("nobody is there") },
		func() (*mcp.ElicitResult, error) { b.Clock.Advance(11 * time.Minute); return yes, nil },
	} {
		_, got := send(t, connect(b, oldEra, person, false), movie(sherlockJr), "", nil)
		want(t, got, "error.reason", "request_cancelled")
	}
	wantPosts(b, 0)
}

func TestBadConsentAsksAgain(t *testing.T) {
	b := start(t)
	session, season := connect(b, newEra, says(yes), true), show(cartographers, []int{1})
	asks := func(session *mcp.ClientSession, ask args, state string) string {
		t.Helper()
		result, got := send(t, session, ask, state, yes)
		if result.InputRequests["confirm"] == nil || result.RequestState == state {
			t.Fatalf("%v was not asked about again: %s", ask, got)
		}
		return result.RequestState
	}
	for _, altered := range []args{show(cartographers, "all"), show(910103, []int{1}), with(season, args{"profileId": 5}), movie(sherlockJr)} {
		state := asks(session, season, "")
		asks(session, altered, state)
		asks(session, season, state) // Misusing it used it up.
	}
	other := b.Caller
	other.Name = "another"
	asks(connect(b.As(other), newEra, says(yes), true), season, asks(session, season, ""))
	expired := asks(session, season, "")
	b.Clock.Advance(gate.QuestionLifetime)
	state := asks(session, season, expired)
	wantPosts(b, 0)

	_, got := send(t, session, season, state, yes)
	want(t, got, "created.seasons", "[1]")
	asks(session, season, state)
	wantPosts(b, 1)
}

func TestResourceIsTheStatusOfARequest(t *testing.T) {
	for _, era := range []string{oldEra, newEra} {
		b := start(t)
		session := connect(b, era, nil, false)
		if list, err := session.ListTools(t.Context(), nil); err != nil || len(list.Tools) != 6 {
			t.Fatalf("tools: %v, %v", list, err)
		}
		read, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "seerr://request/7"})
		var got bosuntest.Value
		if err != nil || json.Unmarshal([]byte(read.Contents[0].Text), &got.Raw) != nil {
			t.Fatal(err)
		}
		if status := b.Call("seerr_request_status", args{"requestId": 7}); got.String() != status.String() {
			t.Errorf("the resource is %s, and the tool gives %s", got, status.Value)
		}
		for id, word := range map[string]string{"99": "request_not_found", "7.0": "digits", "1e0": "digits", "1,2": "digits"} {
			_, err := session.ReadResource(t.Context(), &mcp.ReadResourceParams{URI: "seerr://request/" + id})
			failure, ok := errors.AsType[*jsonrpc.Error](err)
			if !ok {
				t.Fatalf("%s: %v", id, err)
			}
			wantText(t, failure.Message, word)
		}
	}
}
