package docker

import (
	"net/http"
	"strings"

	"bosun/internal/apps/upstream"
)

// marked goes by the header that Docker and Podman put on every answer from a route.
func marked(reply upstream.Reply) bool {
	if reply.Header.Get("Api-Version") == "" {
		return false
	}
	return reply.Status != http.StatusNotFound || strings.Contains(strings.ToLower(reply.Text("message")), "no such container")
}
