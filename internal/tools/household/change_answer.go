package household

import (
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/tools/titles"
)

const (
	// maxEffectLines is how many steps are listed singly.
	maxEffectLines = 12
	// maxChangeCandidates is for all the names of a call.
	maxChangeCandidates = 3 * titles.MaxCandidates
)

// changeDetail is what a change has to say of the names that meant no one title.
type changeDetail struct {
	Candidates []titles.Candidate `json:"candidates,omitempty"`
	Unchecked  []catalog.Problem  `json:"unchecked,omitempty"`
}

type changeAnswer struct {
	catalog.Report
	changeDetail
}

func presenter(c *catalog.Call) func(*gate.Outcome, *fault.Error) catalog.Result {
	canUndo := catalog.Offers(c.Offer(), activity.UndoTool)
	return func(outcome *gate.Outcome, failure *fault.Error) catalog.Result {
		return presentChange(outcome, failure, canUndo)
	}
}

func presentChange(outcome *gate.Outcome, failure *fault.Error, canUndo bool) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}

	answer := changeAnswer{Report: catalog.ReportOf(outcome), changeDetail: *outcome.Change.Detail.(*changeDetail)}
	answer.Candidates = answer.Candidates[:min(len(answer.Candidates), maxChangeCandidates)]
	if answer.Undoable != nil && !canUndo {
		answer.Undoable = new(false)
	}
	if len(answer.Effects) > maxEffectLines {
		answer.Effects = condensed(answer.Effects, outcome.Results)
	}
	return catalog.Answer(answer)
}

// condensed gives one line to each run of steps that ended alike, such as a season's on one server.
func condensed(lines []catalog.EffectLine, results []gate.Result) []catalog.EffectLine {
	var short []catalog.EffectLine
	for start := 0; start < len(lines); {
		line := lines[start]
		end := start + 1
		for end < len(lines) && results[start].Step.Label != "" && results[end].Step.Label != "" && endedAlike(line, lines[end]) {
			end++
		}

		if more := end - start - 1; more > 0 {
			line.Summary += fmt.Sprintf(" Likewise %d more, up to %q.", more, results[end-1].Step.Label)
		}
		short = append(short, line)
		start = end
	}
	return short
}

func endedAlike(a, b catalog.EffectLine) bool {
	sameError := a.Error == b.Error || a.Error != nil && b.Error != nil && *a.Error == *b.Error
	return sameError && a.Instance == b.Instance && a.State == b.State && a.Severity == b.Severity && slices.Equal(a.Warnings, b.Warnings)
}
