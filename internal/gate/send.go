package gate

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps/upstream"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
)

// untried is a step's result before any write. One that is still to be sent has no State.
func untried(step *Step) Result {
	result := Result{Step: step, Err: step.Refusal, Warnings: slices.Clip(step.Warnings)}
	if step.Refusal != nil {
		result.State = Failed
	} else if step.Send == nil {
		result.State = Succeeded
	}
	return result
}

func toSend(results []Result) (steps []*Step) {
	for _, result := range results {
		if result.State == "" {
			steps = append(steps, result.Step)
		}
	}
	return steps
}

// run records the change and then sends each step once, in order.
func (g *Gate) run(ctx context.Context, r Request, change *Change, results []Result) (*Outcome, error) {
	sending := toSend(results)
	rec := record(r, sending)
	finish, err := g.begin(ctx, r, rec)
	if err != nil {
		return nil, unrecorded(err)
	}
	down := map[string]*fault.Error{}
	for i := range results {
		result := &results[i]
		if result.State != "" {
			continue
		}
		stopped := down[result.Step.Instance]
		if ctx.Err() != nil {
			stopped = fault.From(ctx.Err())
		}
		if stopped != nil {
			result.State, result.Err = Failed, fault.New(stopped.Code, "Not sent, because the call had already failed or been cancelled.").Fix("%s", stopped.Remedy)
			continue
		}
		// A write that has begun is seen through, even if the caller has gone.
		result.send(context.WithoutCancel(ctx))
		if result.Err != nil && slices.Contains([]fault.Code{fault.Timeout, fault.Unavailable, fault.Authentication}, result.Err.Code) {
			down[result.Step.Instance] = result.Err
		}
	}
	for _, result := range results {
		if at := slices.Index(sending, result.Step); at >= 0 {
			rec.Steps[at] = result.Step.record(result.State)
		}
	}
	state, summary := sumUp(results)
	finish(state, summary)
	return &Outcome{Change: change, Results: results, Receipt: &Receipt{ref.Random(ref.Receipt), state}}, nil
}

func (r *Result) send(ctx context.Context) {
	step := r.Step
	r.sent = true
	failure := fault.From(fault.Guard(func() error { return step.Send(upstream.Permit(ctx)) }))
	switch {
	case failure == nil:
		r.State = Succeeded
		return
	case !failure.Doubtful():
		r.State, r.Err = Failed, failure
		return
	}
	if step.Confirm != nil {
		done, err := guarded(ctx, step.Confirm)
		if err == nil && done {
			r.State, r.Warnings = Succeeded, append(r.Warnings, "The app's answer was lost, but reading back shows that the change was made.")
			return
		}
		if err == nil && step.SafeToRepeat {
			r.State, r.Err = Failed, fault.New(fault.Conflict, "%s Reading back shows no change.", failure.Message).Fix("It is safe to try again.")
			return
		}
	}
	r.State, r.Err = Unknown, fault.New(failure.Code, "%s The change may or may not have been made, and was not sent again.", failure.Message).
		Fix("Read the current state before trying again.")
}

func guarded(ctx context.Context, check func(context.Context) (bool, error)) (yes bool, err error) {
	err = fault.Guard(func() (err error) {
		yes, err = check(ctx)
		return err
	})
	return yes, err
}

func sumUp(results []Result) (State, string) {
	count := map[State]int{}
	for _, result := range results {
		count[result.State]++
	}
	summary := fmt.Sprintf("%d done, %d failed, %d unknown.", count[Succeeded], count[Failed], count[Unknown])
	switch {
	case count[Unknown] > 0:
		return Unknown, summary
	case count[Succeeded] == 0 && count[Failed] > 0:
		return Failed, summary
	}
	return Succeeded, summary
}
