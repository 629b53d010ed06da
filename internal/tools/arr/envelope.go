package arr

import (
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
)

const (
	statusOK           = "ok"
	statusPartial      = "partial"
	statusError        = "error"
	statusUnconfigured = "unconfigured"
	statusUnavailable  = "unavailable"
	statusUnsupported  = "unsupported"
)

// envelope is every arr_* result.
type envelope struct {
	Status       string    `json:"status"`
	Applications []outcome `json:"applications"`
	Warnings     []string  `json:"warnings"`
	Errors       []problem `json:"errors"`
	Mutation     *mutation `json:"mutation,omitzero"`
}

// outcome is one instance's part of the answer.
type outcome struct {
	Application  string                `json:"application"`
	Instance     string                `json:"instance,omitzero"`
	Status       string                `json:"status"`
	Warnings     []string              `json:"warnings"`
	Data         any                   `json:"data,omitzero"`
	Items        []item                `json:"items,omitzero"`
	Continuation *catalog.Continuation `json:"continuation,omitzero"`
	SnapshotAge  *int                  `json:"snapshotAgeSeconds,omitzero"`
	Error        *problem              `json:"error,omitzero"`
}

// item is what became of one reference.
type item struct {
	Reference string   `json:"reference"`
	Status    string   `json:"status"`
	Warnings  []string `json:"warnings"`
	Created   *link    `json:"created,omitzero"`
	Error     *problem `json:"error,omitzero"`
}

type problem struct {
	Code        fault.Code `json:"code"`
	Message     string     `json:"message"`
	Application string     `json:"application,omitzero"`
	Recoverable bool       `json:"recoverable"`
	Remediation string     `json:"remediation"`
	Approval    string     `json:"approvalId,omitzero"`
}

type mutation struct {
	Requested []gate.Effect `json:"requestedEffects"`
	Predicted []gate.Effect `json:"predictedEffects"`
	ReadSet   []gate.Fact   `json:"readSet,omitzero"`
	Plan      string        `json:"plan,omitzero"`
	Undoable  *bool         `json:"undoable,omitzero"`
	Job       string        `json:"job,omitzero"`
	Receipt   *gate.Receipt `json:"receipt,omitzero"`
}

func newProblem(failure *fault.Error, app string) *problem {
	if failure == nil {
		return nil
	}
	return &problem{failure.Code, failure.Message, app, failure.Code.Recoverable(), failure.Remedy, failure.Approval}
}

// refused is the result of a call that failed before any instance was chosen.
func refused(failure *fault.Error) catalog.Result {
	return &envelope{Status: statusError, Errors: []problem{*newProblem(failure, "")}}
}

func newEnvelope(outcomes ...outcome) *envelope {
	e := &envelope{Status: statusOK, Applications: outcomes}
	itemFailed := func(i item) bool { return i.Status != statusOK }
	switch {
	case !slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Status == statusOK }):
		e.Status = statusError
	case slices.ContainsFunc(outcomes, func(o outcome) bool { return o.Status != statusOK || slices.ContainsFunc(o.Items, itemFailed) }):
		e.Status = statusPartial
		e.Errors = []problem{*newProblem(fault.New(fault.PartialFailure, "Part of the call did not succeed.").
			Fix("See each application's and each item's own error."), "")}
	}
	return e
}

// Failed implements tool.Result.
func (e *envelope) Failed() bool { return e.Status == statusError }

// Grade implements catalog.Graded. The envelope is also partial for an app that the user does not have, which is no trouble.
func (e *envelope) Grade() gate.Status {
	return catalog.PartialIf(slices.ContainsFunc(e.Applications, func(o outcome) bool {
		itemFailed := slices.ContainsFunc(o.Items, func(i item) bool { return i.Status != statusOK })
		return itemFailed || o.Status != statusOK && o.Status != statusUnconfigured
	}))
}
