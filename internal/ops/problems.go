package ops

import (
	"context"
	"fmt"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// ReportProblem files an issue about a title, as the user that the client acts as. It fills in the issue's RecordID.
func (p *Planner) ReportProblem(to facts.Seerr, entry *facts.Entry, issue media.NewIssue) error {
	reporter, err := p.facts.Reporter(to)
	if err != nil {
		return err
	}
	if !reporter.MayReport {
		return fault.New(fault.NotPermitted, "%q may not report problems in %s.", reporter.User.DisplayName, to.Name).
			Fix("Its owner can give them the Report Issues permission under Users.")
	}

	target, err := p.facts.ReportTarget(to, entry)
	if err != nil {
		return err
	}
	if err := checkReportable(to, entry, target, issue); err != nil {
		return err
	}
	issue.RecordID = target.RecordID

	isSame := func(open media.RequestIssue) bool {
		return open.By.ID == reporter.User.ID && open.Kind == issue.Kind && open.Season == issue.Season && open.Episode == issue.Episode
	}
	subject := fmt.Sprintf("issue/%d/%d/%s/%d/%d", reporter.User.ID, issue.RecordID, issue.Kind, issue.Season, issue.Episode)
	step := p.Change.Add(gate.NewStep(to.Instance, subject, "report"))
	step.Label = problemLabel(entry, issue)

	// Seerr takes the same report twice, and notifies its managers of each.
	if open, found := lists.Find(target.Title.OpenIssues, isSame); found {
		step.Say(gate.Informational, "%q already has an open report (%s) about %q: issue %d. This message is not sent; they can add to that one in %s.",
			reporter.User.DisplayName, issue.Kind, step.Label, open.ID, to.App.Title)
		return nil
	}

	step.Say(gate.Consequential, "Report a problem (%s) with %q as %q: %q", issue.Kind, step.Label, reporter.User.DisplayName, issue.Message)
	step.Confirm = func(ctx context.Context) (bool, error) {
		title, err := to.Client.Title(ctx, target.Title.Type, target.Title.TMDBID)
		_, found := lists.Find(title.OpenIssues, isSame)
		return found, err
	}
	step.Guard = func(ctx context.Context) error {
		filed, err := step.Confirm(ctx)
		if filed {
			return changedMeanwhile(step.Label, "the same problem has just been reported")
		}
		return err
	}
	step.Send = func(ctx context.Context) error {
		_, err := to.Client.Report(ctx, issue)
		return err
	}
	return nil
}

func checkReportable(to facts.Seerr, entry *facts.Entry, target facts.ReportTarget, issue media.NewIssue) error {
	if target.RecordID == 0 {
		return fault.New(fault.Unsupported, "%s has no record of %q, so it takes no report about it.", to.Name, entry.Label()).
			Fix("It learns of a title by a request or its own library scan. Try after its next scan, or tell whoever runs the server.")
	}
	if issue.Season == 0 {
		return nil
	}

	season := target.Title.Season(issue.Season)
	switch {
	case season == nil:
		return fault.New(fault.InvalidInput, "%s knows no season %d of %q.", to.Name, issue.Season, entry.Label()).
			Fix("Check the number, or leave it out and say it in the message.")
	case season.Episodes > 0 && issue.Episode > season.Episodes:
		return fault.New(fault.InvalidInput, "%s knows only %s in season %d of %q.", to.Name, media.Count(season.Episodes, "episode"), issue.Season, entry.Label()).
			Fix("Check the number, or leave it out and say it in the message.")
	}
	return nil
}

func problemLabel(entry *facts.Entry, issue media.NewIssue) string {
	switch {
	case issue.Episode > 0:
		return entry.Name + " " + media.Episode{Season: issue.Season, Number: issue.Episode}.Code()
	case issue.Season > 0:
		return media.SeasonName(entry.Name, issue.Season)
	}
	return entry.Label()
}
