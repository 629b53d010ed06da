// Package gate is the one way to change an app. Others only work out a Change;
// the gate checks authority, asks a person, records, and then for each step looks
// at its guard, sends it and reads its effect back. The HTTP client refuses any
// write that did not come through here.
package gate

import (
	"context"
	"slices"
	"time"

	"bosun/internal/cache"
	"bosun/internal/catalog/ref"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
)

// PlanLifetime is how long a plan can be applied.
const PlanLifetime = 30 * time.Minute

const maxRemembered = 4096

// Gate guards every change of one process. Its exported fields may be set before the first call.
type Gate struct {
	// Home is the folder in which processes take turns. It is blank for a process that shares none.
	Home string
	// StillAllowed is asked before each step whether the caller may still write to the instance, which may be blank.
	StillAllowed func(ctx context.Context, caller Caller, instance string) error
	// Queue is told what has overtaken the questions that wait in it.
	Queue Queue
	// Sleep waits between two looks at an effect.
	Sleep func(time.Duration)

	recorder Recorder
	plans    *cache.Map[Planned]
	receipts *receipts
	// repeats holds a call back until an identical one has ended, and writers does so for each instance.
	repeats, writers lines
}

// New returns a gate that sends nothing that recorder has not accepted.
func New(recorder Recorder, now func() time.Time) *Gate {
	return &Gate{
		Sleep:    time.Sleep,
		recorder: recorder,
		plans:    cache.NewMap[Planned](maxRemembered, PlanLifetime, now),
		receipts: newReceipts(now),
	}
}

// Request is one call to plan or apply.
type Request struct {
	Caller    Caller
	Operation Operation
	// Input is the arguments in a form that is the same for the same intent.
	Input string
	// Arguments is what a plan is applied with: unlike Input, its lists keep their order.
	Arguments map[string]any
	// Options is Input without its references.
	Options string
	// OnRecord, if set, is called once the recorder has accepted the call.
	OnRecord func()
	// Targets are the instances that may be written to.
	Targets []config.Instance
	// Prepare reads fresh state and works out the change.
	Prepare func(context.Context) (*Change, error)
	// Retry, if set, replaces Prepare for the repeat of a call that was partly done.
	// A call that picks its own work needs it, so as not to pick more.
	Retry func(ctx context.Context, earlier *Outcome) (*Change, error)
	// Planned is the plan being applied, if any.
	Planned *Planned
	// Approver is how this caller reaches a person.
	Approver Approver
}

func (r *Request) identity() string {
	return Digest(r.Caller.Key(), r.Operation.Tool, r.Operation.Name, r.Input)
}

func (r *Request) authorize() error {
	if !r.Caller.May(r.Operation) {
		return fault.New(fault.NotPermitted, "This connection may not use %s.", r.Operation.Tool).Fix("Ask bosun's owner for another profile or group.")
	}
	for _, target := range r.Targets {
		if target.ReadOnly {
			return ReadOnly(target.Name)
		}
	}
	return nil
}

// ReadOnly is the refusal of a change to an instance that its owner has made read-only.
func ReadOnly(instance string) *fault.Error {
	return fault.New(fault.NotPermitted, "%s is read-only, so nothing changed.", instance).
		Fix("Its owner can remove instances.%s.read_only from %s.", instance, config.FileName)
}

// prepare works out the change. earlier is the last try at the same call, or nil.
func (r *Request) prepare(ctx context.Context, earlier *Outcome) (*Outcome, error) {
	prepare := r.Prepare
	if r.Retry != nil && earlier != nil && earlier.acted() {
		prepare = func(ctx context.Context) (*Change, error) { return r.Retry(ctx, earlier) }
	}
	change, err := prepare(ctx)
	if err != nil {
		return nil, err
	}

	if !r.Caller.MustAsk(r.Operation) {
		change.refuseUnasked()
	}
	return &Outcome{Change: change, Results: lists.Map(change.Steps, untried)}, nil
}

// Planned is a plan that waits to be applied.
type Planned struct {
	Operation Operation
	Arguments map[string]any

	terms []string
	tick  int64
}

// allows reports whether a change is still the one that was planned. A retry need only be a part of it.
func (p *Planned) allows(outcome *Outcome, retry bool) bool {
	if !retry {
		return slices.Equal(outcome.Change.terms(), p.terms)
	}
	terms := append(outcome.Change.sharedTerms(), lists.Map(toSend(outcome.Results), (*Step).fingerprint)...)
	return !slices.ContainsFunc(terms, func(term string) bool { return !slices.Contains(p.terms, term) })
}

