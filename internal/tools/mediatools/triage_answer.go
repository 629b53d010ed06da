package mediatools

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/media"
	"bosun/internal/ops"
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
		// A step that an earlier try sent has only its whole summary.
		answer.Effects[i].Summary = cmp.Or(t.headlines[result.Step], answer.Effects[i].Summary)
	}
	for _, group := range t.groups {
		answer.Stuck += len(group)
	}

	for _, detail := range groupDetails {
		answer.show(t, detail)
		if !tooLong(answer) {
			break
		}
	}
	return catalog.Answer(answer)
}

// Grade implements catalog.Graded.
func (t triaged) Grade() gate.Status { return catalog.PartialIf(len(t.Unchecked) > 0) }

// groupDetail is how much is told of each group, beside its count.
type groupDetail struct {
	rows            int
	evidence, words bool
}

// groupDetails goes from most to least: rows give way first, and then words.
var groupDetails = []groupDetail{
	{rows: 50, evidence: true, words: true},
	{rows: 20, evidence: true, words: true},
	{rows: 8, evidence: true, words: true},
	{rows: 3, evidence: true, words: true},
	{rows: 1, evidence: true, words: true},
	{rows: 1, words: true},
	{words: true},
	{},
}

func (t *triaged) show(from *triaging, detail groupDetail) {
	t.Groups = nil
	for _, group := range from.groups {
		shown := showGroup(group, detail.rows)
		if from.mayOverrule(group) {
			shown.Advice += " " + overruleAdvice
		}
		if !detail.evidence {
			shown.Evidence = ""
		}
		if !detail.words {
			shown.Summary = ""
			shown.Advice = ""
		}
		t.Groups = append(t.Groups, shown)

		if len(group) > detail.rows {
			t.Hint = "Each action covers its group's whole count. To list more downloads, give causes or instance."
		}
	}
}

// mayOverrule reports whether overruling the app is a remedy for each download of a group, and one that the caller has.
func (t *triaging) mayOverrule(group triage.Group) bool {
	unfit := func(d *triage.Decision) bool {
		return !d.Overrulable || d.Action != triage.Manual || d.ReadOnly || d.Unreleased(media.At(t.Now()))
	}
	return !slices.ContainsFunc(group, unfit) && mayImport(t.Call, t.Offer())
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
		shown.Advice = "Run this again once what is unchecked can be read, or the other downloads have been dealt with."
	case first.Action == triage.Manual && first.Note != "":
		shown.Advice = "If a person finds that safe: " + first.Advice
	case first.Action == triage.Manual:
		shown.Advice = first.Advice
	}
	for _, d := range group[:min(len(group), rows)] {
		shown.Downloads = append(shown.Downloads, stuckDownload{
			Instance: d.Manager.Name,
			Title:    ops.DownloadPurpose(d.Download.Download),
			Name:     redact.Cap(d.Name, shownNameCap),
			Until:    d.Until,
		})
	}
	return shown
}
