package containers

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	// A server is often restarted because it hangs, so it is not waited for long.
	streamsTimeout  = 5 * time.Second
	maxStreamsNamed = 8
)

// viewers is who is watching through a container, or that this is not known.
type viewers struct {
	sentences []string
	// who is what an approval depends on: who is cut off, but not which episode they have reached or whether they have paused.
	who []viewer
	// asked lists the servers that said who is watching.
	asked []string
}

// viewer is the person behind one stream.
type viewer struct{ server, user string }

// viewersOf says nothing about a container that serves no media.
func viewersOf(reader *facts.Reader, container media.Container) viewers {
	var v viewers
	for _, server := range reader.Servers() {
		if !slices.Contains(container.Instances, server.Name) {
			continue
		}

		streams, err := reader.Streams(server)
		if err != nil {
			v.sentences = append(v.sentences, fmt.Sprintf("Who is watching on %s could not be read, so someone may be cut off.", server.Name))
			continue
		}

		v.sentences = append(v.sentences, describeStreams(server.Name, streams))
		v.asked = append(v.asked, server.Name)

		users := lists.Map(streams, func(stream media.Playback) string { return stream.User })
		slices.Sort(users)
		for _, user := range users {
			v.who = append(v.who, viewer{server: server.Name, user: user})
		}
	}

	if v.sentences == nil && reader.Stack().MayServeMedia(container) {
		v.sentences = []string{fmt.Sprintf("%s may be a media server, and who is watching could not be read, because no media server in bosun's settings is linked to it.", container.Name)}
	}
	return v
}

func describeStreams(server string, streams []media.Playback) string {
	if len(streams) == 0 {
		return fmt.Sprintf("Nobody is watching on %s.", server)
	}

	labels := lists.Map(streams, media.Playback.Label)
	slices.Sort(labels)
	named := strings.Join(media.Abridged(labels, maxStreamsNamed), "; ")
	return fmt.Sprintf("This cuts off %s on %s: %s.", media.Count(len(streams), "stream"), server, named)
}
