package gate_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
)

// journal notes what is recorded and what is sent, in order.
type journal struct {
	entries []string
	broken  bool
}

func (j *journal) Begin(_ context.Context, change gate.Record) (gate.Recording, error) {
	if j.broken {
		return nil, errors.New("disk full")
	}
	for _, step := range change.Steps {
		j.entries = append(j.entries, fmt.Sprintf("record %s, was %v", step.Key, step.Before))
	}
	return j, nil
}

func (*journal) Step(int, gate.StepRecord) error { return nil }

func (j *journal) End(status gate.Status, _ string) { j.entries = append(j.entries, string(status)) }

func (j *journal) request(risk gate.Risk, sends ...func(context.Context) error) gate.Request {
	return gate.Request{
		Caller: gate.Caller{Name: "owner", Profile: gate.Manage}, Operation: gate.Operation{Tool: "change", Risk: risk},
		Prepare: func(context.Context) (*gate.Change, error) {
			change := &gate.Change{}
			for i, send := range sends {
				change.Add(&gate.Step{Key: fmt.Sprint(i), Before: "on", AnswerIsProof: true, Send: func(ctx context.Context) error {
					j.entries = append(j.entries, fmt.Sprint("send ", i))
					return send(ctx)
				}})
			}
			return change, nil
		},
	}
}

func (j *journal) expect(t *testing.T, want string) {
	t.Helper()
	if got := strings.Join(j.entries, "; "); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func accepted(ctx context.Context) error { return ctx.Err() }

func TestChangeIsSentOnlyOnceRecorded(t *testing.T) {
	j := &journal{broken: true}
	g := gate.New(j, time.Now)
	if _, err := g.Apply(t.Context(), j.request(gate.Write, accepted)); !fault.Is(err, fault.Storage) {
		t.Errorf("with a broken recorder: %v", err)
	}
	j.expect(t, "")

	j.broken = false
	if _, err := g.Apply(t.Context(), j.request(gate.Write, accepted)); err != nil {
		t.Error(err)
	}
	j.expect(t, "record 0, was on; send 0; success")
}

func TestRefusalIsRecordedAndAQuestionIsNot(t *testing.T) {
	j := &journal{}
	g, r := gate.New(j, time.Now), j.request(gate.Destructive, accepted)
	r.Approver = gate.NewPrompts(time.Now).First()
	if _, err := g.Apply(t.Context(), r); !errors.As(err, new(*gate.Ask)) {
		t.Errorf("with a person to ask: %v", err)
	}
	j.expect(t, "")

	r.Approver = nil
	if _, err := g.Apply(t.Context(), r); !fault.Is(err, fault.ApprovalUnavailable) {
		t.Errorf("with nobody to ask: %v", err)
	}
	j.expect(t, "record 0, was on; denied")
}

func TestCancelledCallFinishesItsWriteAndStartsNoOther(t *testing.T) {
	j := &journal{}
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	outcome, err := gate.New(j, time.Now).Apply(ctx, j.request(gate.Write, func(ctx context.Context) error {
		cancel()
		return ctx.Err()
	}, accepted))
	if err != nil || outcome.Results[0].State != gate.Succeeded || outcome.Results[1].State != gate.Skipped {
		t.Errorf("got %+v, %v", outcome, err)
	}
	j.expect(t, "record 0, was on; record 1, was on; send 0; partial")
}

func TestPanicInAWriteIsUnknownAndNotResent(t *testing.T) {
	j := &journal{}
	g := gate.New(j, time.Now)
	for range 2 {
		outcome, err := g.Apply(t.Context(), j.request(gate.Write, func(context.Context) error { panic("half-way") }))
		if err != nil || outcome.Receipt.State != gate.Unknown {
			t.Errorf("got %+v, %v", outcome, err)
		}
	}
	j.expect(t, "record 0, was on; send 0; outcome_unknown")
}
