package gate

import (
	"context"
	"slices"
	"sync/atomic"
	"time"

	"bosun/internal/cache"
	"bosun/internal/fault"
)

// RepeatWindow is how long a receipt answers its caller's repeat, unless the state moves on first.
const RepeatWindow = 2 * time.Minute

const alreadySent = "An earlier call already sent this, so it was not sent again."

// receipts is what was done lately, so that a blind repeat does not do it twice.
// A receipt counts only against a call whose plan, if it has one, is older than it.
type receipts struct {
	clock atomic.Int64
	// calls holds outcomes by the call that had them, and again by its plan.
	calls *cache.Map[*Outcome]
	// steps lets a call that overlaps an earlier one skip the steps that they share.
	steps *cache.Map[Result]
	// latest is the last step on each subject, whoever made it.
	latest *cache.Map[Result]
	// planned is when each call was last planned.
	planned *cache.Map[int64]
}

func newReceipts(now func() time.Time) *receipts {
	return &receipts{
		calls:   cache.NewMap[*Outcome](maxRemembered, RepeatWindow, now),
		steps:   cache.NewMap[Result](maxRemembered, RepeatWindow, now),
		latest:  cache.NewMap[Result](maxRemembered, RepeatWindow, now),
		planned: cache.NewMap[int64](maxRemembered, RepeatWindow, now),
	}
}

// notePlan returns the plan's place in the order of things.
func (m *receipts) notePlan(r Request, sends bool) (tick int64) {
	tick = m.clock.Add(1)
	if sends {
		m.planned.Put(r.identity(), tick)
	}
	return tick
}

// since is the tick up to which the caller has seen the state, through a plan.
func (m *receipts) since(r Request) int64 {
	if r.Planned != nil {
		return r.Planned.tick
	}
	tick, _ := m.planned.Get(r.identity())
	return tick
}

func callKey(r Request) string {
	if r.Planned == nil {
		return r.identity()
	}
	return Digest(r.identity(), r.Planned.terms)
}

// ofCall returns the outcome of the same call made lately, if all that it did still stands.
func (m *receipts) ofCall(ctx context.Context, r Request) *Outcome {
	kept, ok := m.calls.Get(callKey(r))
	if !ok || kept.tick < m.since(r) {
		return nil
	}

	earlier := *kept
	earlier.Results = slices.Clone(kept.Results)
	for i := range earlier.Results {
		if result := &earlier.Results[i]; result.acted() && !m.stands(ctx, result) {
			return nil
		}
	}
	if r.Planned == nil && !stillHolds(ctx, earlier.Change.Holds) {
		return nil
	}

	earlier.Receipt = &Receipt{Reference: kept.Receipt.Reference, State: earlier.receiptState()}
	return &earlier
}

// ofStep returns the result of the same step sent lately by any call of this caller, if it still stands.
func (m *receipts) ofStep(ctx context.Context, r Request, step *Step) (Result, bool) {
	earlier, ok := m.steps.Get(r.Caller.Key() + " " + step.id())
	if !ok || earlier.tick < m.since(r) {
		return Result{}, false
	}
	stands := m.stands(ctx, &earlier)
	return earlier, stands
}

// stands reports whether nothing has since undone or overtaken a step. An outcome that
// was in doubt is settled if the effect can be seen by now.
func (m *receipts) stands(ctx context.Context, result *Result) bool {
	step := result.Step
	if m.overtaken(*result) {
		return false
	}

	if result.State != Succeeded {
		if step.Confirm == nil {
			return true
		}
		if done, err := ask(ctx, step.Confirm); done && err == nil {
			*result = Result{Step: step, State: Succeeded, Warnings: result.Warnings, sent: true, tick: result.tick}
			return true
		}
		// The part that was done may since have been undone.
		return !result.Partly || stillHolds(ctx, step.Holds)
	}

	if step.Holds == nil && !step.AnswerIsProof {
		return stillHolds(ctx, step.Confirm)
	}
	return stillHolds(ctx, step.Holds)
}

// overtaken reports whether bosun has since done something else to the step's subject.
// What only starts work, such as a search, is overtaken by any change to what it touches.
func (m *receipts) overtaken(result Result) bool {
	subjects := result.Step.subjects()
	if !result.Step.Additive {
		subjects = subjects[:1]
	}
	return slices.ContainsFunc(subjects, func(subject string) bool {
		latest, ok := m.latest.Get(subject)
		return ok && latest.tick > result.tick && latest.Step.Key != result.Step.Key
	})
}

// stillHolds is true when that cannot be read, since sending twice is the worse mistake.
func stillHolds(ctx context.Context, holds func(context.Context) (bool, error)) bool {
	if holds == nil {
		return true
	}
	yes, err := ask(ctx, holds)
	if err != nil {
		return !fault.Is(err, fault.StaleReference)
	}
	return yes
}

// settle gives a step the result of its receipt, if it has one and is not already as asked.
func (m *receipts) settle(ctx context.Context, r Request, result *Result) {
	if result.State == Succeeded || result.sent {
		return
	}
	if earlier, ok := m.ofStep(ctx, r, result.Step); ok {
		result.adopt(earlier)
	}
}

func (r *Result) adopt(earlier Result) {
	earlier.Step = r.Step
	earlier.Warnings = []string{alreadySent}
	*r = earlier
}

// noteStep keeps the receipt of a step that has just ended.
func (m *receipts) noteStep(r Request, result *Result) {
	if !result.acted() {
		return
	}

	m.steps.Put(r.Caller.Key()+" "+result.Step.id(), *result)
	if result.Step.Additive {
		return
	}
	for _, subject := range result.Step.subjects() {
		m.latest.Put(subject, *result)
	}
}

// noteCall keeps the receipt of a call that tried to send something.
func (m *receipts) noteCall(r Request, outcome *Outcome) {
	if !slices.ContainsFunc(outcome.Results, func(result Result) bool { return result.Step.Sends() || result.sent }) {
		return
	}
	m.calls.Put(r.identity(), outcome)
	m.calls.Put(callKey(r), outcome)
}
