package immich

import (
	"bytes"
	"net/http"

	"bosun/internal/apps/upstream"
)

// marked knows a new album, and the list of results of adding to one. Immich answers 400,
// not 404, for a record that is not there.
func marked(reply upstream.Reply) bool {
	return reply.Succeeded() && (reply.Has("albumName") || bytes.HasPrefix(reply.Body, []byte(`[{`)))
}

func bare(reply upstream.Reply) bool { return reply.Status == http.StatusNoContent }
