package qbittorrent

import (
	"net/http"

	"bosun/internal/apps/upstream"
)

// marked goes by the protective headers that qBittorrent adds to every answer whatever its
// settings. A proxy may add the same, so they are trusted only with a 409, which a proxy has
// no cause to send. A 404 never counts: the list of torrents says what is gone.
func marked(reply upstream.Reply) bool {
	return reply.Status == http.StatusConflict && hasOwnHeaders(reply)
}

// bare covers every success, since most are empty.
func bare(reply upstream.Reply) bool { return hasOwnHeaders(reply) }

func hasOwnHeaders(reply upstream.Reply) bool {
	return reply.Header.Get("X-Content-Type-Options") != ""
}
