package arr

import (
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
)

// present words the gate's answer.
func (t *task) present(o *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		result := newEnvelope(t.outcome(failure))
		result.Mutation = &mutation{}
		return result
	}
	d := o.Change.Detail.(*draft)
	out := t.outcome(overallFailure(o))
	out.Warnings = lists.AppendNew(slices.Concat(o.Change.Warnings, d.planner.Notes), out.Warnings...)
	out.Items = t.items(o, d)
	m := &mutation{Plan: o.Plan, Receipt: receiptOf(o)}
	if j := d.started(o); j != nil {
		m.Job = t.jobReference(j)
	}
	if o.Repeated {
		out.Warnings = append(out.Warnings, o.RepeatNote())
	} else {
		m.list(o, d.unpredictable)
		if d.data != nil {
			out.Data = d.data(o)
		}
	}
	result := newEnvelope(out)
	result.Mutation = m
	return result
}

// receiptOf has only mcp-arr's states. There a partial change's receipt has succeeded, and the envelope says partial.
func receiptOf(o *gate.Outcome) *gate.Receipt {
	if o.Receipt == nil || o.Receipt.State != gate.Partial {
		return o.Receipt
	}
	return &gate.Receipt{Reference: o.Receipt.Reference, State: gate.Succeeded}
}

func (m *mutation) list(o *gate.Outcome, unpredictable bool) {
	if o.Plan != "" {
		m.ReadSet, m.Undoable = o.Change.ReadSet(), new(o.Change.Undoable())
	}
	for _, step := range o.Change.Steps {
		if step.Refusal == nil {
			m.Requested = append(m.Requested, step.Effects...)
		}
		if o.Plan != "" && step.Sends() && !unpredictable {
			m.Predicted = append(m.Predicted, step.Effects...)
		}
	}
}

// items gives each reference its step's result, in the order of the arguments. Of several steps, the first that failed speaks for it.
func (t *task) items(o *gate.Outcome, d *draft) []item {
	items := []item{}
	for _, result := range o.Results {
		for _, reference := range result.Step.References {
			i := item{Reference: reference, Status: statusOK, Warnings: result.Warnings, Created: d.created(), Error: newProblem(result.Err, t.app)}
			if result.Err != nil {
				i.Status = statusError
			}

			at := slices.IndexFunc(items, func(other item) bool { return other.Reference == reference })
			if at < 0 {
				items = append(items, i)
			} else if items[at].Status == statusOK && result.Err != nil {
				items[at] = i
			}
		}
	}
	slices.SortStableFunc(items, func(a, b item) int {
		return slices.Index(t.References, a.Reference) - slices.Index(t.References, b.Reference)
	})
	return items
}

// overallFailure is nil unless a step's outcome is unknown or every step failed.
func overallFailure(o *gate.Outcome) *fault.Error {
	var failures []*fault.Error
	var codes []string
	for _, result := range o.Results {
		if result.State == gate.Unknown {
			return result.Err
		}
		if result.Err != nil {
			failures, codes = append(failures, result.Err), append(codes, string(result.Err.Code))
		}
	}
	if len(failures) == 0 || len(failures) < len(o.Results) {
		return nil
	}
	if slices.Sort(codes); codes[0] != codes[len(codes)-1] {
		return fault.New(fault.PartialFailure, "Every item failed: %s.", strings.Join(slices.Compact(codes), ", ")).Fix("See each item's own error.")
	}
	return failures[0]
}
