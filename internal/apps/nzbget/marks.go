package nzbget

import "bosun/internal/apps/upstream"

// marked knows the answer to a call, which has status 200 whatever the outcome.
func marked(reply upstream.Reply) bool { return reply.Succeeded() && reply.Has("result", "error") }
