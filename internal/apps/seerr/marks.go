package seerr

import (
	"net/http"

	"bosun/internal/apps/upstream"
)

// Marked knows a request, an issue, and the sentence with which Seerr turns anything else down.
func Marked(reply upstream.Reply) bool {
	if reply.Succeeded() && reply.Status != http.StatusAccepted {
		return reply.Has("requestedBy", "media") || reply.Has("issueType", "media")
	}
	return reply.Text("message") != ""
}
