package apps

import (
	"context"
	"fmt"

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
	About              maintainerr.About `json:",embed"`
	Runs               maintainerr.Runs  `json:",embed"`
	ReachesMediaServer bool              `json:"reachesMediaServer"`
}

func maintainerrStatus(ctx context.Context, t onMaintainerr, _ *none) (state maintainerrState, err error) {
	state.About, err = t.Client.About(ctx)
	if err != nil {
		return state, err
	}

	state.Runs, err = t.Client.Runs(ctx)
	if err != nil {
		return state, err
	}

	state.ReachesMediaServer, err = t.Client.ReachesMediaServer(ctx)
	return state, err
}

type maintainerrCollectionInput struct {
	CollectionID int `json:"collectionId" arg:"required min=1"`
	catalog.Paging
}

type maintainerrContent[T any] struct {
	Collection maintainerr.Collection `json:"collection"`
	Listing    listing[T]             `json:",embed"`
	Warning    string                 `json:"warning,omitzero"`
}

const excludedAtRisk = "Before version " + maintainerr.FirstSparingVersion +
	", Maintainerr acts on an excluded item that is still in its collection. Update it, or use exclude, which takes the item out."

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

	schedule, err := t.Client.Schedule(ctx, out.Collection.Kind)
	if err != nil {
		return out, err
	}

	ruleID := schedule.RuleOf(in.CollectionID).ID
	for i := range out.Listing.Items {
		member := &out.Listing.Items[i]

		// An excluded item stays listed until its rule next runs.
		member.Excluded = schedule.Excludes(member.Item, ruleID)
		if member.Excluded && schedule.SparesExcluded {
			member.Due = 0
		} else if member.Excluded {
			out.Warning = excludedAtRisk
		}

		parent, found := lists.Find(schedule.Countdowns(member.Item.Parents()...), deletes)
		if found && (member.Due == 0 || parent.Due <= member.Due) {
			member.Due = parent.Due
			member.DeletedWith = fmt.Sprintf("its %s, in %q", parent.Item.Kind, parent.Collection.Title)
		}
	}
	return out, nil
}

func deletes(countdown maintainerr.Countdown) bool { return countdown.Collection.Deletes() }

func maintainerrExclusions(ctx context.Context, t onMaintainerr, in *maintainerrCollectionInput) (out maintainerrContent[maintainerr.Exclusion], err error) {
	if out.Collection, err = t.Client.Collection(ctx, in.CollectionID); err != nil {
		return out, err
	}
	out.Listing, err = pageOf(ctx, t, in.Paging, func(ctx context.Context, page, size int) (media.Page[maintainerr.Exclusion], error) {
		return t.Client.Exclusions(ctx, in.CollectionID, page, size)
	})
	if err != nil {
		return out, err
	}

	about, err := t.Client.About(ctx)
	if !about.SparesExcluded() {
		out.Warning = excludedAtRisk
	}
	return out, err
}
