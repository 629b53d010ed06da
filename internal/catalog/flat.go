package catalog

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog/jsontree"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
)

// Answer is a flat result: the value's fields at the top level, and as text a
// line or table row a record. It counts as failed if the value has a Failed method that says so.
func Answer(value any) Result { return flat{value} }

type flat struct{ value any }

func (f flat) Failed() bool {
	failing, ok := f.value.(interface{ Failed() bool })
	return ok && failing.Failed()
}

func (flat) Text(tree *jsontree.Node) string {
	if failure := tree.Get("error"); failure != nil && len(tree.Keys) == 2 {
		return fmt.Sprintf("error %s: %s %s", failure.Str("code"), failure.Str("message"), failure.Str("remediation"))
	}
	lines := tree.Lines()
	if plan := tree.Str("plan"); tree.Get("planOnly") != nil {
		lines = append(lines, "Nothing has changed. This connection may plan this but not apply it.")
	} else if plan != "" {
		lines = append(lines, fmt.Sprintf(`Nothing has changed yet. To apply, call again with {"mode":"apply","plan":%q}`, plan))
	}
	if len(lines) == 0 {
		return "Nothing found."
	}
	return strings.Join(lines, "\n")
}

// content is what is marshalled for a result.
func content(result Result) any {
	if f, ok := result.(flat); ok {
		return f.value
	}
	return result
}

// Problem is a failure as flat results show it.
type Problem struct {
	Instance    string     `json:"instance,omitzero"`
	Code        fault.Code `json:"code"`
	Message     string     `json:"message"`
	Remediation string     `json:"remediation"`
	Approval    string     `json:"approvalId,omitzero"`
}

// ProblemOf words a failure, or nothing, for an instance, which may be blank.
func ProblemOf(instance string, failure *fault.Error) *Problem {
	if failure == nil {
		return nil
	}
	return &Problem{instance, failure.Code, failure.Message, failure.Remedy, failure.Approval}
}

// ProblemsOf words what a reader could not check.
func ProblemsOf(unchecked []facts.Unchecked) []Problem {
	var problems []Problem
	for _, row := range unchecked {
		problem := ProblemOf(row.Instance, row.Failure)
		problem.Message = row.Message()
		problems = append(problems, *problem)
	}
	return problems
}

type failed struct {
	Status string   `json:"status"`
	Error  *Problem `json:"error"`
	cause  *fault.Error
}

func (failed) Failed() bool { return true }

// Failure is the flat result of a call that did nothing.
func Failure(failure *fault.Error) Result {
	return Answer(failed{Status: "error", Error: ProblemOf("", failure), cause: failure})
}

// Report is the flat account of a change. A tool embeds it beside its own fields.
type Report struct {
	// Status is planned, unchanged, applied, partial, failed or outcome_unknown.
	Status string `json:"status"`
	Plan   string `json:"plan,omitzero"`
	// PlanOnly is set when this caller may not apply the plan.
	PlanOnly bool `json:"planOnly,omitzero"`
	// Undoable says of a plan whether stack_undo could reverse it.
	Undoable *bool         `json:"undoable,omitzero"`
	Total    string        `json:"total,omitzero"`
	Effects  []EffectLine  `json:"effects"`
	Warnings []string      `json:"warnings,omitempty"`
	Receipt  *gate.Receipt `json:"receipt,omitzero"`
}

// EffectLine is one step of a Report.
type EffectLine struct {
	Instance string        `json:"instance,omitzero"`
	Severity gate.Severity `json:"severity,omitzero"`
	Summary  string        `json:"summary,omitzero"`
	// State is planned, unchanged, succeeded, failed, skipped or outcome_unknown.
	State      string   `json:"state"`
	References []string `json:"references,omitempty"`
	Warnings   []string `json:"warnings,omitempty"`
	Error      *Problem `json:"error,omitzero"`
}

// Failed reports whether nothing that was asked for is known to be so.
func (r Report) Failed() bool {
	return r.Status == string(gate.Failed) || r.Status == string(gate.Unknown)
}

// ReportOf words the gate's outcome.
func ReportOf(o *gate.Outcome) Report {
	r := Report{Total: o.Change.Total, Warnings: slices.Clip(o.Change.Warnings), Receipt: o.Receipt}
	r.Effects = lists.Map(o.Results, effectLine)

	switch o.Status() {
	case gate.StatusPlanned:
		r.Status = "planned"
		r.Plan = o.Plan
		r.PlanOnly = o.PlanOnly
		r.Undoable = new(o.Change.Undoable())
	case gate.StatusUnknown:
		r.Status = string(gate.Unknown)
	case gate.StatusError:
		r.Status = string(gate.Failed)
	case gate.StatusPartial:
		r.Status = string(gate.Partial)
	default:
		r.Status = "unchanged"
		if slices.ContainsFunc(r.Effects, func(line EffectLine) bool { return line.State == string(gate.Succeeded) }) {
			r.Status = "applied"
		}
	}

	if r.Total != "" && o.Receipt != nil && o.Status() != gate.StatusSuccess {
		r.Total = "Not every step was done. This was planned: " + r.Total
	}
	if o.Repeated {
		r.Warnings = append(r.Warnings, o.RepeatNote())
	}
	return r
}

func effectLine(result gate.Result) EffectLine {
	step := result.Step
	line := EffectLine{
		Instance: step.Instance, Summary: step.Summary(), State: string(result.State),
		References: step.References, Warnings: result.Warnings, Error: ProblemOf("", result.Err),
	}
	for _, severity := range []gate.Severity{gate.Informational, gate.Consequential, gate.Irreversible} {
		if slices.ContainsFunc(step.Effects, func(e gate.Effect) bool { return e.Severity == severity }) {
			line.Severity = severity
		}
	}
	if result.State == "" {
		line.State = "planned"
	} else if result.Unchanged() {
		line.State = "unchanged"
	}
	return line
}

// Reported is the Present of a change that has nothing to add to its Report.
func Reported(o *gate.Outcome, failure *fault.Error) Result {
	if failure != nil {
		return Failure(failure)
	}
	return Answer(ReportOf(o))
}
