package downloads

import (
	"context"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/stack"
)

// onClient proposes a change to the one client with the capability T that instance leaves.
func onClient[T media.DownloadClient](c *catalog.Call, instance string, plan func(*ops.Planner, stack.Member[T]) error) (*catalog.Proposal, error) {
	member, err := stack.One(stack.Having[T](c.Stack), instance)
	if err != nil {
		return nil, err
	}

	prepare := func(ctx context.Context) (*gate.Change, error) {
		planner := ops.NewPlanner(ctx, c.Facts)
		return planner.Change, plan(planner, member)
	}
	return &catalog.Proposal{Targets: []config.Instance{member.Instance}, Prepare: prepare, Present: catalog.Reported}, nil
}

type limitsInput struct {
	instanceInput
	Down *int `json:"downKBps" arg:"min=0 max=2000000" doc:"0 is unlimited"`
	Up   *int `json:"upKBps" arg:"min=0 max=2000000"`
}

func inBytes(kilobytes *int) *int64 {
	if kilobytes == nil {
		return nil
	}
	return new(int64(*kilobytes) * 1000)
}

func setSpeedLimits(c *catalog.Call, in *limitsInput) (*catalog.Proposal, error) {
	if in.Down == nil && in.Up == nil {
		return nil, fault.New(fault.InvalidInput, "set_speed_limits needs downKBps, upKBps or both.").Fix("Give kilobytes a second, or 0 for no limit.")
	}
	return onClient(c, in.Instance, func(planner *ops.Planner, member client) error {
		return planner.SetSpeedLimits(member, inBytes(in.Down), inBytes(in.Up))
	})
}

func holdQueue(paused bool) func(*catalog.Call, *instanceInput) (*catalog.Proposal, error) {
	return func(c *catalog.Call, in *instanceInput) (*catalog.Proposal, error) {
		return onClient(c, in.Instance, func(planner *ops.Planner, usenet stack.Member[media.UsenetClient]) error {
			return planner.HoldQueue(usenet, paused)
		})
	}
}

type magnetInput struct {
	instanceInput
	Magnet   string `json:"magnet" arg:"required len=8192" doc:"a magnet: link"`
	Category string `json:"category" arg:"len=60"`
}

func addMagnet(c *catalog.Call, in *magnetInput) (*catalog.Proposal, error) {
	magnet, err := ops.ParseMagnet(in.Magnet, in.Category)
	if err != nil {
		return nil, err
	}

	return onClient(c, in.Instance, func(planner *ops.Planner, torrents stack.Member[media.TorrentClient]) error {
		step, err := planner.AddMagnet(torrents, magnet)
		if err != nil {
			return err
		}
		step.References = []string{referenceTo(c, torrents.Name, &media.Transfer{ID: magnet.Hash})}
		return nil
	})
}
