package jellyfin

import (
	"net/http"

	"bosun/internal/apps/upstream"
)

// marked knows a user's record, a new playlist's id, and the 404 for an unknown record. An unknown route's is empty.
func marked(reply upstream.Reply) bool {
	if reply.Succeeded() {
		return reply.Has("PlaybackPositionTicks") || isGUID(reply.Text("Id"))
	}
	return reply.Status == http.StatusNotFound && reply.Has("traceId")
}

func bare(reply upstream.Reply) bool { return reply.Status == http.StatusNoContent }
