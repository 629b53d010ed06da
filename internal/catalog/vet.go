package catalog

import (
	"context"
	"slices"

	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/gate"
)

// Vetted is what a call would do, as far as its arguments say.
type Vetted struct {
	// Operation has a blank Tool until the arguments have picked one.
	Operation gate.Operation
	// Changes is set for an operation that goes through the gate, and Applies if the call would do more than plan it.
	Changes, Applies bool
	// Plan is the plan that the call would apply, in which case nothing else is known.
	Plan       string
	References []string
	Targets    []config.Instance
}

// Vet puts a call through the checks of Call, and neither runs nor logs it.
// With an error it still returns what it had found out.
func (c *Catalog) Vet(caller gate.Caller, name string, arguments []byte) (v Vetted, err error) {
	now := c.contents()
	at := slices.IndexFunc(now.tools, func(t *Tool) bool { return t.Name == name })
	if at < 0 {
		return v, ErrNotOffered
	}
	offered, ok := now.offered(caller, now.tools[at])
	if !ok {
		return v, ErrNotOffered
	}
	given, err := decode(arguments)
	if err != nil {
		return v, err
	}
	control, err := offered.takeControls(given)
	if v.Plan = control.plan; v.Plan != "" {
		return v, err
	}
	call := &Call{Caller: caller, Stack: now.stack, Refs: c.refs.For(caller.Key()), Tool: offered.Tool, Now: c.now, Progress: func(string) {}, catalog: c}
	call.Facts = facts.New(context.Background(), now.stack, facts.Options{Now: c.now, SeerrUser: caller.SeerrUser})
	if err == nil && offered.Dispatch != nil {
		control.operation, given, err = call.route(offered, given)
	}
	if err != nil {
		return v, err
	}
	input, err := call.bind(offered, control.operation, given)
	if op := call.Operation; op != nil {
		v = Vetted{Operation: offered.Authority(op), Changes: op.Changes(), Applies: op.Changes() && control.apply, References: call.References}
	}
	if err != nil || !v.Changes {
		return v, err
	}
	proposal, err := call.Operation.propose(call, input)
	if err == nil {
		v.Targets = proposal.Targets
	}
	return v, err
}

// route has a Dispatch pick the operation and its arguments.
func (c *Call) route(offered Offered, given map[string]any) (operation string, arguments map[string]any, err error) {
	check := &checker{subject: offered.Name, changes: offered.Changes()}
	given, err = check.object("", given, offered.Dispatch.Arguments, nil)
	if err != nil {
		return "", nil, err
	}
	return offered.Dispatch.Route(c, given)
}
