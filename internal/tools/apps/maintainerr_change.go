package apps

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps/maintainerr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Days is required: without it Maintainerr restarts the countdown, which can bring a postponed date forward.
type maintainerrPostponeInput struct {
	CollectionID int    `json:"collectionId" arg:"required min=1"`
	MediaID      string `json:"mediaId" arg:"required len=64" doc:"from collection_items"`
	Days         int    `json:"days" arg:"required min=1 max=3650"`
}

func maintainerrPostpone(ctx context.Context, t onMaintainerr, in *maintainerrPostponeInput) (*gate.Change, error) {
	family, err := t.Client.Family(ctx, in.MediaID)
	if err != nil {
		return nil, err
	}
	title := family.Item.Title

	collection, err := t.Client.Collection(ctx, in.CollectionID)
	if err != nil {
		return nil, err
	}
	members, err := t.Client.Joined(ctx, collection.ID)
	if err != nil {
		return nil, err
	}
	joined := members[in.MediaID]
	if joined == 0 {
		return nil, fault.New(fault.StaleReference, "%q is not in %q.", title, collection.Title).Fix("Read collection_items again.")
	}

	subject := fmt.Sprintf("countdown %d %s", collection.ID, in.MediaID)
	if !collection.Acts() {
		return steps(t.already(subject, fmt.Sprintf("Nothing is due to happen to %q in %q, which is inactive or has no action.", title, collection.Title))), nil
	}
	due := collection.Due(joined)

	schedule, err := t.Client.Schedule(ctx, family.Item.Kind)
	if err != nil {
		return nil, err
	}
	countdowns := schedule.Countdowns(family.All()...)

	step := gate.NewStep(t.Instance, subject, fmt.Sprint("postpone by ", in.Days))
	step.Before = due

	// The date is a guess until Maintainerr names it, since it counts from midnight in its own time zone.
	describe := func(until media.Time) {
		step.After = until
		step.Effects = nil
		step.Say(gate.Consequential, "Postpone %q in %q from %s to %s.", title, collection.Title, deadline(due), deadline(until))

		if until-media.At(t.Call.Now()) < secondsInDay {
			noteResult(step, "That is less than a day from now.")
		}
		sooner := lists.Where(countdowns, func(other maintainerr.Countdown) bool {
			return other.Collection.ID != collection.ID && deletes(other) && other.Due < until
		})
		if len(sooner) > 0 {
			noteResult(step, "That does not keep it until then. %s", describeCountdowns(t, sooner))
		}
	}
	describe(postponed(due, media.At(t.Call.Now()), in.Days))

	var answered media.Time
	step.Send = func(ctx context.Context) (err error) {
		answered, err = t.Client.Postpone(ctx, collection.ID, in.MediaID, in.Days)
		if answered != 0 {
			describe(answered)
		}
		return err
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Joined(ctx, collection.ID)
		if err != nil || now[in.MediaID] <= joined {
			return false, err
		}

		// Without a date in the answer, the countdown tells it.
		if until := collection.Due(now[in.MediaID]); answered == 0 && until != step.After {
			describe(until)
		}
		return true, nil
	}

	postponement := steps(step)
	postponement.Depend(subject, due)
	return postponement, nil
}

const secondsInDay = 24 * 60 * 60

// postponed is when a countdown should end. An overdue one counts from the last midnight, whose time of day due has.
func postponed(due, now media.Time, days int) media.Time {
	daysOverdue := max(now-due, 0) / secondsInDay
	return due + (daysOverdue+media.Time(days))*secondsInDay
}

// deadline has the time too, unless the day begins then in UTC.
func deadline(at media.Time) string {
	if at%secondsInDay == 0 {
		return at.Day()
	}
	return at.Stamp()
}

type maintainerrRunRuleInput struct {
	RuleID int `json:"ruleId" arg:"required min=1"`
}

