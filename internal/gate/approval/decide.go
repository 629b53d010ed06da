package approval

import (
	"context"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/store"
)

// Decide records a person's answer. A yes can be taken back until the caller has used it. A no is final.
func (q *Queue) Decide(ctx context.Context, person gate.Caller, id string, yes bool) (Entry, error) {
	entry, err := q.decidable(ctx, strings.ToLower(strings.TrimSpace(id)), yes)
	if err != nil {
		return Entry{}, err
	}

	verb := "deny"
	entry.State = Denied
	if yes {
		verb = "approve"
		entry.State = Approved
	}

	_, asked, _ := strings.Cut(entry.Question, "\n")
	record := gate.Record{
		Caller:    person,
		Operation: gate.Operation{Tool: "approvals", Name: verb, Risk: gate.Write},
		Input:     `{"id":"` + entry.ID + `"}`,
		Steps:     []gate.StepRecord{{Key: entry.ID, Summary: "For " + entry.Caller + " " + asked}},
	}
	return entry, gate.Recorded(ctx, q.Recorder, record, func() error {
		// The condition is part of the write, since another process may have denied the entry since it was read.
		changed, err := q.Store.Exec(ctx, `UPDATE approvals SET state = ?1 WHERE id = ?2 AND (state != ?3 OR ?1 = ?3)`, entry.State, entry.ID, Denied)
		if err != nil || changed == 1 {
			return err
		}

		if _, err := q.decidable(ctx, entry.ID, yes); err != nil {
			return err
		}
		return notWaiting()
	})
}

// decidable returns the entry if it can still be given that answer.
func (q *Queue) decidable(ctx context.Context, id string, yes bool) (Entry, error) {
	found, err := store.Rows(ctx, q.Store, (*Entry).columns, `SELECT `+entryColumns+` FROM approvals WHERE id = ? AND expires > ?`, id, q.Now().Unix())
	if err != nil {
		return Entry{}, err
	}
	if len(found) == 0 {
		return Entry{}, notWaiting()
	}

	if yes && found[0].State == Denied {
		return Entry{}, fault.New(fault.ApprovalDeclined, "That change was denied, and a no is final.").
			Fix("If you want it after all, have the assistant ask for it until it waits as a new entry.")
	}
	return found[0], nil
}

func notWaiting() error {
	return fault.New(fault.StaleReference, "No such approval is waiting: it has expired or been used, its connection was revoked or changed, or the id is mistyped.").
		Fix("`bosun approvals list` shows what is waiting.")
}
