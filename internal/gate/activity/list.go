package activity

import (
	"context"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/store"
)

// Entry is one logged call.
type Entry struct {
	ID     int        `json:"id"`
	Time   media.Time `json:"time"`
	Caller string     `json:"caller"`
	// Remote tells a policy from a local client of the same name.
	Remote     bool        `json:"remote,omitzero"`
	Tool       string      `json:"tool"`
	Operation  string      `json:"operation,omitzero"`
	Group      string      `json:"group,omitzero"`
	Risk       string      `json:"risk"`
	Input      string      `json:"input,omitzero"`
	Status     gate.Status `json:"status"`
	DurationMs int         `json:"durationMs"`
	Outcome    string      `json:"outcome"`

	Owner   string `json:"-"`
	steps   string
	process string
}

// Step is one write of a logged change.
type Step struct {
	Instance string         `json:"instance,omitzero"`
	Summary  string         `json:"summary"`
	State    gate.State     `json:"state,omitzero"`
	Partly   bool           `json:"partly,omitzero"`
	Error    string         `json:"error,omitzero"`
	Before   jsontext.Value `json:"before,omitzero"`
	After    jsontext.Value `json:"after,omitzero"`
	Undo     *media.Undo    `json:"undo,omitzero"`
}

// MayHaveHappened includes a step whose end was never learnt.
func (s Step) MayHaveHappened() bool {
	return s.Partly || s.State != gate.Failed && s.State != gate.Skipped && s.State != gate.NotSent
}

// Ended reports whether the entry is of a change that was let through and is no longer being sent.
func (e Entry) Ended() bool {
	return e.Status != gate.StatusDenied && e.Status != gate.StatusWaiting && e.Status != gate.StatusStarted
}

// Steps returns the writes of a change, and none for any other call.
func (e Entry) Steps() (steps []Step) {
	_ = json.Unmarshal([]byte(e.steps), &steps) // Blank for a read.
	return steps
}

// Filter selects entries. A zero field selects all.
type Filter struct {
	// Viewer limits the entries to those that it may see.
	Viewer       gate.Caller
	ID           int
	Caller, Tool string
	Status       gate.Status
	Window       media.Window
	ChangesOnly  bool
	// Before is an id that all entries are older than.
	Before int
}

// List returns at most limit entries, newest first.
func (l *Log) List(ctx context.Context, f Filter, limit int) ([]Entry, error) {
	where, args := f.where()
	return l.entries(ctx, where, args, limit)
}

func (l *Log) entries(ctx context.Context, where string, args []any, limit int) ([]Entry, error) {
	l.settleAbandoned(ctx)
	return store.Rows(ctx, l.Store, func(e *Entry) []any {
		return []any{&e.ID, &e.Time, &e.Owner, &e.Caller, &e.Remote, &e.Tool, &e.Operation, &e.Group, &e.Risk, &e.Input, &e.Status, &e.DurationMs, &e.Outcome, &e.steps, &e.process}
	}, `SELECT id, at, owner, caller, remote, tool, operation, tool_group, risk, input, status, duration_ms, outcome, coalesce(steps, ''), process
		FROM activity WHERE `+where+` ORDER BY id DESC LIMIT ?`, append(args, limit)...)
}

func (f Filter) where() (string, []any) {
	where, args := "TRUE", []any{}
	and := func(applies bool, condition string, values ...any) {
		if applies {
			where, args = where+" AND "+condition, append(args, values...)
		}
	}
	and(!f.Viewer.IsAdmin(), "owner = ?", f.Viewer.Owner())
	and(f.ID != 0, "id = ?", f.ID)
	and(f.Before != 0, "id < ?", f.Before)
	and(f.Caller != "", "? COLLATE NOCASE IN (caller, substr(caller, 1, instr(caller, '"+gate.ViewerMark+"') - 1))", f.Caller)
	and(f.Tool != "", "tool = ?", f.Tool)
	and(f.Status != "", "status = ?", f.Status)
	and(f.Window.From != 0, "at >= ?", f.Window.From)
	and(f.Window.To != 0, "at <= ?", f.Window.To)
	and(f.ChangesOnly, "steps IS NOT NULL")
	return where, args
}
