package seerr

import (
	"net/http"

	"bosun/internal/apps/upstream"
)

// Marked knows a filed request, and the sentence with which Seerr turns anything else down.
func Marked(reply upstream.Reply) bool {
	if reply.Succeeded() && reply.Status != http.StatusAccepted {
		return reply.Has("requestedBy", "media")
	}
	return reply.Text("message") != ""
}
