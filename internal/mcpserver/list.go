package mcpserver

import (
	"context"
	stdjson "encoding/json"
	"reflect"
	"slices"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/mcp"

	"bosun/internal/gate"
	"bosun/internal/tool"
)

// Describe returns a tool as hosts see it.
func Describe(offered tool.Offered) *mcp.Tool {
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
	if offered.Output != nil {
		described.OutputSchema = encode(offered.Output(offered.Operations))
	}
	return described
}

// encode makes a schema ready for the SDK, which would otherwise sort its properties.
func encode(schema *tool.Schema) stdjson.RawMessage {
	encoded, err := json.Marshal(schema)
	if err != nil {
		panic(err) // Schemas are made from our own types.
	}
	return encoded
}

func (s *Server) syncTools(offer []tool.Offered) {
	var listed []*mcp.Tool
	for _, offered := range offer {
		described := Describe(offered)
		listed = append(listed, described)
		if at := indexOf(s.listed, described.Name); at < 0 || !reflect.DeepEqual(s.listed[at], described) {
			s.AddTool(described, s.call)
		}
	}
	for _, old := range s.listed {
		if indexOf(listed, old.Name) < 0 {
			s.RemoveTools(old.Name)
		}
	}
	s.listed = listed
}

func indexOf(tools []*mcp.Tool, name string) int {
	return slices.IndexFunc(tools, func(t *mcp.Tool) bool { return t.Name == name })
}

// keepCatalogOrder undoes the SDK's sorting by name: a host that caps the list keeps the first tools.
func (s *Server) keepCatalogOrder(next mcp.MethodHandler) mcp.MethodHandler {
	return func(ctx context.Context, method string, req mcp.Request) (mcp.Result, error) {
		result, err := next(ctx, method, req)
		if list, ok := result.(*mcp.ListToolsResult); ok && list != nil {
			s.mu.Lock()
			defer s.mu.Unlock()
			slices.SortStableFunc(list.Tools, func(a, b *mcp.Tool) int { return indexOf(s.listed, a.Name) - indexOf(s.listed, b.Name) })
		}
		return result, err
	}
}
