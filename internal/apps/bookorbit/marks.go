package bookorbit

import (
	"net/http"
	"strings"

	"bosun/internal/apps/upstream"
)

// marked knows a started scan, a reading status and a refusal. "Cannot GET /path" is about a route, not a record.
func marked(reply upstream.Reply) bool {
	if reply.Succeeded() {
		return reply.Has("jobId", "status")
	}
	return reply.Has("statusCode") && !strings.HasPrefix(reply.Text("message"), "Cannot ")
}

func bare(reply upstream.Reply) bool { return reply.Status == http.StatusNoContent }
