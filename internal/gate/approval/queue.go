// Package approval is the queue of changes that wait for a person, for hosts
// that cannot show a form. Only the terminal and the dashboard decide; no tool can.
//
// An entry never outlives its connection's terms. It expires no later than the
// connection, and the database deletes it when the connection is revoked, rotated or changed.
package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// Lifetime is how long an entry can be decided on and then used.
const Lifetime = 24 * time.Hour

// MaxPending is how many entries one caller may have waiting.
const MaxPending = 50

// The states. An entry is removed once its caller has had the answer.
const (
	Pending  = "pending"
	Approved = "approved"
	Denied   = "denied"
)

// Entry is one parked change.
type Entry struct {
	ID        string     `json:"id"`
	Caller    string     `json:"caller"`
	Tool      string     `json:"tool"`
	Operation string     `json:"operation,omitzero"`
	Question  string     `json:"question"`
	State     string     `json:"state"`
	Created   media.Time `json:"created"`
	Expires   media.Time `json:"expires"`
}

const entryColumns = "id, caller, tool, operation, question, state, created, expires"

func (e *Entry) columns() []any {
	return []any{&e.ID, &e.Caller, &e.Tool, &e.Operation, &e.Question, &e.State, &e.Created, &e.Expires}
}

// Queue is the stored entries.
type Queue struct {
	Store    *store.Store
	Now      func() time.Time
	Redactor func() *redact.Redactor
	// Recorder is told of each decision before it takes effect.
	Recorder gate.Recorder
}

// Approve implements gate.Approver: it uses up a decision, or parks the question.
func (q *Queue) Approve(ctx context.Context, question gate.Question) error {
	var entry Entry
	err := q.Store.Transact(ctx, func(tx *sql.Tx) (err error) {
		entry, err = q.takeOrPark(tx, question)
		return err
	})
	if err != nil {
		return err
	}

	switch entry.State {
	case Approved:
		return nil
	case Denied:
		return fault.New(fault.ApprovalDeclined, "A person denied this change, so nothing changed.").Fix("Do not ask for it again unless the user does.")
	default:
		return stillWaiting(entry)
	}
}

// takeOrPark returns the question's entry, which is new if it had none. A decided entry is removed.
func (q *Queue) takeOrPark(tx *sql.Tx, question gate.Question) (Entry, error) {
	if _, err := tx.Exec(`DELETE FROM approvals WHERE expires <= ?`, q.Now().Unix()); err != nil {
		return Entry{}, err
	}

	var entry Entry
	err := tx.QueryRow(`SELECT `+entryColumns+` FROM approvals WHERE key = ?`, question.Key).Scan(entry.columns()...)
	if errors.Is(err, sql.ErrNoRows) {
		return q.park(tx, question)
	}
	if err != nil || entry.State == Pending {
		return entry, err
	}

	_, err = tx.Exec(`DELETE FROM approvals WHERE id = ?`, entry.ID)
	return entry, err
}

func (q *Queue) park(tx *sql.Tx, question gate.Question) (Entry, error) {
	now := q.Now()
	expires, err := expiry(tx, question.Caller, now)
	if err != nil {
		return Entry{}, err
	}

	// The same was asked before, on facts that have changed since.
	if _, err := tx.Exec(`DELETE FROM approvals WHERE intent = ? AND state != ?`, question.Intent, Denied); err != nil {
		return Entry{}, err
	}

	var waiting int
	owner := question.Caller.Owner()
	if err := tx.QueryRow(`SELECT count(*) FROM approvals WHERE owner = ? AND state = ?`, owner, Pending).Scan(&waiting); err != nil {
		return Entry{}, err
	}
	if waiting >= MaxPending {
		return Entry{}, fault.New(fault.RateLimit, "%d changes of this connection are already waiting for a person, so this one was not added.", waiting).
			Fix("Have them approved or denied first, with `bosun approvals`.")
	}

	redactor := q.Redactor()
	entry := Entry{
		ID:        "apr_" + strings.ToLower(rand.Text()[:8]),
		Caller:    redactor.Line(question.Caller.Label()),
		Tool:      question.Operation.Tool,
		Operation: question.Operation.Name,
		Question:  redactor.Lines(question.Whole),
		State:     Pending,
		Created:   media.At(now),
		Expires:   expires,
	}
	_, err = tx.Exec(`INSERT INTO approvals (key, owner, intent, subjects, `+entryColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		question.Key, owner, question.Intent, strings.Join(question.Subjects, " "),
		entry.ID, entry.Caller, entry.Tool, entry.Operation, entry.Question, entry.State, entry.Created, entry.Expires)
	return entry, err
}

// expiry is when a new entry of the caller's ends. It refuses a caller whose connection was revoked or changed during its call.
func expiry(tx *sql.Tx, caller gate.Caller, now time.Time) (media.Time, error) {
	expires := media.At(now.Add(Lifetime))
	if caller.Connection == "" {
		return expires, nil
	}

	connection, err := connections.OfCaller(tx, caller, now)
	if err != nil {
		return 0, err
	}
	if connection.Expires != 0 {
		return min(expires, connection.Expires), nil
	}
	return expires, nil
}

func stillWaiting(entry Entry) error {
	deadline := "within 24 hours"
	if entry.Expires < media.At(entry.Created.UTC().Add(Lifetime)) {
		deadline = "before this connection expires at " + entry.Expires.Stamp()
	}

	waiting := fault.New(fault.ApprovalPending, "Nothing has changed yet: this needs a person's yes and is waiting as %s.", entry.ID).
		Fix("Tell the user to run `bosun approvals approve %s` or to approve it in the dashboard, %s. Then ask for the same change again, and it will run once if nothing has changed.", entry.ID, deadline)
	waiting.Approval = entry.ID
	return waiting
}

// Waiting returns the undecided entries that viewer may see, oldest first.
func (q *Queue) Waiting(ctx context.Context, viewer gate.Caller) ([]Entry, error) {
	return store.Rows(ctx, q.Store, (*Entry).columns,
		`SELECT `+entryColumns+` FROM approvals WHERE state = ? AND expires > ? AND (? OR owner = ?) ORDER BY rowid`,
		Pending, q.Now().Unix(), viewer.IsAdmin(), viewer.Owner())
}

// Withdraw implements gate.Queue. An entry that it fails to remove still cannot run, since its key no longer fits the facts.
func (q *Queue) Withdraw(ctx context.Context, intent string, subjects []string) {
	listed, _ := json.Marshal(subjects) // They are plain text.
	_, _ = q.Store.Exec(ctx, `DELETE FROM approvals WHERE state != ? AND
		(intent = ? OR EXISTS (SELECT 1 FROM json_each(?) WHERE instr(approvals.subjects, value) > 0))`, Denied, intent, string(listed))
}
