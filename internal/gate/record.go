package gate

import (
	"context"
	"errors"
	"time"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Recorder keeps the account of changes.
type Recorder interface {
	// Begin is called before anything is sent. If it fails, nothing is.
	Begin(ctx context.Context, change Record) (Recording, error)
}

// Recording is the account of one change that has begun.
type Recording interface {
	// Step replaces the record of the step at a place. If it fails, nothing more is sent.
	Step(place int, step StepRecord) error
	// End closes the account. With a blank summary the steps speak for themselves.
	End(status Status, summary string)
}

// Journal is told of each call that the gate did not record as a change.
type Journal interface {
	Called(ctx context.Context, call Call)
}

// Call is a call that has ended.
type Call struct {
	Caller    Caller
	Operation Operation
	// Input holds only arguments that passed their checks, since a stray one may be a credential.
	Input   string
	Status  Status
	Outcome string
	Took    time.Duration
}

// Record is a change as it is written down.
type Record struct {
	Caller    Caller
	Operation Operation
	Input     string
	Steps     []StepRecord
}

// StepRecord is one write as it is written down. Its JSON is a stored format.
type StepRecord struct {
	Instance string `json:"instance,omitzero"`
	// Key is not stored, since it can hold an app's private id.
	Key     string `json:"-"`
	Label   string `json:"-"`
	Summary string `json:"summary"`
	State   State  `json:"state,omitzero"`
	// Partly is set when the step changed something without succeeding.
	Partly bool        `json:"partly,omitzero"`
	Error  string      `json:"error,omitzero"`
	Before any         `json:"before,omitzero"`
	After  any         `json:"after,omitzero"`
	Undo   *media.Undo `json:"undo,omitzero"`
}

func (r *Result) record() StepRecord {
	step := r.Step
	record := StepRecord{
		Instance: step.Instance,
		Key:      step.Key,
		Label:    step.Label,
		Summary:  step.Summary(),
		State:    r.State,
		Partly:   r.Partly,
		Before:   step.Before,
		After:    step.After,
		Undo:     step.Undo,
	}

	if r.State == "" {
		record.State = NotSent
	}
	if r.Err != nil {
		record.Error = r.Err.Message
	}
	if r.undo != nil {
		record.Undo = r.undo
	}
	return record
}

// recordedResults are the steps that this call is to send and, beside those, the ones that it refuses.
func recordedResults(outcome *Outcome) (recorded []*Result) {
	if len(toSend(outcome.Results)) == 0 {
		return nil
	}
	for i := range outcome.Results {
		result := &outcome.Results[i]
		if result.State == "" || result.State == Failed && !result.sent {
			recorded = append(recorded, result)
		}
	}
	return recorded
}

// nothingSent says why a change had no step to send.
func nothingSent(outcome *Outcome) string {
	if failed, ok := lists.Find(outcome.Results, func(result Result) bool { return result.Err != nil }); ok {
		return "Nothing was sent. " + failed.Err.Message
	}
	return "Nothing was sent, since it was already as asked."
}

func (g *Gate) begin(ctx context.Context, r Request, steps []StepRecord) (Recording, error) {
	recording, err := g.recorder.Begin(ctx, Record{Caller: r.Caller, Operation: r.Operation, Input: r.Input, Steps: steps})
	if err == nil && r.OnRecord != nil {
		r.OnRecord()
	}
	return recording, err
}

func unrecorded(err error) *fault.Error {
	failure := fault.New(fault.Storage, "The change could not be recorded, so it was not sent.")
	if cause, ok := errors.AsType[*fault.Error](err); ok {
		failure.Message += " " + cause.Message
		failure.Remedy = cause.Remedy
	}
	return failure
}

// refuse records that a change was denied or has to wait, and returns the refusal.
// A question that is still open in a form is neither.
func (g *Gate) refuse(ctx context.Context, r Request, steps []*Step, refusal error) error {
	if _, open := errors.AsType[*Ask](refusal); open {
		return refusal
	}

	records := lists.Map(steps, func(step *Step) StepRecord { return (&Result{Step: step}).record() })
	if recording, err := g.begin(ctx, r, records); err == nil {
		failure := fault.From(refusal)
		recording.End(StatusOf(failure), failure.Message)
	}
	return refusal
}

// Recorded runs an act of the owner's that is no tool, such as deciding an approval, with the same account as a change.
func Recorded(ctx context.Context, recorder Recorder, record Record, act func() error) error {
	recording, err := recorder.Begin(ctx, record)
	if err != nil {
		return unrecorded(err)
	}

	if err := act(); err != nil {
		recording.End(StatusError, fault.From(err).Message)
		return err
	}
	recording.End(StatusSuccess, "")
	return nil
}
