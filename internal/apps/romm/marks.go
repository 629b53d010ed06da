package romm

import "bosun/internal/apps/upstream"

// marked knows a changed record, and a refusal that names what is missing. A bare "Not Found" is about a route.
func marked(reply upstream.Reply) bool {
	if reply.Succeeded() {
		return reply.Has("id")
	}
	detail := reply.Text("detail")
	return detail != "" && detail != "Not Found"
}
