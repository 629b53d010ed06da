package apps

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"sync"

	"bosun/internal/apps/maintainerr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// maxCountdownsNamed keeps the question about a long series readable.
const maxCountdownsNamed = 8

type maintainerrExclusionInput struct {
	MediaID      string `json:"mediaId" arg:"required len=64" doc:"the media server's id"`
	CollectionID int    `json:"collectionId" arg:"min=1" doc:"without it, every collection"`
}

// exclusionScope is an item and the rule that it is, or is to be, kept from. The zero rule is every rule.
type exclusionScope struct {
	family   maintainerr.Family
	rule     maintainerr.Rule
	schedule *maintainerr.Schedule
}

func (in *maintainerrExclusionInput) scope(ctx context.Context, t onMaintainerr) (exclusionScope, error) {
	family, err := t.Client.Family(ctx, in.MediaID)
	if err != nil {
		return exclusionScope{}, err
	}
	schedule, err := t.Client.Schedule(ctx, family.Item.Kind)
	if err != nil {
		return exclusionScope{}, err
	}

	scope := exclusionScope{family: family, schedule: schedule}
	if in.CollectionID == 0 {
		return scope, nil
	}

	scope.rule = schedule.RuleOf(in.CollectionID)
	if scope.rule.ID == 0 {
		return scope, fault.New(fault.StaleReference, "No rule of %s fills a collection %d.", t.Name, in.CollectionID).Fix("Read rules for the ids.")
	}
	return scope, nil
}

// reread returns the same scope with the schedule as it is now.
func (s exclusionScope) reread(ctx context.Context, t onMaintainerr) (exclusionScope, error) {
	schedule, err := t.Client.Schedule(ctx, s.family.Item.Kind)
	s.schedule = schedule
	return s, err
}

func (s exclusionScope) everywhere() bool { return s.rule.ID == 0 }

func (s exclusionScope) covers(collection maintainerr.Collection) bool {
	return s.everywhere() || collection.ID == s.rule.CollectionID
}

// countdowns lists those that would reach the item if these were the exclusions, inside the scope and outside it.
func (s exclusionScope) countdowns(exclusions []maintainerr.Exclusion) (inside, outside []maintainerr.Countdown) {
	for _, countdown := range s.schedule.With(exclusions).Countdowns(s.family.All()...) {
		isParent := slices.Contains(s.family.Parents, countdown.Item)

		switch {
		case s.everywhere() && isParent && !deletes(countdown):
			// Unmonitoring its season costs an episode nothing.
		case s.covers(countdown.Collection):
			inside = append(inside, countdown)
		case deletes(countdown):
			outside = append(outside, countdown)
		}
	}
	return inside, outside
}

func describeRule(rule maintainerr.Rule) string {
	if rule.ID == 0 {
		return "every rule"
	}
	return fmt.Sprintf("the rule %q", rule.Name)
}

func describeCountdown(countdown maintainerr.Countdown) string {
	return fmt.Sprintf("%q is still in %q, due on %s for: %s.", countdown.Item.Title, countdown.Collection.Title, countdown.Due.Day(), countdown.Collection.Action)
}

// describeCountdowns names the soonest, and counts the rest and the overdue.
func describeCountdowns(t onMaintainerr, countdowns []maintainerr.Countdown) string {
	var sentences []string

	now := media.At(t.Call.Now())
	overdue := lists.Where(countdowns, func(c maintainerr.Countdown) bool { return c.Due <= now })
	if len(overdue) > 0 {
		sentences = append(sentences, fmt.Sprintf("Overdue, and so taken at Maintainerr's next run: %s.", media.Count(len(overdue), "item")))
	}

	named := countdowns[:min(len(countdowns), maxCountdownsNamed)]
	sentences = append(sentences, lists.Map(named, describeCountdown)...)
	if rest := len(countdowns) - len(named); rest > 0 {
		sentences = append(sentences, fmt.Sprintf("So are %d more, the last due on %s.", rest, countdowns[len(countdowns)-1].Due.Day()))
	}
	return strings.Join(sentences, " ")
}

// neededExclusion is one that must be stored for an item to be kept.
type neededExclusion struct {
	item maintainerr.Item
	rule maintainerr.Rule
}

// keepPlan is what is still to do before the rules in a scope leave an item alone.
type keepPlan struct {
	exclusions []neededExclusion
	// removals are the countdowns that the exclusions will not stop.
	removals []maintainerr.Countdown
	// elsewhere are the countdowns to deletion that other rules have started.
	elsewhere []maintainerr.Countdown
}

func (p keepPlan) done() bool { return len(p.exclusions) == 0 && len(p.removals) == 0 }

func (s exclusionScope) keepPlan() keepPlan {
	var plan keepPlan
	planned := slices.Clone(s.schedule.Exclusions)
	add := func(item maintainerr.Item, rule maintainerr.Rule) {
		plan.exclusions = append(plan.exclusions, neededExclusion{item: item, rule: rule})
		planned = append(planned, maintainerr.Exclusion{MediaID: item.ID, RuleID: rule.ID, Global: rule.ID == 0})
	}

	item := s.family.Item
	if !maintainerr.Contains(s.rule.Kind, item.Kind) && !s.schedule.HasExclusion(item.ID, s.rule.ID) {
		add(item, s.rule)
	}

	// A rule on seasons or series takes them whole, whatever is excluded inside.
	// One that is inactive, or has not picked this one yet, may do so later.
	for _, collection := range s.schedule.Collections {
		rule := s.schedule.RuleOf(collection.ID)
		if rule.ID == 0 || !s.covers(collection) || s.everywhere() && !collection.Deletes() {
			continue
		}

		parent, found := lists.Find(s.family.Parents, func(parent maintainerr.Item) bool { return parent.Kind == rule.Kind })
		if found && !s.schedule.Excludes(parent, rule.ID) {
			add(parent, rule)
		}
	}

	plan.removals, plan.elsewhere = s.countdowns(planned)
	return plan
}

