package admin

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

const reversible = "Monitoring, profile and tag edits, an add with no files yet, a pause, a watched mark, and a record removed without its files can be undone."

type undoArgs struct {
	ID int `json:"id" arg:"min=1" doc:"from stack_activity; default: this connection's last change"`
}

// UndoTools returns stack_undo, which plans the inverse of a logged change and
// sends it through the gate with that inverse's own group and risk.
func UndoTools(log *activity.Log) []*catalog.Tool {
	propose := func(c *catalog.Call, in *undoArgs) (*catalog.Proposal, error) {
		entry, err := changeToUndo(log, c.Caller, in.ID)
		if err != nil {
			return nil, err
		}
		// The plan, the receipt and the log are for this very change, whichever is the last by then.
		c.Arguments["id"] = entry.ID
		return proposeUndo(c, entry)
	}

	return []*catalog.Tool{{
		Name: activity.UndoTool, Group: "stack", Needs: apps.All.Names(),
		Doc:        "Reverse a logged change, if nothing has changed it since. " + reversible,
		Operations: []*catalog.Operation{catalog.Change(catalog.Spec{Risk: gate.Destructive}, propose)},
	}}
}

// changeToUndo never takes an older change in place of the last: "undo that" means the last, reversible or not.
func changeToUndo(log *activity.Log, caller gate.Caller, id int) (activity.Entry, error) {
	ctx := context.Background()
	missing := fault.New(fault.InvalidInput, "The log has no such change that this connection may undo.").
		Fix("Find its id with stack_activity and changesOnly.")

	if id == 0 {
		last, found, err := log.LastChange(ctx, caller)
		if err == nil && !found {
			return last, missing
		}
		return last, err
	}

	entries, err := log.List(ctx, activity.Filter{Viewer: caller, ID: id, ChangesOnly: true}, 1)
	if err != nil {
		return activity.Entry{}, err
	}
	if len(entries) == 0 {
		return activity.Entry{}, missing
	}
	return entries[0], nil
}

func proposeUndo(c *catalog.Call, entry activity.Entry) (*catalog.Proposal, error) {
	if !entry.Ended() {
		return nil, fault.New(fault.Conflict, "Change %d is %s, so there is nothing to undo.", entry.ID, entry.Status).Fix("See stack_activity.")
	}

	proposal := &catalog.Proposal{Group: "arr", Risk: gate.Write, Present: catalog.Reported}
	var undos []*media.Undo
	var irreversible []string
	for _, step := range slices.Backward(lists.Where(entry.Steps(), activity.Step.MayHaveHappened)) {
		if step.Undo == nil {
			irreversible = append(irreversible, "This part cannot be undone: "+step.Summary)
			continue
		}
		instance, _ := c.Stack.Settings.Instance(step.Instance)
		if !instance.Enabled {
			return nil, fault.New(fault.Unconfigured, "%s is no longer enabled.", step.Instance).Fix("Enable it, then undo.")
		}

		undos = append(undos, step.Undo)
		proposal.Targets = append(proposal.Targets, instance)
		if step.Undo.Transfer != "" {
			proposal.Group = "downloads"
		}
		if step.Undo.Mark != nil {
			proposal.Group = gate.Household
		}
		if step.Undo.Action == media.UndoByRemoving {
			proposal.Risk = gate.Destructive
		}
	}
	if undos == nil {
		return nil, fault.New(fault.Unsupported, "Change %d (%s) cannot be undone.", entry.ID, entry.Tool).Fix(reversible)
	}

	proposal.Prepare = func(ctx context.Context) (*gate.Change, error) {
		planner := ops.NewPlanner(ctx, c.Facts)
		change := planner.Change
		change.Warnings = irreversible
		change.Total = fmt.Sprintf("This undoes change %d, which %s made with %s.", entry.ID, entry.Caller, entry.Tool)

		for i, undo := range undos {
			if err := planner.Undo(proposal.Targets[i], undo); err != nil {
				return nil, err
			}
		}
		return change, nil
	}
	return proposal, nil
}
