// Package household is the household group: what to watch, and what one viewer may change about their own watching.
// A caller that is bound to a viewer is offered it, so nothing here may show such a caller anyone else's viewing or requests.
package household

import (
	"bosun/internal/catalog"
	"bosun/internal/gate"
)

// Tools lists the group.
func Tools() []*catalog.Tool {
	tools := []*catalog.Tool{
		discoverTool(),
		changeTool(),
	}
	for _, t := range tools {
		t.Group = gate.Household
	}
	return tools
}
