package gate

import (
	"context"
	"errors"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// Recorder keeps the account of changes.
type Recorder interface {
	// Begin is called before anything is sent. If it fails, nothing is.
	Begin(ctx context.Context, change Record) (finish func(state State, summary string), err error)
}

// Record is a change as it is written down.
type Record struct {
	Caller    Caller
	Operation Operation
	Input     string
	Steps     []StepRecord
}

// StepRecord is one write as it is written down.
type StepRecord struct {
	Instance string `json:"instance,omitzero"`
	// Key is not stored, since it can hold an app's private id.
	Key     string `json:"-"`
	Summary string `json:"summary"`
	// State is filled in, in place, before the record is finished.
	State  State       `json:"state,omitzero"`
	Before any         `json:"before,omitzero"`
	After  any         `json:"after,omitzero"`
	Undo   *media.Undo `json:"undo,omitzero"`
}

func (s *Step) record(state State) StepRecord {
	return StepRecord{s.Instance, s.Key, s.Summary(), state, s.Before, s.After, s.Undo}
}

func (g *Gate) begin(ctx context.Context, r Request, rec Record) (func(State, string), error) {
	finish, err := g.recorder.Begin(ctx, rec)
	if err == nil && r.OnRecord != nil {
		r.OnRecord()
	}
	return finish, err
}

func unrecorded(err error) *fault.Error {
	failure := fault.New(fault.Storage, "The change could not be recorded, so it was not sent.")
	if cause, ok := errors.AsType[*fault.Error](err); ok {
		failure.Message, failure.Remedy = failure.Message+" "+cause.Message, cause.Remedy
	}
	return failure
}

func record(r Request, steps []*Step) Record {
	rec := Record{Caller: r.Caller, Operation: r.Operation, Input: r.Input}
	for _, step := range steps {
		rec.Steps = append(rec.Steps, step.record(""))
	}
	return rec
}

// deny records a refusal and returns it. A question that is still open is no refusal.
func (g *Gate) deny(ctx context.Context, r Request, steps []*Step, refusal error) error {
	if _, open := errors.AsType[*Ask](refusal); open {
		return refusal
	}
	if finish, err := g.begin(ctx, r, record(r, steps)); err == nil {
		finish(Denied, fault.From(refusal).Message)
	}
	return refusal
}

// Recorded runs an act of the owner's that is no tool, such as deciding an approval, with the same account as a change.
func Recorded(ctx context.Context, recorder Recorder, rec Record, act func() error) error {
	finish, err := recorder.Begin(ctx, rec)
	if err != nil {
		return unrecorded(err)
	}
	if err := act(); err != nil {
		finish(Failed, fault.From(err).Message)
		return err
	}
	finish(Succeeded, "")
	return nil
}
