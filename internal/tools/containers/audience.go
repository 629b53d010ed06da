package containers

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	// A server is often restarted because it hangs, so it is not waited for long.
	audiencePatience = 5 * time.Second
	mostViewersNamed = 8
)

// audience is who is watching through a container, or that this is not known.
type audience struct {
	sentences []string
	// facts are what a yes is given to: who is cut off, and not the episode that they have reached or whether they have paused.
	facts []string
}

// audienceOf is silent about a container that serves no media.
func audienceOf(ctx context.Context, apps *stack.Stack, c media.Container) (a audience) {
	ctx, cancel := context.WithTimeout(ctx, audiencePatience)
	defer cancel()
	for _, server := range stack.Having[media.Server](apps) {
		if !slices.Contains(c.Instances, server.Name) {
			continue
		}
		streams, err := server.Client.Playing(ctx)
		if err != nil {
			a.sentences = append(a.sentences, fmt.Sprintf("Who is watching on %s could not be read, so someone may be cut off.", server.Name))
			continue
		}
		a.sentences, a.facts = append(a.sentences, viewers(server.Name, streams)), append(a.facts, server.Name)
		for _, stream := range streams {
			a.facts = append(a.facts, server.Name+" "+stream.User)
		}
	}
	slices.Sort(a.facts)
	if a.sentences == nil && apps.MayServeMedia(c) {
		a.sentences = []string{fmt.Sprintf("%s may be a media server, and who is watching could not be read, because no media server in bosun's settings is linked to it.", c.Name)}
	}
	return a
}

func viewers(server string, streams []media.Playback) string {
	if len(streams) == 0 {
		return fmt.Sprintf("Nobody is watching on %s.", server)
	}
	labels := lists.Map(streams, media.Playback.Label)
	slices.Sort(labels)
	return fmt.Sprintf("This cuts off %s on %s: %s.", media.Count(len(streams), "stream"), server, strings.Join(media.Abridged(labels, mostViewersNamed), "; "))
}
