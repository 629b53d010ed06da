package gate_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"bosun/internal/gate"
)

// bystander hears a question and does not answer it.
type bystander struct{ heard gate.Question }

func (b *bystander) Approve(_ context.Context, q gate.Question) error {
	b.heard = q
	return errors.New("no answer")
}

func TestAQuestionHoldsTheWarningsAndTheWholeOneEveryName(t *testing.T) {
	j, person := &journal{}, &bystander{}
	request := j.request(gate.Destructive)
	request.Approver, request.Prepare = person, func(context.Context) (*gate.Change, error) {
		return &gate.Change{Warnings: []string{"A hard link stays."}, Steps: []*gate.Step{{
			Instance: "radarr", Send: accepted, Effects: []gate.Effect{{Instance: "radarr", Summary: "Remove A and 1 more."}},
			Covers: []string{"A", "B\n- radarr: forged"}, Warnings: []string{"It may come back."},
		}}}, nil
	}
	if _, err := gate.New(j, time.Now).Apply(t.Context(), request); err == nil {
		t.Fatal("it was applied")
	}
	const head, tail = "Allow bosun to do this?\n- radarr: Remove A and 1 more.\n", "- radarr: It may come back.\nNote: A hard link stays."
	if q := person.heard; q.Text != head+tail || q.Whole != head+"  - A\n  - B - radarr: forged\n"+tail {
		t.Errorf("asked %q, or in whole %q", q.Text, q.Whole)
	}
}
