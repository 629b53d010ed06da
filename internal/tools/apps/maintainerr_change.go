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

type maintainerrExclusionInput struct {
	MediaID      string `json:"mediaId" arg:"required len=64" doc:"the media server's id"`
	CollectionID int    `json:"collectionId" arg:"min=1" doc:"without it, every collection"`
}

// exclusionScope is an item and the rule that it is, or is to be, kept from. Rule 0 is every rule.
type exclusionScope struct {
	title, from string
	ruleID      int
}

func (in *maintainerrExclusionInput) scope(ctx context.Context, t onMaintainerr) (scope exclusionScope, err error) {
	scope.from = "every rule"
	item, err := t.Client.Item(ctx, in.MediaID)
	scope.title = item.Title
	if err != nil || in.CollectionID == 0 {
		return scope, err
	}
	rule, err := maintainerrRuleOf(ctx, t, in.CollectionID)
	if err == nil && rule.ID == 0 {
		err = fault.New(fault.StaleReference, "No rule of %s fills a collection %d.", t.Name, in.CollectionID).Fix("Read rules for the ids, or leave collectionId out.")
	}
	scope.ruleID, scope.from = rule.ID, fmt.Sprintf("the rule %q", rule.Name)
	return scope, err
}

func maintainerrExclude(ctx context.Context, t onMaintainerr, in *maintainerrExclusionInput) (*gate.Change, error) {
	scope, err := in.scope(ctx, t)
	if err != nil {
		return nil, err
	}
	// A series is excluded from a rule on episodes as its episodes, so which rows stand for the item depends on the question.
	excluded := func(stands func(maintainerr.Exclusion) bool) func(context.Context) (bool, error) {
		return func(ctx context.Context) (bool, error) {
			all, err := t.Client.ExclusionsOf(ctx, in.MediaID)
			return slices.ContainsFunc(all, func(e maintainerr.Exclusion) bool { return stands(e) && (e.Global || e.RuleID == scope.ruleID) }), err
		}
	}
	subject := "exclusion " + in.MediaID
	if done, err := excluded(func(e maintainerr.Exclusion) bool { return e.MediaID == in.MediaID })(ctx); err != nil || done {
		return steps(t.already(subject, fmt.Sprintf("%q is already excluded from %s.", scope.title, scope.from))), err
	}
	step := gate.NewStep(t.Instance, subject, fmt.Sprint("exclude from rule ", scope.ruleID))
	step.Say(gate.Consequential, "Exclude %q from %s, so that it is kept.", scope.title, scope.from)
	step.Send = func(ctx context.Context) error { return t.Client.Exclude(ctx, in.MediaID, in.CollectionID) }
	step.Confirm = excluded(func(maintainerr.Exclusion) bool { return true })
	step.SafeToRepeat = true
	return steps(step), nil
}

func maintainerrRemoveExclusion(ctx context.Context, t onMaintainerr, in *maintainerrExclusionInput) (*gate.Change, error) {
	scope, err := in.scope(ctx, t)
	if err != nil {
		return nil, err
	}
	all, err := t.Client.ExclusionsOf(ctx, in.MediaID)
	if err != nil {
		return nil, err
	}
	subject := "exclusion " + in.MediaID
	if scope.ruleID != 0 && slices.ContainsFunc(all, func(e maintainerr.Exclusion) bool { return e.Global }) {
		return nil, fault.New(fault.Conflict, "%q is excluded from every rule, not from one.", scope.title).Fix("Leave collectionId out to lift that.")
	}
	all = slices.DeleteFunc(all, func(e maintainerr.Exclusion) bool { return scope.ruleID != 0 && e.RuleID != scope.ruleID })
	if len(all) == 0 {
		return steps(t.already(subject, fmt.Sprintf("%q has no exclusion to remove.", scope.title))), nil
	}
	fates, err := maintainerrFates(ctx, t, in)
	if err != nil {
		return nil, err
	}
	removal := &gate.Change{}
	removal.Depend(subject, scope.title, fates)

	for i, exclusion := range all {
		step := removal.Add(gate.NewStep(t.Instance, subject, fmt.Sprint("remove ", exclusion.ID)))
		if i == 0 {
			step.Say(gate.Irreversible, "Stop protecting %q from %s, which may then have its files deleted.%s", scope.title, scope.from, fates)
		} else {
			step.Say(gate.Irreversible, "Remove one more of its exclusions, from another rule or of a season or an episode.")
		}
		step.Label = scope.title
		step.SafeToRepeat = true

		step.Guard = func(ctx context.Context) error {
			now, err := maintainerrFates(ctx, t, in)
			if err == nil && now != fates {
				return changedMeanwhile("what is due to happen to %q has changed", scope.title)
			}
			return err
		}
		step.Send = func(ctx context.Context) error { return t.Client.RemoveExclusion(ctx, exclusion.ID) }
		step.Confirm = func(ctx context.Context) (bool, error) {
			left, err := t.Client.ExclusionsOf(ctx, in.MediaID)
			return !slices.ContainsFunc(left, func(e maintainerr.Exclusion) bool {
				return e.MediaID == exclusion.MediaID && e.RuleID == exclusion.RuleID
			}), err
		}
	}
	return removal, nil
}

