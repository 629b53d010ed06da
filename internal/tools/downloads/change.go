package downloads

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type chosenInput struct {
	Downloads []string `json:"downloads" arg:"required ref=dwn" doc:"from downloads_query"`
}

// chosen is a transfer that the caller has named.
type chosen struct {
	handle
	client    client
	reference string
}

func resolve(c *catalog.Call, references []string) ([]chosen, error) {
	var all []chosen
	for _, reference := range references {
		value, _ := c.Refs.Resolve(reference)
		h, _ := value.(handle)

		owner := c.Facts.DownloadClient(h.instance)
		if owner.Client == nil {
			return nil, fault.New(fault.StaleReference, "The reference %s is unknown or has expired.", reference).Fix("Get a current one from downloads_query.")
		}
		all = append(all, chosen{handle: h, client: owner, reference: reference})
	}
	return all, nil
}

// onTransfers proposes a change to the transfers behind references. plan returns a step for each. One that is gone fails alone.
func onTransfers(c *catalog.Call, references []string, plan func(*ops.Planner, []ops.Transfer) []*gate.Step) (*catalog.Proposal, error) {
	named, err := resolve(c, references)
	if err != nil {
		return nil, err
	}

	prepare := func(ctx context.Context) (*gate.Change, error) {
		found, parts := find(ctx, clients(c), lists.Map(named, func(one chosen) handle { return one.handle }))
		for _, part := range parts {
			if part.Err != nil {
				return nil, part.Err
			}
		}

		planner := ops.NewPlanner(ctx, c.Facts)
		var transfers []ops.Transfer
		var present []string
		for _, one := range named {
			if found[one.handle] == nil {
				planner.RefuseGone(one.client, one.id).References = []string{one.reference}
				continue
			}
			transfers = append(transfers, ops.Transfer{Client: one.client, Transfer: found[one.handle]})
			present = append(present, one.reference)
		}

		for i, step := range plan(planner, transfers) {
			step.References = []string{present[i]}
		}
		return planner.Change, nil
	}

	targets := lists.Map(named, func(one chosen) config.Instance { return one.client.Instance })
	return &catalog.Proposal{Targets: targets, Prepare: prepare, Present: catalog.Reported}, nil
}

func onEach(c *catalog.Call, references []string, plan func(*ops.Planner, ops.Transfer) *gate.Step) (*catalog.Proposal, error) {
	return onTransfers(c, references, func(planner *ops.Planner, transfers []ops.Transfer) []*gate.Step {
		return lists.Map(transfers, func(transfer ops.Transfer) *gate.Step { return plan(planner, transfer) })
	})
}

func setPaused(paused bool) func(*catalog.Call, *chosenInput) (*catalog.Proposal, error) {
	return func(c *catalog.Call, in *chosenInput) (*catalog.Proposal, error) {
		return onEach(c, in.Downloads, func(planner *ops.Planner, transfer ops.Transfer) *gate.Step {
			return planner.SetPaused(transfer, paused)
		})
	}
}

func recheck(c *catalog.Call, in *chosenInput) (*catalog.Proposal, error) {
	return onEach(c, in.Downloads, (*ops.Planner).Recheck)
}

func reannounce(c *catalog.Call, in *chosenInput) (*catalog.Proposal, error) {
	return onEach(c, in.Downloads, (*ops.Planner).Reannounce)
}

type priorityInput struct {
	chosenInput
	Position string `json:"position" arg:"required enum=top,bottom"`
}

func setPriority(c *catalog.Call, in *priorityInput) (*catalog.Proposal, error) {
	to := media.TransferAction(in.Position)
	references := slices.Clone(in.Downloads)
	if to == media.MoveToTop {
		slices.Reverse(references) // The first that was named ends up first.
	}
	return onEach(c, references, func(planner *ops.Planner, transfer ops.Transfer) *gate.Step {
		return planner.Reorder(transfer, to)
	})
}

type removeInput struct {
	chosenInput
	DeleteData bool `json:"deleteData" doc:"also erase its files"`
}

func remove(c *catalog.Call, in *removeInput) (*catalog.Proposal, error) {
	return onTransfers(c, in.Downloads, func(planner *ops.Planner, transfers []ops.Transfer) []*gate.Step {
		removed := planner.RemoveTransfers(transfers, in.DeleteData)

		erased := "nothing"
		if removed.Erases {
			erased = "up to " + media.Size(removed.Size)
			planner.Change.Warn("A file with a hard link in a library stays there, and frees no space.")
		}
		planner.Change.Total = fmt.Sprintf("In all: %s removed, %s erased.", media.Count(removed.Count, "download"), erased)
		return removed.Steps
	})
}
