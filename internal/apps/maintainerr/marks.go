package maintainerr

import (
	"net/http"
	"strings"

	"bosun/internal/apps/upstream"
)

// marked knows the result of a change, a collection and a refusal. "Cannot GET /path" is about a route, not a record.
func marked(reply upstream.Reply) bool {
	if reply.Succeeded() {
		return reply.Has("code", "deletionDate", "arrAction")
	}
	return reply.Has("statusCode") && !strings.HasPrefix(reply.Text("message"), "Cannot ")
}

// bare knows the answer to running a rule.
func bare(reply upstream.Reply) bool {
	return reply.Status == http.StatusCreated && len(reply.Body) == 0
}
