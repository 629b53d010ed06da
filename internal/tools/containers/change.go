package containers

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// An engine names a container's host after the first twelve characters of its id.
const shortID = 12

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
	change := &gate.Change{}
	step := change.Add(&gate.Step{Instance: e.Name, Key: fmt.Sprint(action, " container ", target.ID), Subject: "container " + target.ID})
	say := func(severity gate.Severity, sentences ...string) {
		step.Effects = []gate.Effect{{Application: e.App.Name, Instance: e.Name, Severity: severity, Summary: strings.Join(sentences, " ")}}
	}
	wantUp := action != media.StopContainer
	// A restart is seen by a new run, and the others by the state.
	inPlace := func(ctx context.Context, newRun bool) (bool, error) {
		now, err := apps.VisibleContainers(ctx, e.Client)
		return slices.ContainsFunc(now, func(c media.Container) bool {
			return c.ID == target.ID && c.Up() == wantUp && (!newRun || c.Run != target.Run)
		}), err
	}
	step.Holds = func(ctx context.Context) (bool, error) { return inPlace(ctx, false) }

	// One that keeps crashing changes its state and its run from moment to moment, but is up throughout.
	change.Depend(step.Subject, target.Up())
	switch {
	case action == media.StartContainer && target.State == media.ContainerPaused:
		return nil, fault.New(fault.Conflict, "The container %s is paused, and so cannot be started.", target.Name).Fix("Restart it, or unpause it on the host.")
	case action != media.RestartContainer && target.Up() == wantUp:
		say(gate.Informational, fmt.Sprintf("The container %s is already %s.", target.Name, target.State))
		return change, nil
	case !target.Up():
		say(gate.Consequential, fmt.Sprintf("Start the container %s.", target.Name))
	default:
		say(gate.Irreversible, interruptions(ctx, reader, change, target, visible, action)...)
	}
	step.Before, step.After = target.State, map[bool]string{true: media.ContainerRunning, false: "exited"}[wantUp]
	step.Send = func(ctx context.Context) error { return e.Client.ChangeContainer(ctx, target, action) }
	step.Confirm = func(ctx context.Context) (bool, error) { return inPlace(ctx, wantUp) }
	return change, nil
}

// interruptions words all that stopping a running container cuts off, and makes the change depend on it.
func interruptions(ctx context.Context, reader *facts.Reader, change *gate.Change, target media.Container, visible []media.Container, action media.ContainerAction) []string {
	sentences := []string{fmt.Sprintf("Restart the container %s, which interrupts what it is doing.", target.Name)}
	if action == media.StopContainer {
		sentences[0] = fmt.Sprintf("Stop the container %s. It stays down until someone starts it.", target.Name)
	}
	affected := []media.Container{target}
	var riders []string
	for _, other := range visible {
		if other.NetworkOf == target.Name && other.Up() {
			affected, riders = append(affected, other), append(riders, other.Name)
		}
	}
	if riders != nil {
		sentences = append(sentences, "These use its network, and are offline until they are restarted after it: "+strings.Join(riders, ", ")+".")
	}
	if host, _ := os.Hostname(); len(host) >= shortID && strings.HasPrefix(target.ID, host) {
		sentences = append(sentences, "bosun itself runs in it, so this call will get no answer.")
	} else if strings.Contains(target.Image, "socket-proxy") {
		sentences = append(sentences, "If bosun reaches the engine through this proxy, it cannot start it again.")
	}
	change.Depend("riders", riders)

	ctx, cancel := context.WithTimeout(ctx, streamsTimeout)
	defer cancel()
	parts := stack.Gather(affected, func(c media.Container) (viewers, error) {
		return viewersOf(reader.WithContext(ctx), c), nil
	})
	for _, part := range parts {
		sentences = append(sentences, part.Value.sentences...)
		change.Depend("viewers "+part.From.Name, part.Value.who)
	}
	return sentences
}
