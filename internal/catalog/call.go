package catalog

import (
	"bytes"
	"context"
	"errors"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

// ErrNotOffered is returned for a tool that does not exist for the caller.
var ErrNotOffered = errors.New("no such tool")

// Request is one call from a front door.
type Request struct {
	Caller gate.Caller
	Tool   string
	// Arguments is a JSON object, or empty.
	Arguments []byte
	// Approver and Progress may be nil.
	Approver gate.Approver
	Progress func(message string)
	// Unlogged keeps a read that worked out of the journal, which the dashboard's own page views would fill.
	Unlogged bool
}

// Reply is a redacted result, complete in both forms, or else a question to put to a person.
type Reply struct {
	Structured []byte
	Text       string
	// Failed is what a host is told: nothing that was asked for is known to be so.
	Failed bool
	Status gate.Status
	// Failure is set when the call as a whole failed, before any step.
	Failure *fault.Error
	Ask     *gate.Ask
}

// Call runs a tool. Every failure of an offered tool is a Reply.
func (c *Catalog) Call(ctx context.Context, r Request) (Reply, error) {
	now := c.contents()
	began := c.now()
	offered, ok := Offered{Tool: &Tool{}}, false
	if at := slices.IndexFunc(now.tools, func(t *Tool) bool { return t.Name == r.Tool }); at >= 0 {
		offered, ok = now.offered(r.Caller, now.tools[at])
	}
	if !ok {
		c.noteUnoffered(ctx, r.Caller, r.Tool)
		return Reply{}, ErrNotOffered
	}
	redactor := now.stack.Redactor
	call := c.newCall(ctx, now.stack, r.Caller)
	call.Tool = offered.Tool
	call.Progress = func(message string) {
		if r.Progress != nil {
			r.Progress(redactor.Line(message))
		}
	}
	defer func() { call.Facts.Release() }()

	var reply Reply
	err := fault.Guard(func() error {
		if err := call.bindViewer(ctx); err != nil {
			return err
		}

		result, err := c.run(ctx, offered, call, r)
		if err != nil {
			return err
		}
		reply, err = call.reply(result)
		return err
	})
	if ask, asks := errors.AsType[*gate.Ask](err); asks {
		return Reply{Status: gate.StatusWaiting, Ask: &gate.Ask{ID: ask.ID, Text: redactor.Lines(ask.Text)}}, nil
	}
	if err != nil {
		call.failure = fault.From(err)
		reply, err = call.reply(offered.fail(call.failure))
	}

	readWorked := !reply.Failed && call.Operation != nil && !call.Operation.Changes()
	if !call.recorded && (!r.Unlogged || !readWorked) {
		c.note(ctx, call.entry(reply, c.now().Sub(began)))
	}
	return reply, err
}

// newCall returns a call whose Facts must be released.
func (c *Catalog) newCall(ctx context.Context, apps *stack.Stack, caller gate.Caller) *Call {
	call := &Call{Caller: caller, Stack: apps, Refs: c.refs.For(caller.Key()), Now: c.now, catalog: c}
	call.Facts = facts.New(ctx, apps, facts.Options{Now: c.now, SeerrUser: caller.SeerrUser, Sleep: c.gate.Sleep, Deletions: c.Deletions})
	return call
}

func (t *Tool) fail(failure *fault.Error) Result {
	if t.Fail == nil {
		return Failure(failure)
	}
	return t.Fail(failure)
}

// render is the way out of every result.
func render(result Result, redactor *redact.Redactor) (Reply, error) {
	tree, err := jsontree.From(content(result))
	if err != nil {
		return Reply{}, err
	}
	revealed := ""
	if revealing, ok := content(result).(Revealing); ok {
		revealed = revealing.Reveals()
	}
	tree.MapText(func(text string) string {
		if text == revealed {
			return text
		}
		return redactor.Line(text)
	})
	structured, err := json.Marshal(tree)
	return Reply{Structured: structured, Text: result.Text(tree), Failed: result.Failed()}, err
}

func (c *Catalog) run(ctx context.Context, offered Offered, call *Call, r Request) (Result, error) {
	given, err := decode(r.Arguments)
	if err != nil {
		return nil, err
	}
	control, err := offered.takeControls(given)
	if err != nil {
		return nil, err
	}
	var planned *gate.Planned
	if control.plan != "" {
		if planned, given, err = c.recall(offered, r.Caller, control, given); err != nil {
			return nil, err
		}
		control.operation = planned.Operation.Name
	} else if offered.Dispatch != nil {
		if control.operation, given, err = call.route(offered, given); err != nil {
			return nil, err
		}
	}
	input, err := call.bind(offered, control.operation, given)
	if err != nil {
		return nil, err
	}
	if call.Operation.read != nil {
		return call.Operation.read(ctx, call, input)
	}

	proposal, err := call.Operation.propose(call, input)
	if err != nil {
		return nil, err
	}
	authority := offered.Authority(call.Operation)
	if proposal.Group != "" {
		authority.Group, authority.Risk = proposal.Group, proposal.Risk
	}
	pass := c.gate.Plan
	call.planning = !control.apply
	if control.apply {
		pass = c.gate.Apply
	}
	outcome, err := pass(ctx, gate.Request{
		Caller: r.Caller, Operation: authority, Input: Canonical(call.Arguments), Arguments: call.Arguments,
		Targets: proposal.Targets, Prepare: proposal.Prepare, Retry: proposal.Retry, Planned: planned, Approver: r.Approver,
		Options: call.options(), OnRecord: func() { call.recorded = true },
	})
	if _, asks := errors.AsType[*gate.Ask](err); asks {
		return nil, err
	}

	call.failure = fault.From(err)
	if err == nil {
		call.status = outcome.Status()
		call.repeated = outcome.Repeated
	}
	return proposal.Present(outcome, call.failure), nil
}

// options is the call's arguments with each reference blanked.
func (c *Call) options() string {
	var blanks []string
	for _, reference := range c.References {
		blanks = append(blanks, strconv.Quote(reference), `""`)
	}
	return strings.NewReplacer(blanks...).Replace(Canonical(c.Arguments))
}

// MaxArguments bounds a call's arguments, in bytes. A plan keeps them, and text in them may be JSON again.
const MaxArguments = 64 << 10

func decode(raw []byte) (map[string]any, error) {
	if len(raw) > MaxArguments {
		return nil, invalid("The arguments are over bosun's limit of %d KiB.", MaxArguments>>10).Fix("Shorten them, or split them over several calls.")
	}
	var given map[string]any
	if raw = bytes.TrimSpace(raw); len(raw) > 0 && json.Unmarshal(raw, &given) != nil {
		return nil, invalid("The arguments are not one JSON object with each name once.").Fix(`Send them as {"name": value}.`)
	}
	return given, nil
}

type control struct {
	operation, plan string
	apply           bool
}

// takeControls reads the selector, mode and plan, and removes them from given.
func (o Offered) takeControls(given map[string]any) (control, error) {
	wanted, picked := o.controls(), map[string]any{}
	for _, a := range wanted {
		picked[a.Name] = given[a.Name]
		delete(given, a.Name)
	}
	checked, err := (&checker{subject: o.Name}).object("", picked, wanted, nil)
	operation, _ := checked[o.Selector].(string)
	plan, _ := checked["plan"].(string)
	if err == nil && o.Selector != "" && operation+plan == "" {
		err = invalid("%s needs %s, or a plan to apply.", o.Name, o.Selector).Fix("Give it as %s.", wanted[0].expectation())
	}
	return control{operation, plan, checked["mode"] == o.modes().Apply}, err
}

// recall returns a plan and the arguments that it was made with.
func (c *Catalog) recall(offered Offered, caller gate.Caller, asked control, given map[string]any) (*gate.Planned, map[string]any, error) {
	if !asked.apply || asked.operation != "" || !isZero(given) {
		return nil, nil, invalid("plan goes with mode apply and nothing else, since no argument can narrow a plan.").
			Fix(`If the plan is not just what was asked for, make another: leave plan out. To apply all of it, send exactly {"mode": "apply", "plan": …}.`)
	}
	planned, err := c.gate.Recall(caller, asked.plan)
	if err != nil {
		return nil, nil, err
	}
	if planned.Operation.Tool != offered.Name {
		return nil, nil, invalid("That plan was made by %s.", planned.Operation.Tool).Fix("Apply it with that tool.")
	}
	encoded, _ := json.Marshal(planned.Arguments) // They came from JSON.
	arguments, err := decode(encoded)
	return planned, arguments, err
}

// bind picks the operation and fills its input struct from checked arguments.
func (c *Call) bind(offered Offered, operation string, given map[string]any) (input any, err error) {
	several := offered.Selector != "" || offered.Dispatch != nil
	at := slices.IndexFunc(offered.Operations, func(op *Operation) bool { return !several || op.Name == operation })
	if at < 0 {
		return nil, fault.New(fault.NotPermitted, "%s is no longer offered.", operation).Fix("List the tools again.")
	}
	c.Operation = offered.Operations[at]
	check := &checker{subject: offered.Name, changes: c.Operation.Changes(), call: c}
	if several {
		check.subject = strings.TrimSpace(offered.Selector + " " + operation)
	}
	if c.Arguments, err = check.object("", given, c.Operation.Arguments(), offered.Arguments()); err != nil {
		return nil, err
	}
	c.References = check.references
	c.Padded = check.blanks >= minPadding
	encoded, err := json.Marshal(c.Arguments)
	if err != nil {
		return nil, err
	}
	input = reflect.New(c.Operation.input).Interface()
	return input, json.Unmarshal(encoded, input)
}
