package activity

import (
	"context"
	"slices"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/store"
)

// UndoTool is the tool whose entries name, as the id in their input, the change that they reverse.
const UndoTool = "stack_undo"

// lookBack bounds how many of a caller's changes are searched for the last.
const lookBack = 200

// LastChange returns the caller's latest change that has not been undone, reversible or not.
//
// Local hosts with the same flags are one caller. So a process goes by its own changes if it has
// made any, and otherwise by those of processes that have ended, as after a restart.
func (l *Log) LastChange(ctx context.Context, caller gate.Caller) (last Entry, found bool, err error) {
	changes, err := l.entries(ctx, `owner = ? AND steps IS NOT NULL AND tool != ?`, []any{caller.Owner(), UndoTool}, lookBack)
	if err != nil {
		return Entry{}, false, err
	}
	changes = lists.Where(changes, func(e Entry) bool {
		refused := e.Status == gate.StatusDenied || e.Status == gate.StatusWaiting
		return !refused && slices.ContainsFunc(e.Steps(), Step.MayHaveHappened)
	})

	undone, err := l.undone(ctx)
	if err != nil {
		return Entry{}, false, err
	}

	isOwn := func(e Entry) bool { return caller.Connection != "" || l.process.is(e.process) }
	hasOwn := slices.ContainsFunc(changes, isOwn)
	last, found = lists.Find(changes, func(e Entry) bool {
		return !slices.Contains(undone, e.ID) && (isOwn(e) || !hasOwn && l.hasEnded(e.process))
	})
	return last, found, nil
}

// undone returns the ids of the entries that stand reversed. An undo that was itself undone reverses nothing.
func (l *Log) undone(ctx context.Context) (ids []int, err error) {
	type undo struct{ id, target int }
	undos, err := store.Rows(ctx, l.Store, func(u *undo) []any { return []any{&u.id, &u.target} }, `
		SELECT id, coalesce(input ->> '$.id', 0) FROM activity
		WHERE steps IS NOT NULL AND tool = ? AND status = ? AND json_valid(input) ORDER BY id DESC`,
		UndoTool, gate.StatusSuccess)

	for _, undo := range undos {
		if !slices.Contains(ids, undo.id) {
			ids = append(ids, undo.target)
		}
	}
	return ids, err
}
