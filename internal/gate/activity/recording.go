package activity

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// recording is the row of a change that is being sent. It is found by its lease, since a restore can renumber it.
type recording struct {
	log   *Log
	ctx   context.Context
	began time.Time
	lease lease
	steps []gate.StepRecord
}

// Begin implements gate.Recorder.
func (l *Log) Begin(ctx context.Context, change gate.Record) (gate.Recording, error) {
	began := l.Now()
	process, err := l.process.name(l.Store.Home())
	if err != nil {
		return nil, store.Explain(err)
	}
	lease, err := takeLease(l.Store.Home(), inFlightFolder)
	if err != nil {
		return nil, store.Explain(err)
	}

	err = l.insert(ctx, row{
		caller:    change.Caller,
		operation: change.Operation,
		input:     change.Input,
		status:    gate.StatusStarted,
		outcome:   firstSummary(change.Steps),
		steps:     l.clean(change.Steps),
		lease:     lease.name,
		process:   process,
	})
	if err != nil {
		lease.release()
		return nil, err
	}
	return &recording{log: l, ctx: ctx, began: began, lease: lease, steps: change.Steps}, nil
}

// Step implements gate.Recording.
func (r *recording) Step(place int, step gate.StepRecord) error {
	r.steps[place] = step
	changed, err := r.log.Store.Exec(r.ctx, `UPDATE activity SET steps = json_set(steps, ?, json(?)), outcome = ? WHERE lease = ?`,
		fmt.Sprintf("$[%d]", place), r.log.clean(step), r.log.outcomeText(account(r.steps)), r.lease.name)
	if err == nil && changed == 0 {
		return fault.New(fault.Storage, "The database was replaced while the change was being sent.").Fix("Plan again.")
	}
	return err
}

// End implements gate.Recording.
func (r *recording) End(status gate.Status, summary string) {
	defer r.lease.release()

	outcome := summary + " " + firstSummary(r.steps)
	if summary == "" && len(r.steps) > 0 && r.steps[0].State != "" {
		outcome = account(r.steps)
	}

	took := r.log.Now().Sub(r.began)
	_, err := r.log.Store.Exec(r.ctx, `UPDATE activity SET status = ?, outcome = ?, duration_ms = ?, lease = NULL WHERE lease = ?`,
		status, r.log.outcomeText(outcome), took.Milliseconds(), r.lease.name)
	if err != nil {
		r.log.Warn.Warn("The end of a change could not be logged, so it will show as outcome_unknown. " + err.Error())
	}
}

func firstSummary(steps []gate.StepRecord) string {
	if len(steps) == 0 {
		return ""
	}
	return steps[0].Summary
}

// account counts the steps by how they stand. Unless all are done, it names those that are and those that are not.
func account(steps []gate.StepRecord) string {
	count := map[gate.State]int{}
	var done, others []string
	for _, step := range steps {
		count[step.State]++
		if step.State == gate.Succeeded {
			done = append(done, nameOf(step))
		} else {
			others = append(others, nameOf(step))
		}
	}

	text := fmt.Sprintf("%d done, %d failed, %d unknown", count[gate.Succeeded], count[gate.Failed], count[gate.Unknown])
	if unsent := count[gate.Skipped] + count[gate.NotSent]; unsent > 0 {
		text += fmt.Sprintf(", %d not sent", unsent)
	}
	if done == nil || others == nil {
		return text + ". " + firstSummary(steps)
	}

	const room = 110
	return fmt.Sprintf("%s. Done: %s. Not known to be done: %s.", text, redact.Cap(strings.Join(done, "; "), room), redact.Cap(strings.Join(others, "; "), room))
}

func nameOf(step gate.StepRecord) string {
	return cmp.Or(step.Label, strings.TrimSuffix(step.Summary, "."), step.Error)
}
