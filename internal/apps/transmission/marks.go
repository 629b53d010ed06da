package transmission

import (
	"net/http"

	"bosun/internal/apps/upstream"
)

// marked knows a result, and the 409 that hands out a session id.
func marked(reply upstream.Reply) bool {
	if reply.Status == http.StatusConflict {
		return reply.Header.Get(sessionHeader) != ""
	}
	return reply.Succeeded() && reply.Has("result")
}