func maintainerrExclude(ctx context.Context, t onMaintainerr, in *maintainerrExclusionInput) (*gate.Change, error) {
	scope, err := in.scope(ctx, t)
	if err != nil {
		return nil, err
	}

	item := scope.family.Item
	if !scope.everywhere() && (scope.rule.Kind == media.KindMovie) != (item.Kind == media.KindMovie) {
		return nil, fault.New(fault.InvalidInput, "The rule %q works on each %s, so it cannot take the %s %q, and Maintainerr would store no exclusion.", scope.rule.Name, scope.rule.Kind, item.Kind, item.Title).
			Fix("Leave collectionId out to keep it from every rule.")
	}

	plan := scope.keepPlan()
	change := &gate.Change{}
	for _, needed := range plan.exclusions {
		change.Add(exclusionStep(t, scope, needed))
	}

	// A rule would put back what is not excluded, and start its countdown again.
	exclusionSteps := slices.Clone(change.Steps)
	for _, countdown := range plan.removals {
		step := change.Add(removeMemberStep(t, countdown))
		step.Requires = exclusionSteps
	}

	if plan.done() {
		change.Add(t.already("exclusion "+item.ID, fmt.Sprintf("%q is already excluded from %s.", item.Title, describeRule(scope.rule))))
	} else {
		proveKept(t, scope, change.Steps)
	}

	last := change.Steps[len(change.Steps)-1]
	switch {
	case len(plan.elsewhere) > 0:
		noteResult(last, "Another rule will still delete from it: leave collectionId out to stop that. %s", describeCountdowns(t, plan.elsewhere))
	case !scope.everywhere():
		noteResult(last, "Other rules may still take it.")
	}
	return change, nil
}

// proveKept has the last step succeed, and say that the item is kept, only once a new reading finds nothing left to do.
func proveKept(t onMaintainerr, scope exclusionScope, all []*gate.Step) {
	last := all[len(all)-1]
	last.Requires = slices.Clone(all[:len(all)-1])

	sayKept := sync.OnceFunc(func() {
		if scope.everywhere() {
			noteResult(last, "%q is now kept from every rule.", scope.family.Item.Title)
		}
	})
	last.Confirm = func(ctx context.Context) (bool, error) {
		now, err := scope.reread(ctx, t)
		if err != nil || !now.keepPlan().done() {
			return false, err
		}

		sayKept()
		return true, nil
	}

	if scope.schedule.SparesExcluded {
		return
	}

	// Later versions make a change wait for the run. An earlier one goes on with the items that it chose.
	for _, step := range all {
		step.Guard = func(ctx context.Context) error {
			handling, err := t.Client.Handling(ctx)
			if err == nil && handling {
				return fault.New(fault.Conflict, "Not sent, because %s is acting on what is due now, and would not see the change.", t.Name).
					Fix("Try again when that run has ended.")
			}
			return err
		}
	}
}

func exclusionStep(t onMaintainerr, scope exclusionScope, needed neededExclusion) *gate.Step {
	item := needed.item
	rule := needed.rule

	step := gate.NewStep(t.Instance, "exclusion "+item.ID, fmt.Sprint("exclude from rule ", rule.ID))
	if asked := scope.family.Item; item != asked {
		step.Say(gate.Consequential, "Exclude %q from %s, which would take the whole %s and %q with it.", item.Title, describeRule(rule), item.Kind, asked.Title)
	} else {
		step.Say(gate.Consequential, "Exclude %q from %s.", item.Title, describeRule(rule))
	}
	step.Label = item.Title
	step.SafeToRepeat = true

	step.Send = func(ctx context.Context) error { return t.Client.Exclude(ctx, item, rule) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		stored, err := t.Client.ExclusionsOf(ctx, item.ID)
		return slices.ContainsFunc(stored, func(e maintainerr.Exclusion) bool { return e.MediaID == item.ID && e.AppliesTo(rule.ID) }), err
	}
	return step
}

func removeMemberStep(t onMaintainerr, countdown maintainerr.Countdown) *gate.Step {
	item := countdown.Item
	collection := countdown.Collection

	step := gate.NewStep(t.Instance, fmt.Sprintf("countdown %d %s", collection.ID, item.ID), "end")
	step.Say(gate.Consequential, "Take %q out of %q, since an exclusion alone would not stop its countdown to %s on this Maintainerr.", item.Title, collection.Title, countdown.Due.Day())
	step.Label = item.Title
	step.SafeToRepeat = true

	step.Send = func(ctx context.Context) error { return t.Client.RemoveMember(ctx, collection.ID, item.ID) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		members, err := t.Client.Joined(ctx, collection.ID)
		_, isMember := members[item.ID]
		return !isMember, err
	}
	return step
}
