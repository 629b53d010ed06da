package mcpserver

import (
	"context"
	stdjson "encoding/json"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/redact"
)

// Describe returns a tool as hosts see it.
func Describe(offered catalog.Offered) *mcp.Tool {
	risk := offered.Risk()
	described := &mcp.Tool{
		Name: offered.Name, Description: offered.Description(), InputSchema: encode(offered.InputSchema()),
		Annotations: &mcp.ToolAnnotations{
			ReadOnlyHint: risk == gate.Read, IdempotentHint: risk == gate.Read && !offered.Unsteady, OpenWorldHint: new(offered.OpenWorld),
		},
	}
	if risk != gate.Read {
		described.Annotations.DestructiveHint = new(risk == gate.Destructive)
	}
	if offered.Cards {
		described.Meta = cardsMeta()
	}
	if offered.Output != nil {
		described.OutputSchema = encode(offered.Output(offered.Operations))
	}
	return described
}

// encode makes a schema ready for the SDK, which would otherwise sort its properties.
func encode(schema *catalog.Schema) stdjson.RawMessage {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err) // Schemas are made from our own types.
	}
	return encoded
}

// relay is the one tool that the SDK knows. Given the real ones it would parse each
// schema three times, a third of start-up, and list them by name, though a host that
// caps the list keeps the first.
const relay = "relay"

type calledKey struct{}

func (s *Server) syncTools(offer []catalog.Offered) {
	listed := lists.Map(offer, Describe)
	if !reflect.DeepEqual(s.listed, listed) {
		// Adding it again is what tells hosts that the list has changed.
		s.AddTool(&mcp.Tool{Name: relay, InputSchema: stdjson.RawMessage(`{"type":"object"}`)}, s.call)
	}
	s.listed = listed
}

// relayTools shows the catalog's tools in the relay's place, and sends every call to it.
func (s *Server) relayTools(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		if call, ok := req.(*mcp.CallToolRequest); ok && call.Params != nil {
			ctx, call.Params.Name = context.WithValue(ctx, calledKey{}, redact.Cap(call.Params.Name, maxEchoed)), relay
		}
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			list.Tools = s.listed
		}
		return result, err
	}
}
