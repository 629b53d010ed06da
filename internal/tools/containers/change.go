package containers

import (
	"context"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type changeInput struct {
	Container string `json:"container" arg:"required len=128" doc:"a container's or an instance's name"`
}

func change(action media.ContainerAction) *catalog.Operation {
	spec := catalog.Spec{Name: string(action), Risk: gate.Destructive, AdminOnly: true}
	return catalog.Change(spec, func(c *catalog.Call, in *changeInput) (*catalog.Proposal, error) {
		e, err := engineOf(c)
		if err != nil {
			return nil, err
		}
		prepare := func(ctx context.Context) (*gate.Change, error) { return plan(ctx, c.Facts, e, in.Container, action) }
		return &catalog.Proposal{Targets: []config.Instance{e.Instance}, Prepare: prepare, Present: catalog.Reported}, nil
	})
}

func plan(ctx context.Context, reader *facts.Reader, e engine, name string, action media.ContainerAction) (*gate.Change, error) {
	apps := reader.Stack()
	visible, err := apps.VisibleContainers(ctx, e.Client)
	if err != nil {
		return nil, err
	}
	target, err := pick(visible, name)
	if err != nil {
		return nil, err
	}
	if action == media.StartContainer && target.State == media.ContainerPaused {
		return nil, fault.New(fault.Conflict, "The container %s is paused, and so cannot be started.", target.Name).Fix("Restart it, or unpause it on the host.")
	}

	change := &gate.Change{}
	step := change.Add(gate.NewStep(e.Instance, "container "+target.ID, string(action)))
	// One that keeps crashing changes its state and its run from moment to moment, but is up throughout.
	change.Depend(step.Subject, target.Up())

	wantUp := action != media.StopContainer
	if action != media.RestartContainer && target.Up() == wantUp {
		step.Say(gate.Informational, "The container %s is already %s.", target.Name, target.State)
		return change, nil
	}

	var agreed interruption
	if target.Up() {
		agreed = interruptionOf(ctx, reader, target, visible)
		step.Say(gate.Irreversible, "%s", agreed.describe(target, action))
		change.Depend("interruption", agreed.riders, agreed.viewers.asked, agreed.viewers.who)
	} else {
		step.Say(gate.Consequential, "Start the container %s.", target.Name)
	}

	step.Before = target.State
	step.After = "exited"
	if wantUp {
		step.After = media.ContainerRunning
	}

	if action != media.StartContainer {
		step.Guard = func(ctx context.Context) error { return checkInterruption(ctx, reader.Again(ctx), e, target, agreed) }
	}
	step.Send = func(ctx context.Context) error { return e.Client.ChangeContainer(ctx, target, action) }

	// A start or a restart is seen by a new run, and a stop by the state.
	inPlace := func(ctx context.Context, newRun bool) (bool, error) {
		now, err := apps.VisibleContainers(ctx, e.Client)
		return slices.ContainsFunc(now, func(c media.Container) bool {
			return c.ID == target.ID && c.Up() == wantUp && (!newRun || c.Run != target.Run)
		}), err
	}
	step.Confirm = func(ctx context.Context) (bool, error) { return inPlace(ctx, wantUp) }
	step.Holds = func(ctx context.Context) (bool, error) { return inPlace(ctx, false) }
	return change, nil
}
