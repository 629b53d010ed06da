package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"bosun/internal/gate"
)

func (c *Catalog) note(ctx context.Context, entry gate.Call) {
	if c.Journal != nil {
		c.Journal.Called(ctx, entry)
	}
}

// noteUnoffered logs the refusal of a tool that does not exist for the caller.
func (c *Catalog) noteUnoffered(ctx context.Context, caller gate.Caller, name string) {
	operation := gate.Operation{Tool: name, Risk: gate.Read}
	for _, t := range c.Tools() {
		if t.Name == name {
			operation.Group, operation.Risk = t.Group, Offered{Tool: t, Operations: t.Operations}.Risk()
		}
	}
	c.note(ctx, gate.Call{Caller: caller, Operation: operation, Status: gate.StatusDenied, Outcome: "This caller is offered no such tool."})
}

func (c *Call) entry(reply Reply, took time.Duration) gate.Call {
	entry := gate.Call{
		Caller: c.Caller, Operation: gate.Operation{Tool: c.Tool.Name, Group: c.Tool.Group, Risk: gate.Read},
		Status: reply.Status, Outcome: gist(reply), Took: took,
	}
	if c.Operation != nil {
		entry.Operation = c.Tool.Authority(c.Operation)
	}
	if c.Arguments != nil {
		entry.Input = Canonical(c.Arguments)
	}
	if c.planning {
		entry.Operation.Risk = gate.Read
		if !reply.Failed {
			entry.Status = gate.StatusPlanned
			entry.Outcome = "Planned only."
		}
	}
	if c.repeated {
		entry.Outcome = "A repeat, answered by its receipt. Nothing was sent."
	}
	return entry
}

// gist is a failure's first error, or else the first line that says more than the status.
func gist(reply Reply) string {
	lines := strings.Split(reply.Text, "\n")
	at := slices.IndexFunc(lines, func(line string) bool {
		if reply.Failed {
			return strings.Contains(line, "error ")
		}
		return !strings.HasPrefix(line, "status: ")
	})
	return strings.TrimLeft(lines[max(at, 0)], "# ")
}
