// Package approval is the queue of changes that wait for a person, for hosts
// that cannot show a form. Only the terminal and the dashboard decide; no tool can.
package approval

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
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
	var id, state string
	err := q.Store.Transact(ctx, func(tx *sql.Tx) error {
		if _, err := tx.Exec(`DELETE FROM approvals WHERE expires <= ?`, q.Now().Unix()); err != nil {
			return err
		}
		err := tx.QueryRow(`SELECT id, state FROM approvals WHERE key = ?`, question.Key).Scan(&id, &state)
		switch {
		case errors.Is(err, sql.ErrNoRows):
			id, state = "apr_"+strings.ToLower(rand.Text()[:8]), Pending
			return q.park(tx, id, question)
		case err == nil && state != Pending:
			_, err = tx.Exec(`DELETE FROM approvals WHERE id = ?`, id)
		}
		return err
	})
	switch {
	case err != nil || state == Approved:
		return err
	case state == Denied:
		return fault.New(fault.ApprovalDeclined, "A person denied this change, so nothing changed.").Fix("Do not ask for it again unless the user does.")
	}
	waiting := fault.New(fault.ApprovalPending, "Nothing has changed yet: this needs a person's yes and is waiting as %s.", id).
		Fix("Tell the user to run `bosun approvals approve %s` or to approve it in the dashboard, within 24 hours. Then ask for the same change again, and it will run once.", id)
	waiting.Approval = id
	return waiting
}

func (q *Queue) park(tx *sql.Tx, id string, question gate.Question) error {
	var waiting int
	owner := question.Caller.Owner()
	if err := tx.QueryRow(`SELECT count(*) FROM approvals WHERE owner = ? AND state = ?`, owner, Pending).Scan(&waiting); err != nil {
		return err
	}
	if waiting >= MaxPending {
		return fault.New(fault.RateLimit, "%d changes of this connection are already waiting for a person, so this one was not added.", waiting).
			Fix("Have them approved or denied first, with `bosun approvals`.")
	}
	now, redactor := q.Now(), q.Redactor()
	_, err := tx.Exec(`INSERT INTO approvals (key, owner, `+entryColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		question.Key, owner, id, redactor.Line(question.Caller.Name), question.Operation.Tool, question.Operation.Name,
		redactor.Lines(question.Whole), Pending, now.Unix(), now.Add(Lifetime).Unix())
	return err
}

// Waiting returns the undecided entries that viewer may see, oldest first.
func (q *Queue) Waiting(ctx context.Context, viewer gate.Caller) ([]Entry, error) {
	return store.Rows(ctx, q.Store, (*Entry).columns,
		`SELECT `+entryColumns+` FROM approvals WHERE state = ? AND expires > ? AND (? OR owner = ?) ORDER BY rowid`,
		Pending, q.Now().Unix(), viewer.IsAdmin(), viewer.Owner())
}

// Decide records a person's answer. It can be changed until the caller has used it.
func (q *Queue) Decide(ctx context.Context, person gate.Caller, id string, yes bool) (Entry, error) {
	unknown := fault.New(fault.StaleReference, "No such approval is waiting: it has expired, has been used, or the id is mistyped.").
		Fix("`bosun approvals list` shows what is waiting.")
	found, err := store.Rows(ctx, q.Store, (*Entry).columns,
		`SELECT `+entryColumns+` FROM approvals WHERE id = ? AND expires > ?`, strings.ToLower(strings.TrimSpace(id)), q.Now().Unix())
	if err != nil {
		return Entry{}, err
	}
	if len(found) == 0 {
		return Entry{}, unknown
	}
	entry, verb := found[0], "deny"
	if entry.State = Denied; yes {
		entry.State, verb = Approved, "approve"
	}
	_, asked, _ := strings.Cut(entry.Question, "\n")
	return entry, gate.Recorded(ctx, q.Recorder, gate.Record{
		Caller: person, Operation: gate.Operation{Tool: "approvals", Name: verb, Risk: gate.Write}, Input: `{"id":"` + entry.ID + `"}`,
		Steps: []gate.StepRecord{{Key: entry.ID, Summary: "For " + entry.Caller + " " + asked}},
	}, func() error {
		changed, err := q.Store.Exec(ctx, `UPDATE approvals SET state = ? WHERE id = ?`, entry.State, entry.ID)
		if err == nil && changed == 0 {
			return unknown
		}
		return err
	})
}