// maintainerrFates words the countdowns that have gone on running behind an item's exclusion.
func maintainerrFates(ctx context.Context, t onMaintainerr, in *maintainerrExclusionInput) (fates string, err error) {
	collections, err := t.Client.Collections(ctx)
	for _, collection := range collections {
		if !collection.Acts() || in.CollectionID != 0 && collection.ID != in.CollectionID {
			continue
		}
		joined, err := t.Client.Joined(ctx, collection.ID, in.MediaID)
		if err != nil {
			return "", err
		}
		if joined != 0 {
			fates += fmt.Sprintf(" It is still in %q, due on %s for: %s.", collection.Title, collection.Due(joined).Day(), collection.Action)
		}
	}
	return fates, err
}

// Days is required: without it Maintainerr restarts the countdown, which can bring a postponed date forward.
type maintainerrPostponeInput struct {
	CollectionID int    `json:"collectionId" arg:"required min=1"`
	MediaID      string `json:"mediaId" arg:"required len=64" doc:"from collection_items"`
	Days         int    `json:"days" arg:"required min=1 max=3650"`
}

func maintainerrPostpone(ctx context.Context, t onMaintainerr, in *maintainerrPostponeInput) (*gate.Change, error) {
	item, err := t.Client.Item(ctx, in.MediaID)
	if err != nil {
		return nil, err
	}
	title := item.Title
	collection, err := t.Client.Collection(ctx, in.CollectionID)
	if err != nil {
		return nil, err
	}
	joined, err := t.Client.Joined(ctx, collection.ID, in.MediaID)
	switch {
	case err != nil:
		return nil, err
	case joined == 0:
		return nil, fault.New(fault.StaleReference, "%q is not in %q.", title, collection.Title).Fix("Read collection_items again.")
	}
	subject := fmt.Sprintf("countdown %d %s", collection.ID, in.MediaID)
	if !collection.Acts() {
		return steps(t.already(subject, fmt.Sprintf("Nothing is due to happen to %q: %q is inactive or has no action.", title, collection.Title))), nil
	}
	due := collection.Due(joined)
	later := media.At(max(due, media.At(t.Call.Now())).UTC().AddDate(0, 0, in.Days))

	step := gate.NewStep(t.Instance, subject, fmt.Sprint("postpone by ", in.Days))
	step.Say(gate.Consequential, "Postpone %q in %q from %s to %s.", title, collection.Title, due.Day(), later.Day())
	step.Before = due
	step.After = later
	step.Send = func(ctx context.Context) error { return t.Client.Postpone(ctx, collection.ID, in.MediaID, in.Days) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := t.Client.Joined(ctx, collection.ID, in.MediaID)
		return now > joined, err
	}
	postponement := steps(step)
	postponement.Depend(subject, due)
	return postponement, nil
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

	fate := "Nothing happens to what is in it."
	if collection.Acts() {
		fate = fmt.Sprintf("%s after an item joins, Maintainerr's action on it is: %s.", media.Count(collection.AfterDays, "day"), collection.Action)
	}

	step := gate.NewStep(t.Instance, fmt.Sprint("rule ", rule.ID), "run")
	step.Say(gate.Irreversible, "Run the rule %q. Whatever matches joins %q, which has %s (%s); how much will match is not known beforehand. %s",
		rule.Name, collection.Title, media.Count(collection.Items, "item"), media.Size(collection.Bytes), fate)
	step.AnswerIsProof = true

	step.Guard = func(ctx context.Context) error {
		now, err := readRunnableRule(ctx, t, rule.ID)
		if err == nil && now.terms() != chosen.terms() {
			return changedMeanwhile("the rule %q or its collection has been edited", rule.Name)
		}
		return err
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
