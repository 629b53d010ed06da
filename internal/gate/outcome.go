package gate

import (
	"slices"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// Status is how a call stands, in replies, the log and routines.
type Status string

// The statuses.
const (
	// StatusStarted is a change that is being sent.
	StatusStarted Status = "started"
	// StatusPlanned was only worked out.
	StatusPlanned Status = "planned"
	// StatusWaiting is in the approval queue.
	StatusWaiting Status = "waiting"
	StatusDenied  Status = "denied"
	StatusSuccess Status = "success"
	// StatusAttention is a read that worked and found something wrong. The log has it as a success.
	StatusAttention Status = "attention"
	// StatusPartial could not read or do everything.
	StatusPartial Status = "partial"
	StatusError   Status = "error"
	StatusUnknown Status = "outcome_unknown"
)

// StatusOf is the status of a call that ended in a failure before anything was sent.
func StatusOf(failure *fault.Error) Status {
	switch failure.Code {
	case fault.ApprovalPending:
		return StatusWaiting
	case fault.NotPermitted, fault.ApprovalDeclined, fault.ApprovalUnavailable:
		return StatusDenied
	}
	return StatusError
}

// State is how one step, or the change behind a receipt, ended.
type State string

// The states.
const (
	Succeeded State = "succeeded"
	Failed    State = "failed"
	Unknown   State = "outcome_unknown"
	// Skipped was not sent: a guard no longer held, a step that it needs failed, or the call was stopped.
	Skipped State = "skipped"
	// NotSent is in the log for a step whose turn has not come.
	NotSent State = "not_sent"
	// Partial is a receipt's, when only some steps succeeded.
	Partial State = "partial"
)

// Result is how one step ended, or for a plan how it would begin. One that is still to be sent has no State.
type Result struct {
	Step     *Step
	State    State
	Err      *fault.Error
	Warnings []string
	// Partly is set when the step changed something without succeeding.
	Partly bool

	// sent is set once the write has left, in this call or an earlier one.
	sent bool
	// undo reverses what a step did in part.
	undo *media.Undo
	// lasting is its Partly.Lasting.
	lasting bool
	// tick orders the steps that were sent and the plans that were made.
	tick int64
}

// untried is a step's result before any write.
func untried(step *Step) Result {
	result := Result{Step: step, Err: step.Refusal, Warnings: slices.Clip(step.Warnings)}
	if step.Refusal != nil {
		result.State = Failed
	} else if step.Send == nil {
		result.State = Succeeded
	}
	return result
}

// Unchanged reports whether the step was already as asked.
func (r Result) Unchanged() bool { return r.State == Succeeded && !r.sent }

// acted reports whether the step changed something, or may have.
func (r Result) acted() bool { return r.sent && (r.State != Failed || r.Partly) }

// undone reports whether the step is known to have come to nothing, or to too little.
func (r Result) undone() bool { return r.State == Failed || r.State == Skipped }

func toSend(results []Result) (steps []*Step) {
	for _, result := range results {
		if result.State == "" {
			steps = append(steps, result.Step)
		}
	}
	return steps
}

// Outcome is the gate's answer.
type Outcome struct {
	Change  *Change
	Results []Result
	// Plan is set by planning, and Receipt by applying.
	Plan    string
	Receipt *Receipt
	// PlanOnly is set on a plan that its caller may not apply.
	PlanOnly bool
	// Repeated is set when nothing was sent because the receipt of an earlier call answered.
	Repeated bool

	tick int64
}

// Status sums up the steps.
func (o *Outcome) Status() Status {
	undone := 0
	for _, result := range o.Results {
		switch {
		case result.State == "":
			return StatusPlanned
		case result.State == Unknown:
			return StatusUnknown
		case result.undone():
			undone++
		}
	}

	switch undone {
	case 0:
		return StatusSuccess
	case len(o.Results):
		return StatusError
	}
	return StatusPartial
}

// StateOf returns how a step ended, or "" for one that was only planned.
func (o *Outcome) StateOf(step *Step) State {
	at := slices.IndexFunc(o.Results, func(result Result) bool { return result.Step.id() == step.id() })
	if at < 0 {
		return ""
	}
	return o.Results[at].State
}

// RepeatNote tells the caller of a repeat that nothing was sent.
func (o *Outcome) RepeatNote() string {
	if o.Status() == StatusSuccess {
		return "This change was already applied a moment ago. Nothing was sent again; this is its receipt."
	}
	return "This was tried a moment ago. Nothing was sent again; this is how that ended. To try afresh, make a new plan."
}

func (o *Outcome) receiptState() State {
	switch o.Status() {
	case StatusSuccess:
		return Succeeded
	case StatusPartial:
		return Partial
	case StatusUnknown:
		return Unknown
	}
	return Failed
}

// Receipt names one applied change.
type Receipt struct {
	Reference string `json:"reference"`
	State     State  `json:"state"`
}