// runnableRule is an active rule and the collection that it fills.
type runnableRule struct {
	rule       maintainerr.Rule
	collection maintainerr.Collection
}

// terms are what a yes to running it is given to.
func (r runnableRule) terms() string {
	return gate.Digest(r.rule.Definition, r.collection.ID, r.collection.Active, r.collection.Action, r.collection.AfterDays)
}

func readRunnableRule(ctx context.Context, t onMaintainerr, id int) (runnableRule, error) {
	rules, err := t.Client.Rules(ctx)
	if err != nil {
		return runnableRule{}, err
	}

	rule, found := lists.Find(rules, func(r maintainerr.Rule) bool { return r.ID == id })
	if !found {
		return runnableRule{}, fault.New(fault.StaleReference, "%s has no rule %d.", t.Name, id).Fix("Read rules for the ids.")
	}
	if !rule.Active {
		return runnableRule{}, fault.New(fault.Conflict, "The rule %q is not active.", rule.Name).Fix("Activate it in Maintainerr first.")
	}

	collection, err := t.Client.Collection(ctx, rule.CollectionID)
	return runnableRule{rule: rule, collection: collection}, err
}

func maintainerrRunRule(ctx context.Context, t onMaintainerr, in *maintainerrRunRuleInput) (*gate.Change, error) {
	chosen, err := readRunnableRule(ctx, t, in.RuleID)
	if err != nil {
		return nil, err
	}
	rule := chosen.rule
	collection := chosen.collection

	// Without its media server, Maintainerr accepts a run and skips it.
	if err := t.Client.CheckMediaServer(ctx); err != nil {
		return nil, err
	}
	exclusions, err := t.Client.ExclusionsFrom(ctx, rule.ID)
	if err != nil {
		return nil, err
	}

	fate := "Nothing happens to what is in it."
	if collection.Acts() {
		fate = fmt.Sprintf("%s after an item joins, Maintainerr's action on it is: %s.", media.Count(collection.AfterDays, "day"), collection.Action)
	}

	step := gate.NewStep(t.Instance, fmt.Sprint("rule ", rule.ID), "run")
	step.Say(gate.Irreversible, "Run the rule %q. Whatever matches joins %q, which has %s (%s); how much will match is not known beforehand. %s",
		rule.Name, collection.Title, media.Count(collection.Items, "item"), media.Size(collection.Bytes), fate)
	if collection.Acts() && collection.Deletes() && hasLoneParts(exclusions, collection.Kind) {
		noteResult(step, "The rule takes a whole %s, with any part of it that was excluded alone. Use exclude on such a part first to keep it.", collection.Kind)
	}
	step.AnswerIsProof = true

	step.Guard = func(ctx context.Context) error {
		now, err := readRunnableRule(ctx, t, rule.ID)
		if err != nil {
			return err
		}
		if now.terms() != chosen.terms() {
			return changedMeanwhile("the rule %q or its collection has been edited", rule.Name)
		}
		return t.Client.CheckMediaServer(ctx)
	}
	step.Send = func(ctx context.Context) error { return t.Client.Run(ctx, rule.ID) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		runs, err := t.Client.Runs(ctx)
		return runs.Running == rule.ID || slices.Contains(runs.Waiting, rule.ID), err
	}

	run := steps(step)
	run.Depend(step.Subject, chosen.terms())
	return run, nil
}

// hasLoneParts reports whether a part of something of that kind was excluded by itself, and not with the whole.
func hasLoneParts(exclusions []maintainerr.Exclusion, whole media.Kind) bool {
	excludedWholes := map[string]bool{}
	for _, e := range exclusions {
		if e.Kind == whole {
			excludedWholes[e.Origin] = true
		}
	}

	return slices.ContainsFunc(exclusions, func(e maintainerr.Exclusion) bool {
		return maintainerr.Contains(whole, e.Kind) && !excludedWholes[e.Origin]
	})
}
