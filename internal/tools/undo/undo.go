// Package undo is stack_undo, which plans the inverse of a logged change and
// sends it through the gate with that inverse's own group and risk.
package undo

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/media"
)

const reversible = "Monitoring, profile and tag edits, an add with no files yet, a pause, and a record removed without its files can be undone."

type args struct {
	ID int `json:"id" arg:"min=1" doc:"from stack_activity; default: this connection's last change"`
}

func Tools(log *activity.Log) []*catalog.Tool {
	return []*catalog.Tool{{
		Name: "stack_undo", Group: "stack", Needs: apps.All.Names(), Doc: "Reverse a logged change, if nothing has changed it since. " + reversible,
		Operations: []*catalog.Operation{catalog.Change(catalog.Spec{Risk: gate.Destructive}, func(c *catalog.Call, in *args) (*catalog.Proposal, error) {
			entry, err := find(log, c.Caller, in.ID)
			if err != nil {
				return nil, err
			}
			return propose(c, entry)
		})},
	}}
}

func find(log *activity.Log, caller gate.Caller, id int) (activity.Entry, error) {
	const lookBack = 200
	entries, err := log.List(context.Background(), activity.Filter{Viewer: caller, ID: id, ChangesOnly: true}, lookBack)
	if err != nil {
		return activity.Entry{}, err
	}
	// Never an older one in its place: "undo that" means the last change, reversible or not.
	at := slices.IndexFunc(entries, func(e activity.Entry) bool {
		return id != 0 || e.Owner == caller.Owner() && e.Tool != "stack_undo" && slices.ContainsFunc(e.Steps(), mayHaveHappened)
	})
	if at < 0 {
		return activity.Entry{}, fault.New(fault.InvalidInput, "The log has no such change that this connection may undo.").
			Fix("Find its id with stack_activity and changesOnly.")
	}
	return entries[at], nil
}

// mayHaveHappened includes a step whose end was never learnt. The app's state then decides.
func mayHaveHappened(step activity.Step) bool { return step.MayHaveHappened() }

func propose(c *catalog.Call, entry activity.Entry) (*catalog.Proposal, error) {
	if !entry.Ended() {
		return nil, fault.New(fault.Conflict, "Change %d is %s, so there is nothing to undo.", entry.ID, entry.Status).Fix("See stack_activity.")
	}
	p := &catalog.Proposal{Group: "arr", Risk: gate.Write, Present: catalog.Reported}
	var steps []activity.Step
	var left []string
	for _, step := range slices.Backward(entry.Steps()) {
		instance, _ := c.Stack.Settings.Instance(step.Instance)
		switch {
		case !mayHaveHappened(step):
		case step.Undo == nil:
			left = append(left, "This part cannot be undone: "+step.Summary)
		case !instance.Enabled:
			return nil, fault.New(fault.Unconfigured, "%s is no longer enabled.", step.Instance).Fix("Enable it, then undo.")
		default:
			steps, p.Targets = append(steps, step), append(p.Targets, instance)
			if step.Undo.Transfer != "" {
				p.Group = "downloads"
			} else if step.Undo.Action == media.UndoByRemoving {
				p.Risk = gate.Destructive
			}
		}
	}
	if steps == nil {
		return nil, fault.New(fault.Unsupported, "Change %d (%s) cannot be undone.", entry.ID, entry.Tool).Fix(reversible)
	}
	p.Prepare = func(ctx context.Context) (*gate.Change, error) {
		change := &gate.Change{Warnings: left, Total: fmt.Sprintf("This undoes change %d, which %s made with %s.", entry.ID, entry.Caller, entry.Tool)}
		change.Depend("change", entry.ID)
		for i, step := range steps {
			r := &reversal{Call: c, change: change, Undo: step.Undo, instance: p.Targets[i], key: fmt.Sprintf("undo %d/%d", entry.ID, i)}
			if err := r.plan(ctx); err != nil {
				return nil, err
			}
		}
		return change, nil
	}
	return p, nil
}

// reversal is the undoing of one logged step.
type reversal struct {
	*catalog.Call
	*media.Undo
	change   *gate.Change
	instance config.Instance
	key      string
}

// plan refuses its own step when the thing has gone or changed. Any other failure fails the call.
func (r *reversal) plan(ctx context.Context) error {
	prepare, known := map[media.UndoAction]func(context.Context) error{
		media.UndoByEditing: r.edit, media.UndoByRemoving: r.remove, media.UndoByRestoring: r.restore,
		media.UndoByPausing: r.transfer, media.UndoByResuming: r.transfer,
	}[r.Action]
	if !known {
		return fault.New(fault.Unsupported, "That change was made by a newer bosun.").Fix("Undo it there.")
	}
	err := prepare(ctx)
	if fault.Is(err, fault.Conflict) || fault.Is(err, fault.StaleReference) {
		r.step(gate.Informational, nil, "Undo the change to %q.", r.Name).Refusal = fault.From(err)
		return nil
	}
	return err
}

func (r *reversal) step(severity gate.Severity, send func(context.Context) error, format string, values ...any) *gate.Step {
	summary := fmt.Sprintf(format, values...)
	return r.change.Add(&gate.Step{
		Instance: r.instance.Name, Key: r.key + " " + summary, Send: send,
		Effects: []gate.Effect{{Application: r.instance.App.Name, Instance: r.instance.Name, Severity: severity, Summary: summary}},
		// The app's state says whether it is undone already, so no receipt needs to.
		Holds: func(context.Context) (bool, error) { return false, nil },
	})
}

func (r *reversal) alreadyUndone() error {
	r.step(gate.Informational, nil, "%q is already as it was.", r.Name)
	return nil
}

func (r *reversal) changedSince(how string) error {
	return fault.New(fault.Conflict, "%q %s since, so it is left alone.", r.Name, how).Fix("Look at it as it is now, and change it directly if that is still wanted.")
}
