package catalog

import (
	"context"
	"slices"
	"strings"
	"time"

	"bosun/internal/gate"
)

// Journal is told of each call that the gate did not record as a change.
type Journal interface {
	Called(ctx context.Context, call Entry)
}

// Entry is a call that has ended.
type Entry struct {
	Caller    gate.Caller
	Operation gate.Operation
	// Input holds only arguments that passed their checks, since a stray one may be a credential.
	Input          string
	Denied, Failed bool
	Outcome        string
	Took           time.Duration
}

func (c *Catalog) note(ctx context.Context, entry Entry) {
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
	c.note(ctx, Entry{Caller: caller, Operation: operation, Denied: true, Outcome: "This caller is offered no such tool."})
}

func (c *Call) entry(reply Reply, took time.Duration) Entry {
	entry := Entry{
		Caller: c.Caller, Operation: gate.Operation{Tool: c.Tool.Name, Group: c.Tool.Group, Risk: gate.Read},
		Failed: reply.Failed, Outcome: gist(reply), Took: took,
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
			entry.Outcome = "Planned only."
		}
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
