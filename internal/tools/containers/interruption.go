package containers

import (
	"context"
	"fmt"
	"os"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// An engine names a container's host after the first twelve characters of its id.
const shortID = 12

// interruption is all that stopping a running container cuts off.
type interruption struct {
	// riders are the running containers that use its network.
	riders  []string
	viewers viewers
}

func interruptionOf(ctx context.Context, reader *facts.Reader, target media.Container, visible []media.Container) interruption {
	var cut interruption
	affected := []media.Container{target}
	for _, other := range visible {
		if other.NetworkOf == target.Name && other.Up() {
			affected = append(affected, other)
			cut.riders = append(cut.riders, other.Name)
		}
	}

	ctx, cancel := context.WithTimeout(ctx, streamsTimeout)
	defer cancel()

	parts := stack.Gather(affected, func(c media.Container) (viewers, error) {
		return viewersOf(reader.WithContext(ctx), c), nil
	})
	for _, part := range parts {
		cut.viewers.sentences = append(cut.viewers.sentences, part.Value.sentences...)
		cut.viewers.asked = append(cut.viewers.asked, part.Value.asked...)
		cut.viewers.who = append(cut.viewers.who, part.Value.who...)
	}
	return cut
}

func (cut interruption) describe(target media.Container, action media.ContainerAction) string {
	sentences := []string{fmt.Sprintf("Restart the container %s, which interrupts what it is doing.", target.Name)}
	if action == media.StopContainer {
		sentences[0] = fmt.Sprintf("Stop the container %s. It stays down until someone starts it.", target.Name)
	}

	if cut.riders != nil {
		sentences = append(sentences, "These use its network, and are offline until they are restarted after it: "+strings.Join(cut.riders, ", ")+".")
	}

	if host, _ := os.Hostname(); len(host) >= shortID && strings.HasPrefix(target.ID, host) {
		sentences = append(sentences, "bosun itself runs in it, so this call will get no answer.")
	} else if strings.Contains(target.Image, "socket-proxy") {
		sentences = append(sentences, "If bosun reaches the engine through this proxy, it cannot start it again.")
	}

	return strings.Join(append(sentences, cut.viewers.sentences...), " ")
}

// checkInterruption fails if stopping the container would now cut off more than was agreed to.
func checkInterruption(ctx context.Context, reader *facts.Reader, e engine, target media.Container, agreed interruption) error {
	visible, err := reader.Stack().VisibleContainers(ctx, e.Client)
	if err != nil {
		return err
	}

	current, found := lists.Find(visible, func(c media.Container) bool { return c.ID == target.ID })
	switch {
	case !found:
		return notSent("the container %s has been removed or replaced", target.Name)
	case current.Up() != target.Up():
		return notSent("the container %s is %s by now", target.Name, current.State)
	case !current.Up():
		return nil
	}

	now := interruptionOf(ctx, reader, current, visible)
	if rider, ok := firstExtra(now.riders, agreed.riders); ok {
		return notSent("the container %s has begun to use its network", rider)
	}
	if server, ok := firstExtra(agreed.viewers.asked, now.viewers.asked); ok {
		return notSent("who is watching on %s can no longer be read", server)
	}

	// The yes already covers whoever is on a server that could not be asked.
	known := lists.Where(now.viewers.who, func(v viewer) bool { return slices.Contains(agreed.viewers.asked, v.server) })
	if newcomer, ok := firstExtra(known, agreed.viewers.who); ok {
		return notSent("%q has started watching on %s", newcomer.user, newcomer.server)
	}
	return nil
}

// firstExtra returns an item that is in list more often than in other.
func firstExtra[T comparable](list, other []T) (extra T, found bool) {
	left := slices.Clone(other)
	for _, item := range list {
		at := slices.Index(left, item)
		if at < 0 {
			return item, true
		}
		left = slices.Delete(left, at, at+1)
	}
	return extra, false
}

func notSent(format string, args ...any) *fault.Error {
	return fault.New(fault.Conflict, "Not sent, because %s.", fmt.Sprintf(format, args...)).Fix("Make the call again to see what it would interrupt now.")
}
