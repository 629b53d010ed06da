package plex

import "bosun/internal/apps/upstream"

// marked goes by the header that Plex puts on every answer. Its bodies are empty or plain HTML.
func marked(reply upstream.Reply) bool { return reply.Header.Get("X-Plex-Protocol") != "" }
