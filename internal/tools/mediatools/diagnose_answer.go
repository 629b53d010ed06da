package mediatools

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/judge/diagnose"
	"bosun/internal/redact"
)

const (
	// diagnosisBytes leaves room for the count of what is omitted.
	diagnosisBytes = answerBytes - 500
	evidenceCap    = 200
)

type diagnosis struct {
	// Examined counts the requested titles.
	Examined   *int        `json:"examined,omitzero"`
	Findings   []shown     `json:"findings"`
	Candidates []candidate `json:"candidates,omitzero"`
	// Omitted counts by cause the findings that there was no room for.
	Omitted   map[diagnose.Cause]int `json:"omitted,omitempty"`
	Notes     []string               `json:"notes,omitzero"`
	Unchecked []catalog.Problem      `json:"unchecked"`
}

type shown struct {
	Cause    diagnose.Cause `json:"cause"`
	Subject  string         `json:"subject"`
	Instance string         `json:"instance"`
	Summary  string         `json:"summary"`
	Evidence []string       `json:"evidence"`
	Until    string         `json:"until,omitzero"`
	Fix      fix            `json:"fix,omitzero"`
}

// finding remembers its title.
type finding struct {
	diagnose.Finding
	of *matter
}

func (q *inquiry) note(format string, args ...any) {
	q.result.Notes = append(q.result.Notes, fmt.Sprintf(format, args...))
}

func (q *inquiry) findingsOf(matters []*matter) (findings []finding) {
	for _, m := range matters {
		own := diagnose.Judge(&m.Facts)
		for _, f := range own {
			// In a list of what is stuck, the episodes that have arrived are not news.
			if f.Cause != diagnose.None || q.in.Scope != openRequestsScope || len(own) == 1 {
				findings = append(findings, finding{f, m})
			}
		}
	}
	slices.SortStableFunc(findings, func(a, b finding) int { return diagnose.Compare(a.Finding, b.Finding) })
	return findings
}

// answer shows as many findings as fit: each title's first before any title's second.
func (q *inquiry) answer(findings []finding) diagnosis {
	d := q.result
	d.Unchecked, d.Omitted = q.unchecked(), map[diagnose.Cause]int{}
	if len(findings) == 0 && d.Notes == nil && d.Unchecked != nil {
		d.Notes = []string{"No cause could be established, which does not mean that all is well. See unchecked."}
	}
	room, offer := diagnosisBytes-encodedSize(d), q.Offer()
	rows, seen := make([]*shown, len(findings)), map[*matter]bool{}
	var firsts, others []int
	for at, f := range findings {
		if seen[f.of] {
			others = append(others, at)
		} else {
			firsts, seen[f.of] = append(firsts, at), true
		}
	}
	for _, at := range append(firsts, others...) {
		row := q.show(findings[at], offer)
		if room -= encodedSize(row) + len(","); room >= 0 || at == 0 {
			rows[at] = &row
		} else {
			d.Omitted[row.Cause]++
		}
	}
	for _, row := range rows {
		if row != nil {
			d.Findings = append(d.Findings, *row)
		}
	}
	if len(d.Omitted) > 0 {
		d.Notes = append(d.Notes, "The least decisive findings are only counted. Ask about one title or season to see them.")
	}
	return d
}

func (q *inquiry) show(f finding, offer []catalog.Offered) shown {
	row := shown{Cause: f.Cause, Subject: f.Subject, Instance: f.Instance, Summary: f.Summary, Until: f.Until, Fix: q.fixFor(f, offer)}
	evidence := f.Evidence
	if q.in.Scope == openRequestsScope {
		evidence = evidence[:min(len(evidence), 2)]
		if by := requestersOf(f.of); by != "" && !slices.ContainsFunc(f.of.Desks, func(d diagnose.Desk) bool { return d.Name == f.Instance }) {
			evidence = append(slices.Clip(evidence), "requested by "+by)
		}
	}
	for _, text := range evidence {
		row.Evidence = append(row.Evidence, redact.Cap(text, evidenceCap))
	}
	return row
}

func requestersOf(m *matter) string {
	var names []string
	for _, desk := range m.Desks {
		for _, r := range desk.Title.Requests {
			if r.Open() && !slices.Contains(names, r.By.DisplayName) {
				names = append(names, r.By.DisplayName)
			}
		}
	}
	return strings.Join(names, ", ")
}
