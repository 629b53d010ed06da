package tracearr

import (
	"strings"

	"bosun/internal/apps/upstream"
)

// marked knows an ended stream and a refusal. For a write, "Route POST:/path not found" says
// nothing of the stream. For a read it is how version 1 answers the routes of version 2.
func marked(reply upstream.Reply) bool {
	if reply.Succeeded() {
		return reply.Has("terminationLogId")
	}
	if reply.Write && strings.HasPrefix(reply.Text("message"), "Route ") {
		return false
	}
	return reply.Has("statusCode")
}
