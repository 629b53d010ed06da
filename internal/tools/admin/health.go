package admin

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"time"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/health"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/store"
	"bosun/internal/tools/requests"
)

const (
	// healthPatience keeps the call inside the time that hosts wait, whatever the instances' own limits.
	healthPatience = 18 * time.Second

	// Unless all are asked for, findings and unchecked items are each cut to about this much text.
	findingsBytes  = 4500
	uncheckedBytes = 1500
)

// HealthReport is the state of the stack.
type HealthReport struct {
	// Status is error or warning after the worst finding, else incomplete if anything is unchecked, else ok.
	Status   string           `json:"status"`
	Summary  string           `json:"summary"`
	Findings []health.Finding `json:"findings"`
	// Checked has a row for every enabled instance.
	Checked   []CheckedInstance `json:"checked"`
	Unchecked []catalog.Problem `json:"unchecked,omitempty"`
}

// Grade implements catalog.Graded.
func (r HealthReport) Grade() gate.Status {
	if r.Status == "error" || r.Status == "warning" {
		return gate.StatusAttention
	}
	return catalog.PartialIf(len(r.Unchecked) > 0)
}

// CheckedInstance is what was checked of one.
type CheckedInstance struct {
	Instance string `json:"instance"`
	// Usable is set when its address, credential and version are all good.
	Usable  bool     `json:"usable"`
	Version string   `json:"version,omitzero"`
	Checks  []string `json:"checks,omitempty"`
}

type healthArgs struct {
	All bool `json:"all" doc:"do not cut a long list"`
}

func (p Plane) healthTool() *catalog.Tool {
	return &catalog.Tool{
		Name:  "health_check",
		Group: "health",
		Doc: "Check the whole stack: access, versions, app warnings, disks, indexers, containers and the wiring between apps. " +
			"Returns one ranked list, each finding with its cause and fix, and what could not be checked.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{Name: "check"}, p.answerHealth)},
	}
}

func (p Plane) answerHealth(ctx context.Context, c *catalog.Call, in *healthArgs) (catalog.Result, error) {
	report := CheckHealth(ctx, c.Stack, p.Store, c.Now)
	for i, finding := range report.Findings {
		if finding.FailsRequests {
			advice := requests.AccessTo(c, finding.Instances[0]).Advice(media.Retry, 0)
			report.Findings[i].Fix = strings.TrimSpace(finding.Fix + " " + advice)
		}
	}
	if !in.All {
		report.shorten()
	}

	return catalog.Answer(report), nil
}

// CheckHealth asks all instances at once. Its texts have yet to pass the redactor.
func CheckHealth(ctx context.Context, apps *stack.Stack, database *store.Store, now func() time.Time) HealthReport {
	ctx, cancel := context.WithTimeout(ctx, healthPatience)
	defer cancel()

	var report HealthReport
	known := &health.Facts{Now: now()}

	for _, checkup := range facts.New(ctx, apps, facts.Options{Now: now}).Checkups() {
		instance := checkup.Facts
		known.Instances = append(known.Instances, instance)

		report.Checked = append(report.Checked, CheckedInstance{
			Instance: instance.Name,
			Usable:   instance.Down == nil,
			Version:  instance.Version,
			Checks:   checkup.Checked,
		})
		for _, why := range checkup.Unchecked {
			report.Unchecked = append(report.Unchecked, *catalog.ProblemOf(instance.Name, why))
		}
	}

	if err := database.Verify(); err != nil {
		known.DatabaseFault = fault.From(err)
	}

	if len(known.Instances) == 0 {
		report.Unchecked = append(report.Unchecked, catalog.Problem{
			Code:        fault.Unconfigured,
			Message:     "No app is set up, so nothing was checked.",
			Remediation: "Run `bosun setup`, or set SONARR_URL and SONARR_API_KEY or the same for another app.",
		})
	}

	report.Findings = health.Judge(known)
	report.Status = report.status()
	report.Summary = report.summary()

	return report
}

func (r *HealthReport) status() string {
	switch {
	case len(r.Findings) > 0 && r.Findings[0].Severity != health.Notice:
		return string(r.Findings[0].Severity)
	case len(r.Unchecked) > 0:
		return "incomplete"
	}

	return "ok"
}

func (r *HealthReport) summary() string {
	var counts []string
	for _, severity := range health.Severities {
		findings := lists.Where(r.Findings, func(f health.Finding) bool { return f.Severity == severity })
		if len(findings) > 0 {
			counts = append(counts, media.Count(len(findings), string(severity)))
		}
	}

	found := cmp.Or(strings.Join(counts, ", "), "nothing wrong")
	summary := fmt.Sprintf("Found %s in %s.", found, media.Count(len(r.Checked), "app"))
	if len(r.Unchecked) > 0 {
		summary += fmt.Sprintf(" %s could not be made.", media.Count(len(r.Unchecked), "check"))
	}

	return summary
}

// shorten drops the least pressing entries of a long report, and says so.
func (r *HealthReport) shorten() {
	before := len(r.Findings) + len(r.Unchecked)

	r.Findings = firstThatFit(r.Findings, findingsBytes, func(f health.Finding) string { return f.Problem + f.Cause + f.Fix })
	r.Unchecked = firstThatFit(r.Unchecked, uncheckedBytes, func(p catalog.Problem) string { return p.Message + p.Remediation })

	if dropped := before - len(r.Findings) - len(r.Unchecked); dropped > 0 {
		r.Summary += fmt.Sprintf(" %d of these are left out: call again with all: true.", dropped)
	}
}

// firstThatFit keeps at least one item.
func firstThatFit[T any](list []T, room int, text func(T) string) []T {
	const otherFields = 90

	for i, item := range list {
		room -= len(text(item)) + otherFields
		if room < 0 && i > 0 {
			return list[:i]
		}
	}

	return list
}
