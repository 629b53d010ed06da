package apps

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/maintainerr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// lifts reports whether an exclusion is the item's own, or was stored with it, for a rule in the scope.
func (s exclusionScope) lifts(e maintainerr.Exclusion) bool {
	id := s.family.Item.ID
	return (e.MediaID == id || e.Origin == id) && (s.everywhere() || e.RuleID == s.rule.ID)
}

// remaining lists the exclusions that stay.
func (s exclusionScope) remaining() []maintainerr.Exclusion {
	return slices.DeleteFunc(slices.Clone(s.schedule.Exclusions), s.lifts)
}

// exposed lists the countdowns that reach the item, or any of its seasons and episodes, once it is no longer excluded.
func (s exclusionScope) exposed() []maintainerr.Countdown {
	inside, _ := s.countdowns(s.remaining())
	return inside
}

// stillExcluded names those of the items that keep an exclusion in the scope.
func (s exclusionScope) stillExcluded(items []maintainerr.Item) []string {
	remaining := s.remaining()

	var names []string
	for _, item := range items {
		stays := slices.ContainsFunc(remaining, func(e maintainerr.Exclusion) bool {
			return e.MediaID == item.ID && (s.everywhere() || e.AppliesTo(s.rule.ID))
		})
		if stays {
			names = append(names, fmt.Sprintf("%q (mediaId %s)", item.Title, item.ID))
		}
	}
	return media.Abridged(names, maxCountdownsNamed)
}

// exposedParts names the seasons and episodes that stay excluded, and that a rule on the whole would delete all the same.
func (s exclusionScope) exposedParts() []string {
	after := s.schedule.With(s.remaining())

	var names []string
	for _, part := range s.family.Children {
		isExcluded := slices.ContainsFunc(after.Exclusions, func(e maintainerr.Exclusion) bool { return e.MediaID == part.ID })
		if !isExcluded {
			continue
		}

		goesWithWhole := slices.ContainsFunc(after.Collections, func(collection maintainerr.Collection) bool {
			whole, found := lists.Find(part.Parents(), func(parent maintainerr.Item) bool { return parent.Kind == collection.Kind })
			return found && s.covers(collection) && collection.Deletes() && !after.Excludes(whole, after.RuleOf(collection.ID).ID)
		})
		if goesWithWhole {
			names = append(names, fmt.Sprintf("%q", part.Title))
		}
	}
	return media.Abridged(names, maxCountdownsNamed)
}

// terms are what a yes to the removal is given to.
func (s exclusionScope) terms() string {
	return gate.Digest(lists.Map(s.exposed(), describeCountdown), s.exposedParts())
}

// checkLiftable fails where another exclusion would go on protecting the item from the whole scope.
func (s exclusionScope) checkLiftable() error {
	item := s.family.Item
	for _, parent := range slices.Backward(s.family.Parents) {
		if s.schedule.HasExclusion(parent.ID, s.rule.ID) {
			return fault.New(fault.Conflict, "%q is kept by the exclusion of its %s, %q.", item.Title, parent.Kind, parent.Title).
				Fix("Give mediaId %s to lift that, and then exclude whatever in it should stay.", parent.ID)
		}
	}

	if !s.everywhere() && s.schedule.HasExclusion(item.ID, 0) {
		return fault.New(fault.Conflict, "%q is excluded from every rule, not from one.", item.Title).Fix("Leave collectionId out to lift that.")
	}
	return nil
}

func maintainerrRemoveExclusion(ctx context.Context, t onMaintainerr, in *maintainerrExclusionInput) (*gate.Change, error) {
	scope, err := in.scope(ctx, t)
	if err != nil {
		return nil, err
	}
	if err := scope.checkLiftable(); err != nil {
		return nil, err
	}

	item := scope.family.Item
	subject := "exclusion " + item.ID

	removal := &gate.Change{}
	if names := scope.stillExcluded(slices.Concat(scope.family.Parents, scope.family.Children)); len(names) > 0 {
		removal.Warn("These have exclusions of their own, which stay: %s.", strings.Join(names, ", "))
	}

	lifted := lists.Where(scope.schedule.Exclusions, scope.lifts)
	if len(lifted) == 0 {
		removal.Add(t.already(subject, fmt.Sprintf("%q has no exclusion to remove.", item.Title)))
		return removal, nil
	}
	removal.Depend(subject, item.Title, scope.terms())

	for i, exclusion := range lifted {
		step := removal.Add(removeExclusionStep(t, scope, exclusion))
		if i > 0 {
			step.Say(gate.Irreversible, "Remove one more of its %d exclusions, from another rule or of a season or an episode.", len(lifted))
			continue
		}

		step.Say(gate.Irreversible, "Stop protecting %q from %s, which may then have its files deleted.", item.Title, describeRule(scope.rule))
		exposed := scope.exposed()
		if len(exposed) > 0 {
			noteResult(step, "%s", describeCountdowns(t, exposed))
		}
		if len(exposed) > maxCountdownsNamed {
			step.Covers = lists.Map(exposed, describeCountdown)
		}
		if parts := scope.exposedParts(); len(parts) > 0 {
			step.Warn("A rule that deletes a whole season or series can then delete these too, though they are excluded: %s.", strings.Join(parts, ", "))
		}
	}
	return removal, nil
}

func removeExclusionStep(t onMaintainerr, scope exclusionScope, exclusion maintainerr.Exclusion) *gate.Step {
	item := scope.family.Item

	step := gate.NewStep(t.Instance, "exclusion "+item.ID, fmt.Sprint("remove ", exclusion.ID))
	step.Label = item.Title
	step.SafeToRepeat = true

	step.Guard = func(ctx context.Context) error {
		now, err := scope.reread(ctx, t)
		if err == nil && now.terms() != scope.terms() {
			return changedMeanwhile("what is due to happen to %q has changed", item.Title)
		}
		return err
	}
	step.Send = func(ctx context.Context) error { return t.Client.RemoveExclusion(ctx, exclusion.ID) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		left, err := t.Client.ExclusionsOf(ctx, exclusion.MediaID)
		return !slices.ContainsFunc(left, func(e maintainerr.Exclusion) bool {
			return e.MediaID == exclusion.MediaID && e.RuleID == exclusion.RuleID
		}), err
	}
	return step
}
