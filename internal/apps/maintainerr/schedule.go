package maintainerr

import (
	"cmp"
	"context"
	"slices"

	"bosun/internal/lists"
	"bosun/internal/media"
)

// Schedule is what Maintainerr will do to items, and when, unless something changes.
type Schedule struct {
	Collections []Collection
	Rules       []Rule
	Exclusions  []Exclusion
	// SparesExcluded is false for a version that acts on an excluded item which is still in its collection.
	SparesExcluded bool

	// joined holds when each item joined, by the id of a collection that acts.
	joined map[int]map[string]media.Time
}

// Countdown is an item's wait for a collection's action.
type Countdown struct {
	Item       Item
	Collection Collection
	Due        media.Time
}

// Schedule reads it for the collections that can hold an item of that kind, or a relative of one.
func (c *Client) Schedule(ctx context.Context, kind media.Kind) (*Schedule, error) {
	about, err := c.About(ctx)
	if err != nil {
		return nil, err
	}
	collections, err := c.Collections(ctx)
	if err != nil {
		return nil, err
	}
	rules, err := c.Rules(ctx)
	if err != nil {
		return nil, err
	}
	exclusions, err := c.AllExclusions(ctx, rules)
	if err != nil {
		return nil, err
	}

	schedule := &Schedule{
		Collections:    collections,
		Rules:          rules,
		Exclusions:     exclusions,
		SparesExcluded: about.SparesExcluded(),
		joined:         map[int]map[string]media.Time{},
	}
	for _, collection := range collections {
		if !collection.Acts() || !collection.Affects(kind) {
			continue
		}

		joined, err := c.Joined(ctx, collection.ID)
		if err != nil {
			return nil, err
		}
		schedule.joined[collection.ID] = joined
	}
	return schedule, nil
}

// RuleOf returns the rule that fills a collection, or the zero rule.
func (s *Schedule) RuleOf(collectionID int) Rule {
	rule, _ := lists.Find(s.Rules, func(r Rule) bool { return r.CollectionID == collectionID })
	return rule
}

// With returns the schedule as it would be with those exclusions in place of today's.
func (s *Schedule) With(exclusions []Exclusion) *Schedule {
	changed := *s
	changed.Exclusions = exclusions
	return &changed
}

// HasExclusion reports whether an item has an exclusion of its own that applies to a rule. Rule 0 asks for a global one.
func (s *Schedule) HasExclusion(mediaID string, ruleID int) bool {
	return slices.ContainsFunc(s.Exclusions, func(e Exclusion) bool {
		return e.MediaID == mediaID && e.AppliesTo(ruleID)
	})
}

// Excludes reports whether an item is excluded from a rule, itself or through its season or series.
// The reverse does not hold: an episode's exclusion does nothing for its season.
func (s *Schedule) Excludes(item Item, ruleID int) bool {
	return slices.ContainsFunc([]string{item.ID, item.SeasonID, item.SeriesID}, func(id string) bool {
		return id != "" && s.HasExclusion(id, ruleID)
	})
}

// Countdowns lists those of the items that no exclusion stops, the soonest first.
func (s *Schedule) Countdowns(items ...Item) []Countdown {
	var countdowns []Countdown
	for _, collection := range s.Collections {
		ruleID := s.RuleOf(collection.ID).ID
		for _, item := range items {
			joined, isMember := s.joined[collection.ID][item.ID]
			if !isMember || s.SparesExcluded && s.Excludes(item, ruleID) {
				continue
			}
			countdowns = append(countdowns, Countdown{Item: item, Collection: collection, Due: collection.Due(joined)})
		}
	}

	slices.SortStableFunc(countdowns, func(a, b Countdown) int { return cmp.Compare(a.Due, b.Due) })
	return countdowns
}
