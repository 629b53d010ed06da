package apps

import (
	"context"
	"slices"

	"bosun/internal/apps/maintainerr"
	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type onMaintainerr = target[*maintainerr.Client]

func maintainerrOperations() []*catalog.Operation {
	return []*catalog.Operation{
		read("maintainerr.status", "version, and which rules are running", maintainerrStatus),
		read("maintainerr.collections", "each with what happens to its items, and when", listed((*maintainerr.Client).Collections)),
		read("maintainerr.collection_items", "what is leaving, soonest first", maintainerrItems),
		read("maintainerr.rules", "each fills one collection", listed((*maintainerr.Client).Rules)),
		read("maintainerr.exclusions", "what is kept out of a collection", maintainerrExclusions),
		change("maintainerr.exclude", "keep an item safe from the rules", gate.Write, maintainerrExclude),
		change("maintainerr.postpone", "give an item more days", gate.Write, maintainerrPostpone),
		change("maintainerr.remove_exclusion", "let the rules take an item again", gate.Destructive, maintainerrRemoveExclusion),
		change("maintainerr.run_rule", "fill a rule's collection now, which can start countdowns to deletion", gate.Destructive, maintainerrRunRule),
	}
}

type maintainerrState struct {
	About maintainerr.About `json:",embed"`
	Runs  maintainerr.Runs  `json:",embed"`
}

func maintainerrStatus(ctx context.Context, t onMaintainerr, _ *none) (state maintainerrState, err error) {
	if state.About, err = t.Client.About(ctx); err == nil {
		state.Runs, err = t.Client.Runs(ctx)
	}
	return state, err
}

type maintainerrCollectionInput struct {
	CollectionID int `json:"collectionId" arg:"required min=1"`
	catalog.Paging
}

type maintainerrContent[T any] struct {
	Collection maintainerr.Collection `json:"collection"`
	Listing    listing[T]             `json:",embed"`
}

func maintainerrItems(ctx context.Context, t onMaintainerr, in *maintainerrCollectionInput) (out maintainerrContent[maintainerr.Member], err error) {
	if out.Collection, err = t.Client.Collection(ctx, in.CollectionID); err != nil {
		return out, err
	}
	out.Listing, err = pageOf(ctx, t, in.Paging, func(ctx context.Context, page, size int) (media.Page[maintainerr.Member], error) {
		return t.Client.Members(ctx, out.Collection, page, size)
	})
	if err != nil {
		return out, err
	}
	// An excluded item stays listed until its rule next runs, though nothing will happen to it.
	rule, err := maintainerrRuleOf(ctx, t, in.CollectionID)
	if err != nil {
		return out, err
	}
	excluded, err := t.Client.ExclusionsFrom(ctx, rule.ID)
	for i := range out.Listing.Items {
		if item := &out.Listing.Items[i]; slices.ContainsFunc(excluded, func(e maintainerr.Exclusion) bool { return e.MediaID == item.MediaID }) {
			item.Excluded, item.Due = true, 0
		}
	}
	return out, err
}

// maintainerrRuleOf returns the zero rule for a collection that has none.
func maintainerrRuleOf(ctx context.Context, t onMaintainerr, collectionID int) (maintainerr.Rule, error) {
	rules, err := t.Client.Rules(ctx)
	rule, _ := lists.Find(rules, func(r maintainerr.Rule) bool { return r.CollectionID == collectionID })
	return rule, err
}

func maintainerrExclusions(ctx context.Context, t onMaintainerr, in *maintainerrCollectionInput) (out maintainerrContent[maintainerr.Exclusion], err error) {
	if out.Collection, err = t.Client.Collection(ctx, in.CollectionID); err != nil {
		return out, err
	}
	out.Listing, err = pageOf(ctx, t, in.Paging, func(ctx context.Context, page, size int) (media.Page[maintainerr.Exclusion], error) {
		return t.Client.Exclusions(ctx, in.CollectionID, page, size)
	})
	return out, err
}
