package mcpserver

import (
	"bytes"
	"context"
	"fmt"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/redact"
)

// Limits that hold on every transport.
const (
	// MaxDepth and MaxValues bound a message's shape, since the SDK makes a map of each {} in it.
	MaxDepth  = 64
	MaxValues = 10_000
	// MaxInFlight is how many requests one caller may have unanswered.
	MaxInFlight = 64
	// ordinarySize is more than any host's usual message. Larger ones are let in only a few at a time.
	ordinarySize = 32 << 10
	// maxEchoed bounds a name that comes back in an error or stays with a session.
	maxEchoed = 200
)

// codeRefused is JSON-RPC's code for a server's own errors.
const codeRefused = -32000

var tooManyInFlight = fmt.Sprintf("This caller is at bosun's limit of %d requests in flight. Wait for an answer or cancel a call, then send this one again.", MaxInFlight)

func tooLarge(limit int) string {
	return fmt.Sprintf("The message is over %d MiB. Send a smaller one.", limit>>20)
}

// lenient leaves faults inside the arguments for the catalog to word.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

// misshapen says which limit a message's shape passes, or returns "". It stops at what is not JSON.
func misshapen(text []byte) string {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	for values := 0; ; {
		container, position := decoder.StackIndex(decoder.StackDepth())
		token, err := decoder.ReadToken()
		if err != nil {
			return ""
		}
		if isName := container == '{' && position%2 == 0; !isName && token.Kind() != ']' {
			values++
		}
		if decoder.StackDepth() > MaxDepth {
			return fmt.Sprintf("The message is nested deeper than bosun's limit of %d levels. Send a flatter one.", MaxDepth)
		}
		if values > MaxValues {
			return fmt.Sprintf("The message holds more than bosun's limit of %d values. Split it over several calls.", MaxValues)
		}
	}
}

// idIn finds the id of a request that is refused unread, so that its host does not wait for ever.
// It returns nil if text is cut or broken before both id and method: an answer's id is one of ours.
func idIn(text []byte) (id any) {
	decoder := jsontext.NewDecoder(bytes.NewBuffer(text), lenient)
	if open, err := decoder.ReadToken(); err != nil || open.Kind() != '{' {
		return nil
	}
	for isRequest := false; id == nil || !isRequest; {
		var name string
		if json.UnmarshalDecode(decoder, &name) != nil {
			return nil
		}
		var err error
		if kind := decoder.PeekKind(); name == "id" && (kind == '"' || kind == '0') {
			err = json.UnmarshalDecode(decoder, &id)
		} else {
			isRequest, err = isRequest || name == "method", decoder.SkipValue()
		}
		if err != nil || decoder.PeekKind() == 0 && name == "id" { // A number may have been cut.
			return nil
		}
	}
	made, _ := jsonrpc.MakeID(id) // It is text or a number.
	return made.Raw()
}

// places admits a fixed number at a time, and turns the rest away.
type places chan struct{}

func (p places) take() bool {
	select {
	case p <- struct{}{}:
		return true
	default:
		return false
	}
}

func (p places) leave() { <-p }

// limitInFlight is for HTTP, where a session's call goes on after its client has hung up.
// Subscriptions are counted apart, since every connected client holds one.
func limitInFlight(next mcp.MethodHandler) mcp.MethodHandler {
	calls, subscriptions := make(places, MaxInFlight), make(places, MaxSessions)
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		room, refusal := calls, tooManyInFlight
		switch method {
		case "tools/call", "resources/read":
		case "subscriptions/listen":
			room, refusal = subscriptions, fmt.Sprintf("This connection is at bosun's limit of %d subscriptions. Close one, or give this client a connection of its own.", MaxSessions)
		default:
			return next(ctx, method, req)
		}
		if !room.take() {
			return nil, &jsonrpc.Error{Code: codeRefused, Message: refusal}
		}
		defer room.leave()
		return next(ctx, method, req)
	}
}

// trimHandshake keeps of a handshake only what bosun reads, because its session holds on to it.
func trimHandshake(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if params, ok := req.GetParams().(*mcp.InitializeParams); ok && params != nil {
			kept := mcp.InitializeParams{ProtocolVersion: redact.Cap(params.ProtocolVersion, maxEchoed), ClientInfo: &mcp.Implementation{}, Capabilities: &mcp.ClientCapabilities{}}
			if params.Capabilities != nil {
				kept.Capabilities.Elicitation = params.Capabilities.Elicitation
			}
			*params = kept
		}
		return next(ctx, method, req)
	}
}