func stalePlan() error {
	return fault.New(fault.StalePlan, "Something that the plan relied on has changed, so nothing was done.").Fix("Plan again and review the result.")
}

// Plan works out a change and keeps it to be applied. It changes nothing.
func (g *Gate) Plan(ctx context.Context, r Request) (*Outcome, error) {
	planning := r
	planning.Operation = r.Operation.Planning()
	if err := planning.authorize(); err != nil {
		return nil, err
	}

	outcome, err := r.prepare(ctx, nil)
	if err != nil {
		return nil, err
	}
	outcome.Plan = ref.Random(ref.Plan)
	outcome.PlanOnly = !r.Caller.May(r.Operation)

	for i := range outcome.Results {
		result := &outcome.Results[i]
		if !result.Step.Sends() {
			continue
		}
		if _, sent := g.receipts.ofStep(ctx, r, result.Step); sent {
			result.Warnings = append(result.Warnings, "The same was sent a moment ago. Applying this plan sends it again.")
		}
	}

	g.plans.Put(r.Caller.Key()+outcome.Plan, Planned{
		Operation: r.Operation,
		Arguments: r.Arguments,
		terms:     outcome.Change.terms(),
		tick:      g.receipts.notePlan(r, outcome.Status() == StatusPlanned),
	})
	return outcome, nil
}

// Recall returns one of the caller's plans.
func (g *Gate) Recall(caller Caller, plan string) (*Planned, error) {
	planned, ok := g.plans.Get(caller.Key() + plan)
	if !ok {
		return nil, fault.New(fault.StalePlan, "That plan is unknown or has expired, so nothing changed.").Fix("Plan again.")
	}
	return &planned, nil
}

// Apply makes a change. An *Ask error means that a person must be asked first.
func (g *Gate) Apply(ctx context.Context, r Request) (*Outcome, error) {
	if err := r.authorize(); err != nil {
		return nil, g.refuse(ctx, r, nil, err)
	}

	leave, err := g.repeats.wait(ctx, r.identity())
	if err != nil {
		return nil, err
	}
	defer leave()

	earlier := g.receipts.ofCall(ctx, r)
	if earlier != nil && earlier.finished() {
		earlier.Repeated = true
		return earlier, nil
	}

	outcome, err := g.workOut(ctx, r, earlier)
	if err != nil {
		return nil, err
	}

	sending := toSend(outcome.Results)
	if slices.ContainsFunc(sending, func(step *Step) bool { return step.Destructive }) {
		r.Operation.Risk = Destructive
	}
	if len(sending) > 0 && r.Caller.MustAsk(r.Operation) {
		if err := approve(ctx, r, outcome.Change, sending); err != nil {
			return nil, g.refuse(ctx, r, sending, err)
		}
	}

	if err := g.run(ctx, r, outcome); err != nil {
		return nil, err
	}

	outcome.Receipt = &Receipt{Reference: ref.Random(ref.Receipt), State: outcome.receiptState()}
	if earlier != nil {
		outcome.Receipt.Reference = earlier.Receipt.Reference
	}
	g.receipts.noteCall(r, outcome)
	g.withdrawQuestions(ctx, r, outcome)
	return outcome, nil
}

// workOut prepares the change, holds it to its plan, and settles the steps that have a receipt.
func (g *Gate) workOut(ctx context.Context, r Request, earlier *Outcome) (*Outcome, error) {
	outcome, err := r.prepare(ctx, earlier)
	if r.Planned != nil && fault.Is(err, fault.Conflict) {
		return nil, stalePlan()
	}
	if err != nil {
		return nil, err
	}

	retry := earlier != nil && earlier.acted()
	if retry {
		outcome.resume(earlier)
	}
	if r.Planned != nil && !r.Planned.allows(outcome, retry) {
		g.withdrawQuestions(ctx, r, &Outcome{Change: outcome.Change})
		return nil, stalePlan()
	}

	for i := range outcome.Results {
		// What a step waits for may undo what its receipt did, so that is looked at when its turn comes.
		if result := &outcome.Results[i]; outcome.unmet(result.Step) == nil {
			g.receipts.settle(ctx, r, result)
		}
	}
	return outcome, nil
}
