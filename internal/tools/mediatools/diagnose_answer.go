package mediatools

import (
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/redact"
	"bosun/internal/tools/titles"
)

const (
	// diagnosisBytes leaves room for the count of what is omitted.
	diagnosisBytes = answerBytes - 500
	evidenceCap    = 200
	// evidencePerRequest is how many lines a finding keeps in a list of requests.
	evidencePerRequest = 2
)

type diagnosis struct {
	// Examined counts the requested titles.
	Examined   *int               `json:"examined,omitzero"`
	Findings   []findingRow       `json:"findings"`
	Candidates []titles.Candidate `json:"candidates,omitzero"`
	Choices    []choice           `json:"choices,omitzero"`
	// Omitted counts by cause the findings that there was no room for.
	Omitted   map[diagnose.Cause]int `json:"omitted,omitempty"`
	Notes     []string               `json:"notes,omitzero"`
	Unchecked []catalog.Problem      `json:"unchecked"`
}

type findingRow struct {
	Cause    diagnose.Cause `json:"cause"`
	Subject  string         `json:"subject"`
	Instance string         `json:"instance"`
	Summary  string         `json:"summary"`
	Evidence []string       `json:"evidence"`
	Until    string         `json:"until,omitzero"`
	Fix      fix            `json:"fix,omitzero"`
}

// answer shows as many findings as fit, and always the most decisive one.
func (d *diagnoser) answer(findings []finding) diagnosis {
	result := d.result
	result.Unchecked = catalog.ProblemsOf(d.reader.Unchecked())
	result.Omitted = map[diagnose.Cause]int{}
	if len(findings) == 0 && result.Notes == nil && result.Unchecked != nil {
		result.Notes = []string{"No cause could be established, which does not mean that all is well. See unchecked."}
	}

	offer := d.call.Offer()
	room := diagnosisBytes - encodedSize(result)
	rows := make([]*findingRow, len(findings))
	for _, at := range priorityOrder(findings) {
		row := d.row(findings[at], offer)
		room -= encodedSize(row) + len(",")
		if room < 0 && at > 0 {
			result.Omitted[row.Cause]++
			continue
		}
		rows[at] = &row
	}

	for _, row := range rows {
		if row != nil {
			result.Findings = append(result.Findings, *row)
		}
	}
	if len(result.Omitted) > 0 {
		result.Notes = append(result.Notes, "The least decisive findings are only counted. Ask about one title or season to see them.")
	}
	return result
}

// priorityOrder returns the findings' positions, each title's first before any title's second.
func priorityOrder(findings []finding) []int {
	var firsts, others []int
	seen := map[*facts.Case]bool{}
	for at, f := range findings {
		if seen[f.about] {
			others = append(others, at)
			continue
		}
		seen[f.about] = true
		firsts = append(firsts, at)
	}
	return append(firsts, others...)
}

func (d *diagnoser) row(f finding, offer []catalog.Offered) findingRow {
	evidence := f.Evidence
	if d.in.aboutRequests() {
		evidence = requestEvidence(f)
	}

	return findingRow{
		Cause:    f.Cause,
		Subject:  f.Subject,
		Instance: f.Instance,
		Summary:  f.Summary,
		Evidence: lists.Map(evidence, func(text string) string { return redact.Cap(text, evidenceCap) }),
		Until:    f.Until,
		Fix:      d.fixFor(f, offer),
	}
}

// requestEvidence shortens a finding's evidence, and adds who is waiting unless the finding is Seerr's own.
func requestEvidence(f finding) []string {
	evidence := slices.Clone(f.Evidence[:min(len(f.Evidence), evidencePerRequest)])

	var requesters []string
	for _, desk := range f.about.Facts.Desks {
		if desk.Name == f.Instance {
			return evidence
		}
		for _, request := range desk.Title.Requests {
			if request.Open() {
				requesters = lists.AppendNew(requesters, request.By.DisplayName)
			}
		}
	}

	if names := strings.Join(requesters, ", "); names != "" {
		evidence = append(evidence, "requested by "+names)
	}
	return evidence
}

// Grade implements catalog.Graded.
func (d diagnosis) Grade() gate.Status { return catalog.PartialIf(len(d.Unchecked) > 0) }
