// Package requests is requests_change, which approves, declines and retries other people's requests in Seerr.
package requests

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Tool is the tool's name.
const Tool = "requests_change"

// maxRequests keeps a question short enough to be read.
const maxRequests = 20

var apps = []string{seerr.App.Name}

type input struct {
	RequestIDs []int `json:"requestIds" arg:"min=1 items=20" doc:"left out: all that are pending, or for retry failed"`
}

// Tools returns the group's one tool.
func Tools() []*catalog.Tool {
	return []*catalog.Tool{{
		Name:      Tool,
		Group:     gate.Requests,
		Doc:       "Approve or decline pending Seerr requests, or retry failed ones. Always asks the user, naming each title, requester and destination.",
		Selector:  "intent",
		Needs:     apps,
		OpenWorld: true,
		Operations: []*catalog.Operation{
			operation(media.Approve, gate.Write),
			// Seerr's pages offer no way back from a refusal.
			operation(media.Decline, gate.Destructive),
			operation(media.Retry, gate.Write),
		},
	}}
}

func operation(verdict media.Verdict, risk gate.Risk) *catalog.Operation {
	spec := catalog.Spec{Name: string(verdict), Apps: apps, Risk: risk, AlwaysAsks: true}

	return catalog.Change(spec, func(c *catalog.Call, in *input) (*catalog.Proposal, error) {
		from := c.Facts.Seerrs()[0]
		return &catalog.Proposal{
			Targets: []config.Instance{from.Instance},
			Prepare: func(ctx context.Context) (*gate.Change, error) {
				return plan(c.Facts.Again(ctx), from, verdict, in.RequestIDs)
			},
			Present: present,
		}, nil
	})
}

// appliesTo is the one state that a verdict is for. Seerr itself takes any verdict in any state.
func appliesTo(verdict media.Verdict) media.RequestLabel {
	if verdict == media.Retry {
		return media.RequestFailed
	}
	return media.RequestPending
}

func plan(reader *facts.Reader, from facts.Seerr, verdict media.Verdict, named []int) (*gate.Change, error) {
	user, err := reader.Decider(from)
	if err != nil {
		return nil, err
	}
	if !user.MayDecide {
		return nil, fault.New(fault.NotPermitted, "This connection acts as the Seerr user %q, who lacks Manage Requests, so nothing changed.", user.DisplayName).
			Fix("Seerr's admin can grant it under Users, or %s the request in Seerr.", verdict)
	}

	change := &gate.Change{}
	ids := lists.AppendNew(nil, named...)
	if named == nil {
		ids, err = chooseAll(reader, from, verdict, change)
		if err != nil {
			return nil, err
		}
	}

	var decisions []*decision
	for i, found := range reader.RequestCases(from, ids) {
		d := &decision{reader: reader, from: from, verdict: verdict, id: ids[i], found: found}
		if found.Err != nil && !d.isAboutItAlone(found.Err) {
			return nil, found.Err
		}

		change.Add(d.step())
		decisions = append(decisions, d)
	}

	if sent := len(lists.Where(change.Steps, (*gate.Step).Sends)); sent > 0 {
		change.Total = fmt.Sprintf("%s %s as the Seerr user %q.", imperative(verdict), media.Count(sent, "request"), user.DisplayName)
	}
	change.Detail = decisions
	return change, nil
}

// chooseAll picks the requests for a call that names none.
func chooseAll(reader *facts.Reader, from facts.Seerr, verdict media.Verdict, change *gate.Change) ([]int, error) {
	state := appliesTo(verdict)
	ids, err := reader.RequestsIn(from, state)
	if err != nil {
		return nil, err
	}

	switch {
	case len(ids) == 0:
		change.Total = fmt.Sprintf("Seerr has no %s request.", state)
	case len(ids) > maxRequests:
		change.Warn("These are the oldest %d of %d %s requests. Call again for the rest.", maxRequests, len(ids), state)
		ids = ids[:maxRequests]
	}

	change.Holds = func(ctx context.Context) (bool, error) {
		now, err := reader.Again(ctx).RequestsIn(from, state)
		return !slices.ContainsFunc(now, func(id int) bool { return !slices.Contains(ids, id) }), err
	}
	return ids, nil
}

func present(o *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}

	report := catalog.ReportOf(o)
	decisions, _ := o.Change.Detail.([]*decision)
	for i, result := range o.Results {
		d, found := lists.Find(decisions, func(d *decision) bool { return d.subject() == result.Step.Subject })
		if found && d.caveat != "" && result.State == gate.Succeeded {
			report.Effects[i].Warnings = append(slices.Clip(result.Warnings), d.caveat)
		}
	}
	return catalog.Answer(report)
}
