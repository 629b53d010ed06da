package routine

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/routine/notify"
	"bosun/internal/routine/schedule"
)

// timeLimit ends a run. It is also how a run whose process died is told from one under way.
const timeLimit = 30 * time.Minute

// PlanRun works out a run on demand, which a disabled routine allows too.
func (rs *Routines) PlanRun(ctx context.Context, caller gate.Caller, name string) (*Change, error) {
	r, err := rs.existing(ctx, caller, name)
	if err == nil {
		err = rs.resolve(ctx, r, caller)
	}
	if err != nil {
		return nil, err
	}
	// A ready routine is saved, switched off, so that its run has a place.
	c, err := rs.storing(ctx, "run", new(*r), r)
	save := c.Apply
	c.Summary, c.Warnings = fmt.Sprintf("Run the routine %s: %s.", r.label(caller), r.outline()), nil
	c.Apply = func(ctx context.Context) error {
		if save != nil {
			if err := save(ctx); err != nil {
				return err
			}
		}
		return rs.run(ctx, c, &caller)
	}
	return c, err
}

// Jobs implements schedule.Kind.
func (rs *Routines) Jobs(ctx context.Context) (jobs []schedule.Job, err error) {
	routines, err := rs.read(ctx, "enabled AND schedule != ''")
	for _, r := range routines {
		jobs = append(jobs, schedule.Job{ID: r.ID, Schedule: r.Schedule, Since: time.Unix(r.since, 0), Run: func(ctx context.Context) error {
			c := &Change{Intent: "run", Routine: &r, Summary: fmt.Sprintf("Run the routine %s.", r.label(gate.Caller{}))}
			c.Apply = func(ctx context.Context) error { return rs.run(ctx, c, nil) }
			caller := r.author
			caller.Via = schedule.Caller
			return rs.recorded(ctx, caller, c)
		}})
	}
	return jobs, err
}

// run keeps the run's record up to date as it goes. present is nil for the scheduler.
func (rs *Routines) run(ctx context.Context, c *Change, present *gate.Caller) error {
	ctx, cancel := context.WithTimeout(ctx, timeLimit)
	defer cancel()
	r := c.Routine
	run := &Run{Routine: r.Name, Caller: schedule.Caller, Started: media.At(rs.Now()), Status: Started}
	var refusal error
	if present != nil {
		run.Caller = present.Name
	} else {
		refusal = rs.resolve(ctx, r)
	}
	for _, step := range r.Steps {
		run.Steps = append(run.Steps, Outcome{Step: step.Label(), Status: Skipped})
	}
	if err := rs.begin(ctx, r.ID, run); err != nil {
		return err
	}
	c.Run = run
	if refusal != nil {
		run.Status, run.Reason = Denied, rs.Catalog.Redactor().Line(fault.From(refusal).Error())
	} else {
		run.Status = rs.runSteps(ctx, c, present)
	}
	run.Seconds = int64(media.At(rs.Now()) - run.Started)

	ctx = context.WithoutCancel(ctx)
	err := rs.update(ctx, run)
	// A revoked author was stopped on purpose, and sends nothing more.
	if _, revoked := rs.authority(ctx, r); revoked == nil && rs.send(ctx, r, run) {
		err = cmp.Or(err, rs.update(ctx, run))
	}
	if !stops(run.Status) {
		return err
	}
	failure := fault.New(fault.PartialFailure, "%s", run.headline()).Fix("See that run's outcome.")
	failure.Unsent = true // How the run ended is in no doubt, whatever became of its step.
	return failure
}

func stops(status string) bool { return status != Success && status != Attention && status != Partial }

func (rs *Routines) runSteps(ctx context.Context, c *Change, present *gate.Caller) (status string) {
	status = Success
	for i, step := range c.Routine.Steps {
		outcome := &c.Run.Steps[i]
		if c.Progress != nil {
			c.Progress(fmt.Sprintf("Step %d of %d: %s", i+1, len(c.Run.Steps), outcome.Step))
		}
		outcome.Status = Started
		_ = rs.update(ctx, c.Run) // The last update reports a failing store, and the gate sends nothing unrecorded.
		var text string
		outcome.Status, text = rs.runStep(ctx, c.Routine, step, present)
		outcome.Output = shorten(strings.Split(text, "\n"), keptOutput)
		if stops(outcome.Status) {
			return outcome.Status
		}
		if outcome.Status != Success && status != Partial {
			status = outcome.Status
		}
	}
	return status
}

func (rs *Routines) runStep(ctx context.Context, r *Routine, step Step, present *gate.Caller) (status, text string) {
	worded := func(err error) string { return rs.Catalog.Redactor().Line(fault.From(err).Error()) }
	if ctx.Err() != nil {
		return Error, worded(ctx.Err())
	}
	caller, err := rs.authority(ctx, r)
	via := schedule.Caller
	if present != nil && err == nil {
		via = present.Name
		caller, err = within(caller, *present)
	}
	if err != nil {
		return Denied, worded(err)
	}
	if failure := rs.vet(caller, step); failure != nil {
		return Denied, worded(failure)
	}
	caller.Via = via
	reply, err := rs.Catalog.Call(ctx, catalog.Request{Caller: caller, Tool: step.Tool, Arguments: step.JSON()})
	if err != nil {
		return Error, worded(err)
	}
	return statusOf(reply), reply.Text
}

// statusOf is how a step stands. To show a plan is all that a step which only plans is for.
func statusOf(reply catalog.Reply) string {
	if reply.Status == gate.StatusPlanned {
		return Success
	}
	return string(reply.Status)
}

// send delivers the summary if the routine asks for that, and reports whether it tried.
func (rs *Routines) send(ctx context.Context, r *Routine, run *Run) bool {
	trouble := run.Status != Success
	if r.Notify == NotifyNever || r.Notify == NotifyTrouble && !trouble {
		return false
	}
	redactor := rs.Catalog.Redactor()
	shown := run.Within(summaryOutput)
	shown.Routine, shown.Caller, shown.Reason = redactor.Line(run.Routine), redactor.Line(run.Caller), redactor.Line(run.Reason)
	for i := range shown.Steps {
		// Nobody who reads a notification can apply a plan, follow a job or turn a page, and the step's heading has its status.
		shown.Steps[i].Output = slices.DeleteFunc(shown.Steps[i].Output, func(line string) bool {
			return strings.Contains(line, `{"mode":"apply"`) || strings.HasPrefix(line, "status: ") || strings.HasPrefix(line, "job job_") ||
				strings.HasPrefix(line, "continuation.")
		})
	}
	var sent bool
	run.Delivery, sent = notify.Send(ctx, rs.Catalog.Stack().Settings.Notify, notify.Message{
		Title: fmt.Sprintf("bosun: %s: %s", shown.Routine, run.Status), Text: strings.Join(shown.Lines()[1:], "\n"), Trouble: trouble, Detail: shown,
	})
	if !sent {
		rs.Scheduler.Log.Warn(strings.Join(run.Delivery, " "), "routine", r.Name)
	}
	return run.Delivery != nil
}
