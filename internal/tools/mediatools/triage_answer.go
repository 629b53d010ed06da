package mediatools

import (
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type triaged struct {
	catalog.Report
	// Stuck and Moving count downloads.
	Stuck     int               `json:"stuck"`
	Moving    int               `json:"moving"`
	Groups    []stuckGroup      `json:"groups"`
	Unchecked []catalog.Problem `json:"unchecked,omitempty"`
	Hint      string            `json:"hint,omitzero"`
}

type stuckGroup struct {
	Cause  diagnose.Cause `json:"cause"`
	Action triage.Action  `json:"action"`
	// KeepsFiles is set when the downloads leave the queue but not their client.
	KeepsFiles bool   `json:"keepsFiles,omitzero"`
	Count      int    `json:"count"`
	Summary    string `json:"summary,omitzero"`
	// Evidence is the first download's.
	Evidence  string          `json:"evidence,omitzero"`
	Advice    string          `json:"advice,omitzero"`
	Downloads []stuckDownload `json:"downloads"`
}

type stuckDownload struct {
	Instance string     `json:"instance"`
	Title    string     `json:"title,omitzero"`
	Name     string     `json:"name,omitzero"`
	Until    media.Time `json:"until,omitzero"`
}

func presentTriage(o *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}
	t := o.Change.Detail.(*triaging)
	answer := triaged{Report: catalog.ReportOf(o), Moving: t.moving, Unchecked: catalog.ProblemsOf(t.reader.Unchecked())}
	for i, result := range o.Results {
		answer.Effects[i].Summary = t.headlines[result.Step]
	}
	answer.Effects = slices.DeleteFunc(answer.Effects, func(line catalog.EffectLine) bool { return line.Summary == "" })
	for _, group := range t.groups {
		answer.Stuck += len(group)
	}
	// Every group is always there with its count. Rows give way first, and then words.
	for _, fit := range []struct {
		rows            int
		evidence, words bool
	}{{50, true, true}, {20, true, true}, {8, true, true}, {3, true, true}, {1, true, true}, {1, false, true}, {0, false, true}, {0, false, false}} {
		answer.Groups, answer.Hint = nil, ""
		for _, group := range t.groups {
			shown := showGroup(group, fit.rows)
			if !fit.evidence {
				shown.Evidence = ""
			}
			if !fit.words {
				shown.Summary, shown.Advice = "", ""
			}
			if answer.Groups = append(answer.Groups, shown); len(group) > fit.rows {
				answer.Hint = "Each action covers its group's whole count. To list more downloads, give causes or instance."
			}
		}
		if !tooLong(answer) {
			break
		}
	}
	return catalog.Answer(answer)
}

func showGroup(group triage.Group, rows int) stuckGroup {
	const evidenceCap = 160
	first := group[0]
	shown := stuckGroup{
		Cause: first.Cause, Action: first.Action, KeepsFiles: first.Action.Removes() && !first.Erase, Count: len(group),
		Summary: strings.TrimSpace(first.Summary + " " + first.Note), Evidence: redact.Cap(strings.Join(first.Evidence, "; "), evidenceCap),
	}
	switch {
	case first.Action == triage.Hold:
		shown.Advice = "Run this again once what is unchecked can be read, or the other imports are done."
	case first.Action == triage.Manual && first.Note != "":
		shown.Advice = "If a person finds that safe: " + first.Advice
	case first.Action == triage.Manual:
		shown.Advice = first.Advice
	}
	for _, d := range group[:min(len(group), rows)] {
		shown.Downloads = append(shown.Downloads, stuckDownload{d.Manager.Name, subjectOf(&d.Download.Download), redact.Cap(d.Name, shownNameCap), d.Until})
	}
	return shown
}
