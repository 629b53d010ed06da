// Package activity is the log of every call. A change is written before it is
// sent, and one whose process died in between reads as outcome_unknown.
package activity

import (
	"cmp"
	"context"
	"log/slog"
	"strings"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/gate"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// Statuses lists those that an entry can have.
var Statuses = []gate.Status{
	gate.StatusStarted, gate.StatusPlanned, gate.StatusWaiting, gate.StatusSuccess,
	gate.StatusPartial, gate.StatusError, gate.StatusDenied, gate.StatusUnknown,
}

// Retention. Changes that were sent are counted apart, so that a flood of reads or refusals cannot push them out.
const (
	ReadLifetime   = 90 * 24 * time.Hour
	ChangeLifetime = 365 * 24 * time.Hour
	MaxReads       = 100_000
	MaxChanges     = 50_000
	pruneEvery     = 1000
	inputCap       = 2000
	outcomeCap     = 300
)

// Log writes and reads the activity.
type Log struct {
	Store    *store.Store
	Now      func() time.Time
	Redactor func() *redact.Redactor
	// Warn is told when calls begin to go unlogged.
	Warn *slog.Logger

	// failure is why the latest row could not be written, if it could not.
	failure atomic.Pointer[error]
	process process
}

// Trouble says why changes would be refused at present, or returns nil.
func (l *Log) Trouble() error {
	if failure := l.failure.Load(); failure != nil {
		return *failure
	}
	return l.Store.Check()
}

type row struct {
	caller    gate.Caller
	operation gate.Operation
	input     string
	status    gate.Status
	outcome   string
	took      time.Duration
	// steps and lease are nil but for a change.
	steps, lease any
	// process is blank but for a change.
	process string
}

func (l *Log) insert(ctx context.Context, r row) error {
	type inserted struct{ id, day, previousDay int64 }
	redactor := l.Redactor()
	database := l.Store
	if r.operation.Risk == gate.Read {
		database = l.Store.Unsynced()
	}
	rows, err := store.Rows(ctx, database, func(i *inserted) []any { return []any{&i.id, &i.day, &i.previousDay} }, `
		INSERT INTO activity (at, owner, caller, remote, tool, operation, tool_group, risk, input, status, duration_ms, outcome, steps, lease, process)
		VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)
		RETURNING id, at / 86400, coalesce((SELECT p.at FROM activity p WHERE p.id = activity.id - 1), at) / 86400`,
		l.Now().Add(-r.took).Unix(), r.caller.Owner(), redactor.Line(cmp.Or(r.caller.Via, r.caller.Label())), r.caller.Connection != "",
		redact.Cap(redactor.Line(r.operation.Tool), 64), r.operation.Name, r.operation.Group, r.operation.Risk.String(),
		redact.Cap(l.clean(rawJSON(r.input)), inputCap), r.status, r.took.Milliseconds(), l.outcomeText(r.outcome), r.steps, r.lease, r.process)
	if err != nil {
		if l.failure.Swap(&err) == nil {
			l.Warn.Warn("Calls are not being logged, and changes will be refused. " + err.Error())
		}
		return err
	}
	l.failure.Store(nil)
	if rows[0].id%pruneEvery == 0 || rows[0].day != rows[0].previousDay {
		l.prune(ctx)
	}
	return nil
}

type rawJSON string

func (r rawJSON) MarshalJSON() ([]byte, error) { return []byte(r), nil }

// clean returns a value as JSON with each of its texts redacted, or "".
func (l *Log) clean(value any) string {
	tree, err := jsontree.From(value)
	if err != nil {
		return ""
	}
	tree.MapText(l.Redactor().Line)
	encoded, _ := json.Marshal(tree) // It came from JSON.
	return string(encoded)
}

// prune is best effort: whatever it leaves goes next time.
func (l *Log) prune(ctx context.Context) {
	const sent = `(coalesce(steps, '[]') != '[]' AND status NOT IN ('` + string(gate.StatusDenied) + `', '` + string(gate.StatusWaiting) + `'))`
	for kind, keep := range map[string]struct {
		lifetime time.Duration
		count    int
	}{"NOT " + sent: {ReadLifetime, MaxReads}, "steps IS NOT NULL AND " + sent: {ChangeLifetime, MaxChanges}} {
		_, _ = l.Store.Exec(ctx, `DELETE FROM activity WHERE `+kind+` AND lease IS NULL AND
			(at < ? OR id <= (SELECT id FROM activity WHERE `+kind+` ORDER BY id DESC LIMIT 1 OFFSET ?))`,
			l.Now().Add(-keep.lifetime).Unix(), keep.count)
	}
}

// Called implements gate.Journal. A read goes on even if it cannot be logged.
func (l *Log) Called(ctx context.Context, call gate.Call) {
	status := call.Status
	if status == gate.StatusAttention {
		status = gate.StatusSuccess
	}
	_ = l.insert(ctx, row{caller: call.Caller, operation: call.Operation, input: call.Input, status: status, outcome: call.Outcome, took: call.Took})
}

func (l *Log) outcomeText(text string) string {
	return redact.Cap(l.Redactor().Line(strings.TrimSpace(text)), outcomeCap)
}
