package gate

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"bosun/internal/fault"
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
	Instance, Key, Summary string
	Before, After          any
}

func record(r Request, steps []*Step) Record {
	rec := Record{Caller: r.Caller, Operation: r.Operation, Input: r.Input}
	for _, step := range steps {
		rec.Steps = append(rec.Steps, StepRecord{step.Instance, step.Key, step.Summary(), step.Before, step.After})
	}
	return rec
}

// deny records a refusal and returns it. A question that is still open is no refusal.
func (g *Gate) deny(ctx context.Context, r Request, steps []*Step, refusal error) error {
	if _, open := errors.AsType[*Ask](refusal); open {
		return refusal
	}
	if finish, err := g.recorder.Begin(ctx, record(r, steps)); err == nil {
		finish(Denied, fault.From(refusal).Message)
	}
	return refusal
}

// LogRecorder writes each change to a log, once before it is sent and once after.
type LogRecorder struct{ Log slog.Handler }

// Begin implements Recorder.
func (l LogRecorder) Begin(ctx context.Context, change Record) (func(State, string), error) {
	write := func(message string, attrs ...any) error {
		entry := slog.NewRecord(time.Now(), slog.LevelInfo, message, 0)
		entry.Add("caller", change.Caller.Name, "tool", change.Operation.Tool, "operation", change.Operation.Name)
		entry.Add(attrs...)
		return l.Log.Handle(ctx, entry)
	}
	for _, step := range change.Steps {
		if err := write("change", "instance", step.Instance, "effect", step.Summary); err != nil {
			return nil, err
		}
	}
	return func(state State, summary string) { _ = write("change ended", "state", state, "summary", summary) }, nil
}
