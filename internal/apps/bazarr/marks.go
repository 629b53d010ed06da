package bazarr

import (
	"net/http"

	"bosun/internal/apps/upstream"
)

// marked knows Bazarr's own refusals, which are a bare JSON string.
func marked(reply upstream.Reply) bool { return !reply.Succeeded() && explain(reply.Body) != "" }

func bare(reply upstream.Reply) bool { return reply.Status == http.StatusNoContent }
