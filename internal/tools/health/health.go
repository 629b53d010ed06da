// Package health is health_check: one ranked list of what is wrong with the whole stack.
// The gather files read facts, and the others judge them without any I/O.
package health

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	// patience keeps the call inside the time that hosts wait, whatever the instances' own limits.
	patience = 18 * time.Second
	// Unless all are asked for, findings and unchecked items are each cut to about this much text.
	findingsBytes, uncheckedBytes = 4500, 1500
)

// Report is the state of the stack.
type Report struct {
	// Status is error or warning after the worst finding, else incomplete if anything is unchecked, else ok.
	Status   string    `json:"status"`
	Summary  string    `json:"summary"`
	Findings []Finding `json:"findings"`
	// Checked has a row for every enabled instance.
	Checked   []Checked         `json:"checked"`
	Unchecked []catalog.Problem `json:"unchecked,omitempty"`
}

// Checked is what was checked of one instance.
type Checked struct {
	Instance string `json:"instance"`
	// Usable is set when its address, credential and version are all good.
	Usable  bool     `json:"usable"`
	Version string   `json:"version,omitzero"`
	Checks  []string `json:"checks,omitempty"`
}

type input struct {
	All bool `json:"all" doc:"do not cut a long list"`
}

func Tools() []*catalog.Tool {
	return []*catalog.Tool{{
		Name: "health_check", Group: "health",
		Doc: "Check the whole stack: access, versions, app warnings, disks, indexers, containers and the wiring between apps. " +
			"Returns one ranked list, each finding with its cause and fix, and what could not be checked.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{Name: "check"}, func(ctx context.Context, c *catalog.Call, in *input) (catalog.Result, error) {
			report := Check(ctx, c.Stack, c.Now())
			if !in.All {
				report.shorten()
			}
			return catalog.Answer(report), nil
		})},
	}}
}

// Check asks all instances at once. Its texts have yet to pass the redactor.
func Check(ctx context.Context, apps *stack.Stack, now time.Time) Report {
	return checkWithin(ctx, apps, now, patience)
}

func checkWithin(ctx context.Context, apps *stack.Stack, now time.Time, limit time.Duration) (report Report) {
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	var w world
	for _, part := range stack.Gather(apps.Members, func(member stack.Member[stack.Adapter]) (*survey, error) { return examine(ctx, apps, member), nil }) {
		s := cmp.Or(part.Value, &survey{facts: &facts{Instance: part.From.Instance, down: part.Err}})
		slices.SortFunc(s.unchecked, func(a, b catalog.Problem) int { return strings.Compare(a.Message, b.Message) })
		w, report.Unchecked = append(w, s.facts), append(report.Unchecked, s.unchecked...)
		report.Checked = append(report.Checked, Checked{s.Name, s.down == nil, s.version, s.checked})
	}
	if len(w) == 0 {
		report.Unchecked = []catalog.Problem{{
			Code: fault.Unconfigured, Message: "No app is set up, so nothing was checked.",
			Remediation: "Run `bosun setup`, or set SONARR_URL and SONARR_API_KEY or the same for another app.",
		}}
	}
	report.Findings = judge(w, now)
	report.sumUp()
	return report
}

func (r *Report) sumUp() {
	var counts []string
	for _, severity := range bySeverity {
		if n := len(lists.Where(r.Findings, func(f Finding) bool { return f.Severity == severity })); n > 0 {
			counts = append(counts, media.Count(n, string(severity)))
		}
	}
	r.Summary = fmt.Sprintf("Found %s in %s.", cmp.Or(strings.Join(counts, ", "), "nothing wrong"), media.Count(len(r.Checked), "app"))
	r.Status = "ok"
	if len(r.Unchecked) > 0 {
		r.Status, r.Summary = "incomplete", r.Summary+fmt.Sprintf(" %s could not be made.", media.Count(len(r.Unchecked), "check"))
	}
	if len(r.Findings) > 0 && r.Findings[0].Severity != Notice {
		r.Status = string(r.Findings[0].Severity)
	}
}

// shorten drops the least pressing entries of a long report, and says so.
func (r *Report) shorten() {
	findings := fit(r.Findings, findingsBytes, func(f Finding) string { return f.Problem + f.Cause + f.Fix })
	unchecked := fit(r.Unchecked, uncheckedBytes, func(p catalog.Problem) string { return p.Message + p.Remediation })
	if left := len(r.Findings) - len(findings) + len(r.Unchecked) - len(unchecked); left > 0 {
		r.Summary += fmt.Sprintf(" %d of these are left out: call again with all: true.", left)
	}
	r.Findings, r.Unchecked = findings, unchecked
}

func fit[T any](list []T, room int, text func(T) string) []T {
	const otherFields = 90
	for i, item := range list {
		if room -= len(text(item)) + otherFields; room < 0 && i > 0 {
			return list[:i]
		}
	}
	return list
}
