// Package gate is the one way to change an app. A tool only works out a
// Change; the gate checks authority, asks a person, re-checks the facts,
// records, sends and issues the receipt. The HTTP client refuses any write
// that did not come through here.
package gate

import (
	"context"
	"slices"
	"sync"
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

// Gate guards every change of one process.
type Gate struct {
	recorder Recorder
	plans    *cache.Map[Planned]
	memory   *memory

	mu    sync.Mutex
	turns map[string]chan struct{}
}

// New returns a gate that sends nothing that recorder has not accepted.
func New(recorder Recorder, now func() time.Time) *Gate {
	return &Gate{
		recorder: recorder, plans: cache.NewMap[Planned](maxRemembered, PlanLifetime, now),
		memory: newMemory(now), turns: map[string]chan struct{}{},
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
	// Planned is the plan being applied, if any.
	Planned *Planned
	// Approver is how this caller reaches a person.
	Approver Approver
}

func (r *Request) identity() string {
	return Digest(r.Caller.Key(), r.Operation.Tool, r.Operation.Name, r.Input)
}

// Planned is a plan that waits to be applied.
type Planned struct {
	Operation   Operation
	Arguments   map[string]any
	fingerprint string
}

func (r *Request) authorize() error {
	if !r.Caller.May(r.Operation) {
		return fault.New(fault.NotPermitted, "This connection may not use %s.", r.Operation.Tool).Fix("Ask bosun's owner for another profile or group.")
	}
	for _, target := range r.Targets {
		if target.ReadOnly {
			return fault.New(fault.NotPermitted, "%s is read-only, so nothing changed.", target.Name).
				Fix("Its owner can remove instances.%s.read_only from %s.", target.Name, config.FileName)
		}
	}
	return nil
}

// Plan works out a change and keeps it to be applied. It changes nothing.
func (g *Gate) Plan(ctx context.Context, r Request) (*Outcome, error) {
	planning := r
	planning.Operation = r.Operation.Planning()
	if err := planning.authorize(); err != nil {
		return nil, err
	}
	change, err := r.Prepare(ctx)
	if err != nil {
		return nil, err
	}
	outcome := &Outcome{Change: change, Plan: ref.Random(ref.Plan), PlanOnly: !r.Caller.May(r.Operation)}
	for _, step := range change.Steps {
		outcome.Results = append(outcome.Results, untried(step))
	}
	g.plans.Put(r.Caller.Key()+outcome.Plan, Planned{r.Operation, r.Arguments, change.fingerprint()})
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
		return nil, g.deny(ctx, r, nil, err)
	}
	release, err := g.takeTurn(ctx, r.Targets)
	if err != nil {
		return nil, err
	}
	defer release()

	earlier := g.memory.receipt(ctx, r)
	if earlier != nil && earlier.Receipt.State != Failed {
		repeated := *earlier
		repeated.Repeated = true
		return &repeated, nil
	}
	change, err := r.Prepare(ctx)
	if r.Planned != nil && (fault.Is(err, fault.Conflict) || err == nil && change.fingerprint() != r.Planned.fingerprint) {
		return nil, fault.New(fault.StalePlan, "Something that the plan relied on has changed, so nothing was done.").Fix("Plan again and review the result.")
	}
	if err != nil {
		return nil, err
	}

	results := g.memory.recall(ctx, r.Caller, change)
	if sending := toSend(results); len(sending) > 0 && r.Caller.MustAsk(r.Operation) {
		if err := approve(ctx, r, change, sending); err != nil {
			return nil, g.deny(ctx, r, sending, err)
		}
	}
	outcome, err := g.run(ctx, r, change, results)
	if err != nil {
		return nil, err
	}
	if earlier != nil {
		outcome.Receipt.Reference = earlier.Receipt.Reference
	}
	g.memory.remember(r, outcome)
	return outcome, nil
}

// takeTurn lets one change at a time read and write an instance: edits send a
// whole record back, so two at once would undo each other.
func (g *Gate) takeTurn(ctx context.Context, targets []config.Instance) (release func(), err error) {
	names := lists.Map(targets, func(target config.Instance) string { return target.Name })
	slices.Sort(names)
	var held []chan struct{}
	release = func() {
		for _, turn := range held {
			<-turn
		}
	}
	for _, name := range slices.Compact(names) {
		g.mu.Lock()
		if g.turns[name] == nil {
			g.turns[name] = make(chan struct{}, 1)
		}
		turn := g.turns[name]
		g.mu.Unlock()
		select {
		case turn <- struct{}{}:
			held = append(held, turn)
		case <-ctx.Done():
			release()
			return nil, ctx.Err()
		}
	}
	return release, nil
}
