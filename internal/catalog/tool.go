// Package catalog holds what is offered to whom, and the way of every
// call from raw arguments to a redacted result. Every front door enters here.
package catalog

import (
	"context"
	"reflect"
	"time"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/catalog/ref"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/stack"
)

// Tool is one name in a host's list.
type Tool struct {
	Name, Doc string
	Group     gate.Group
	// Needs lists apps of which one must be enabled. None means always.
	Needs []string
	// Selector is the argument that picks an operation, such as "view". It is
	// blank for a tool with one operation.
	Selector   string
	Operations []*Operation
	// Dispatch, if set, takes the selector's place and keeps the operations out of the schema.
	Dispatch *Dispatch
	// Modes names the two modes of a change, if not as PlanFirst does.
	Modes *Modes
	// Resource, if set, offers the tool's result as an MCP resource too.
	Resource *Resource
	// Cards has hosts that can do so show the result's titles as poster cards.
	Cards bool
	// OpenWorld is set when the tool reaches beyond the user's own apps.
	OpenWorld bool
	// Unsteady is set on a read that can answer differently each time, or costs something.
	Unsteady bool
	// Output describes the result, given the operations on offer. It may be nil.
	Output func(offered []*Operation) *Schema
	// Fail words a failure that came before the operation could answer. It defaults to Failure.
	Fail func(*fault.Error) Result
}

// Modes is how a tool's mode argument works.
type Modes struct {
	Plan, Apply, Doc string
	// Required leaves the mode without a default, and NoPlans leaves out the plan argument.
	Required, NoPlans bool
}

// PlanFirst is the usual Modes.
var PlanFirst = Modes{Plan: "plan", Apply: "apply", Doc: "plan (default) previews; apply acts"}

// Dispatch picks one of many operations behind a few fixed arguments.
type Dispatch struct {
	Arguments []*Argument
	// Route is given the checked fixed arguments, and returns an operation's name and its own.
	Route func(c *Call, fixed map[string]any) (operation string, arguments map[string]any, err error)
}

// Resource is a URI template whose variables are the tool's arguments.
type Resource struct{ Name, Template, Doc string }

// Operation is one view or intent of a tool. Read and Change make one.
type Operation struct {
	Spec
	input   reflect.Type
	read    func(ctx context.Context, c *Call, input any) (Result, error)
	propose func(c *Call, input any) (*Proposal, error)
}

// Spec is what an operation says about itself.
type Spec struct {
	Name string
	// Doc is a few words, for where the name does not say enough.
	Doc string
	// Apps lists the apps that it works on. With Needs it is offered only while one of those is enabled.
	Apps, Needs []string
	Risk        gate.Risk
	AdminOnly   bool
	AlwaysAsks  bool
	// PlanReads offers planning to a caller that may only read.
	PlanReads bool
	// Data lists the types of the result's payload, whose paths are published.
	Data []reflect.Type
}

// Read makes an operation that changes nothing. In's fields are its arguments: see Argument.
func Read[In any](spec Spec, run func(context.Context, *Call, *In) (Result, error)) *Operation {
	spec.Risk = gate.Read
	return &Operation{Spec: spec, input: reflect.TypeFor[In](), read: func(ctx context.Context, c *Call, input any) (Result, error) {
		return run(ctx, c, input.(*In))
	}}
}

// Change makes an operation that goes through the gate. The catalog adds its mode and plan arguments.
func Change[In any](spec Spec, propose func(*Call, *In) (*Proposal, error)) *Operation {
	return &Operation{Spec: spec, input: reflect.TypeFor[In](), propose: func(c *Call, input any) (*Proposal, error) {
		return propose(c, input.(*In))
	}}
}

// Proposal is a change before any app has been asked.
type Proposal struct {
	Targets []config.Instance
	// Group, if set, goes with Risk in place of the tool's own, for a change that stands in for another tool's.
	Group gate.Group
	Risk  gate.Risk
	// Prepare reads fresh state and works out the steps.
	Prepare func(context.Context) (*gate.Change, error)
	// Retry, if set, replaces Prepare for the repeat of a call that was partly done.
	Retry func(ctx context.Context, earlier *gate.Outcome) (*gate.Change, error)
	// Present words the gate's answer: an outcome or a failure.
	Present func(*gate.Outcome, *fault.Error) Result
}

// Changes reports whether the operation goes through the gate.
func (op *Operation) Changes() bool { return op.propose != nil }

// Authority is the operation as the gate sees it.
func (t *Tool) Authority(op *Operation) gate.Operation {
	return gate.Operation{Tool: t.Name, Name: op.Name, Group: t.Group, Risk: op.Risk, AdminOnly: op.AdminOnly, AlwaysAsks: op.AlwaysAsks, PlanReads: op.PlanReads}
}

// Result is an answer before redaction. It is marshalled as the structured content.
type Result interface {
	Failed() bool
	// Text words the result, given its redacted tree, which it may alter.
	Text(tree *jsontree.Node) string
}

// Revealing is a result that shows a new policy token, the one text that is spared redaction.
type Revealing interface{ Reveals() string }

// Call is what an operation knows about the call that it serves.
type Call struct {
	Caller gate.Caller
	Stack  *stack.Stack
	// Facts reads the apps for this call.
	Facts     *facts.Reader
	Refs      *ref.Scope
	Tool      *Tool
	Operation *Operation
	// Arguments are the checked arguments, without selector, mode or plan.
	Arguments map[string]any
	// References lists every reference among them.
	References []string
	// Padded is set when several arguments came as "" or 0 for want of a value. Then a 0 or a false may be padding too.
	Padded bool
	Now    func() time.Time
	// Progress tells a waiting host what the call is doing.
	Progress func(message string)

	catalog                      *Catalog
	planning, recorded, repeated bool
	// status and failure are the gate's word on a change.
	status  gate.Status
	failure *fault.Error
}

// Offer lists what this caller is offered.
func (c *Call) Offer() []Offered { return c.catalog.Offer(c.Caller) }
