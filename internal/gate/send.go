package gate

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/lists"
)

// usualPatience is how long an effect may take to show. Download clients apply a change at their next tick.
const usualPatience = 3 * time.Second

// sender carries out one change.
type sender struct {
	gate    *Gate
	request Request
	outcome *Outcome
	turn    *turn

	recording Recording
	// stopped is why nothing more is sent, and down why nothing more is sent to an instance.
	stopped *fault.Error
	down    map[string]*fault.Error
}

// run records the change and then sends each step once, in order.
func (g *Gate) run(ctx context.Context, r Request, outcome *Outcome) error {
	recorded := recordedResults(outcome)
	recording, err := g.begin(ctx, r, lists.Map(recorded, (*Result).record))
	if err != nil {
		return unrecorded(err)
	}

	outcome.tick = g.receipts.clock.Add(1)
	turn := &turn{gate: g}
	defer turn.release()
	s := &sender{gate: g, request: r, outcome: outcome, turn: turn, recording: recording, down: map[string]*fault.Error{}}
	for place, result := range recorded {
		if result.State != "" {
			continue
		}

		s.runStep(ctx, place, result)
		turn.release()
		if err := recording.Step(place, result.record()); err != nil {
			s.stopped = unrecorded(err)
		}
	}

	summary := ""
	if len(recorded) == 0 {
		summary = nothingSent(outcome)
	}
	recording.End(outcome.Status(), summary)
	return nil
}

func (s *sender) runStep(ctx context.Context, place int, result *Result) {
	step := result.Step
	obstacle := s.obstacle(ctx, result)
	if result.State != "" {
		return
	}

	if obstacle == nil {
		// Until its end is recorded too, this is all that the log can know of the step.
		sending := Result{Step: step, State: Unknown}
		if err := s.recording.Step(place, sending.record()); err != nil {
			obstacle = unrecorded(err)
		}
	}

	if obstacle != nil {
		result.State = Skipped
		result.Err = obstacle
	} else {
		// A write that has begun is seen through, even if the caller has gone.
		s.send(context.WithoutCancel(ctx), result)
		result.tick = s.outcome.tick
		s.gate.receipts.noteStep(s.request, result)
	}

	lasting := []fault.Code{fault.Timeout, fault.Unavailable, fault.Authentication, fault.NotPermitted}
	if result.Err != nil && slices.Contains(lasting, result.Err.Code) && s.down[step.Instance] == nil {
		s.down[step.Instance] = result.Err
	}
}

// obstacle waits for the step's turn, and says why it must not be sent after all, if it must not.
// A step that another call has sent meanwhile gets that call's result.
func (s *sender) obstacle(ctx context.Context, result *Result) *fault.Error {
	step := result.Step
	if stopped := cmp.Or(fault.From(ctx.Err()), s.stopped, s.down[step.Instance]); stopped != nil {
		return fault.New(stopped.Code, "Not sent, because the call had already failed or been cancelled.").Fix("%s", stopped.Remedy)
	}
	if required := s.outcome.unmet(step); required != nil {
		return fault.New(fault.Conflict, "Not sent, because it needs a step that is not known to be done: %s", required.Summary()).
			Fix("See that step's outcome.")
	}

	target, isApp := lists.Find(s.request.Targets, func(target config.Instance) bool { return target.Name == step.Instance })
	if isApp {
		if err := s.turn.take(ctx, target); err != nil {
			return fault.From(err)
		}
	}
	s.gate.receipts.settle(ctx, s.request, result)
	if result.State != "" {
		return nil
	}

	if step.Guard != nil {
		if err := fault.Guard(func() error { return step.Guard(ctx) }); err != nil {
			return fault.From(err)
		}
	}

	// Authority comes last, since waiting and guarding take time.
	if s.gate.StillAllowed == nil {
		return nil
	}
	return fault.From(s.gate.StillAllowed(ctx, s.request.Caller, target.Name))
}

func (s *sender) send(ctx context.Context, result *Result) {
	step := result.Step
	result.sent = true
	failure := fault.From(fault.Guard(func() error { return step.Send(upstream.Permit(ctx)) }))

	switch {
	case failure == nil && step.AnswerIsProof:
		result.State = Succeeded
	case failure != nil && !failure.Doubtful():
		result.State = Failed
		result.Err = failure
	default:
		done, err := s.watch(ctx, step)
		result.conclude(failure, done, err)
	}
}

var errNoProof = fault.New(fault.Unexpected, "bosun has no way to read this change back.")

// watch reads a step's effect until it is there, cannot be read, or has had its time.
func (s *sender) watch(ctx context.Context, step *Step) (done bool, err error) {
	if step.Confirm == nil {
		return false, errNoProof
	}

	patience := max(step.Patience, usualPatience)
	deadline := time.Now().Add(patience)
	pause := 25 * time.Millisecond
	for waited := time.Duration(0); ; waited += pause {
		done, err = ask(ctx, step.Confirm)
		_, partly := errors.AsType[*Partly](err)
		if done || err != nil && !partly || waited >= patience || time.Now().After(deadline) {
			return done && err == nil, err
		}

		pause = min(2*pause, time.Second)
		s.gate.Sleep(pause)
	}
}

// conclude settles a step from what was read back. lost is the failure that took the place of the app's answer, if any.
func (r *Result) conclude(lost *fault.Error, done bool, readErr error) {
	const readFirst = "Read the current state before trying again."
	partly, isPartly := errors.AsType[*Partly](readErr)

	switch {
	case done:
		r.State = Succeeded
		if lost != nil {
			r.Warnings = append(r.Warnings, "The app's answer was lost, but reading back shows that the change was made.")
		}

	case isPartly:
		r.State = Failed
		if partly.Open {
			r.State = Unknown
		}
		r.Err = partly.Failure
		r.Partly = true
		r.undo = partly.Undo
		r.lasting = partly.Lasting

	case lost == nil && readErr == nil:
		r.State = Failed
		r.Err = fault.New(fault.Rejection, "%s accepted the change, but reading back shows that it was not made.", r.Step.Instance).
			Fix("See the app's own log for the cause, then try again.")

	case lost == nil:
		cause := fault.From(readErr)
		r.State = Unknown
		r.Err = fault.New(cause.Code, "%s accepted the change, but whether it was made could not be read back. %s", r.Step.Instance, cause.Message).Fix(readFirst)

	case readErr == nil && r.Step.SafeToRepeat:
		r.State = Failed
		r.Err = fault.New(fault.Conflict, "%s Reading back shows no change.", lost.Message).Fix("It is safe to try again.")

	default:
		r.State = Unknown
		r.Err = fault.New(lost.Code, "%s The change may or may not have been made, and was not sent again.", lost.Message).Fix(readFirst)
	}
}

// ask runs one of a step's reads, and turns a panic into a failure.
func ask(ctx context.Context, read func(context.Context) (bool, error)) (yes bool, err error) {
	err = fault.Guard(func() (err error) {
		yes, err = read(ctx)
		return err
	})
	return yes, err
}
