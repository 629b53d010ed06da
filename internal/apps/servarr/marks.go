package servarr

import (
	"strings"

	"bosun/internal/apps/upstream"
)

// Marked knows the answers of Sonarr, Radarr, Prowlarr and Lidarr.
//
// The version header alone does not show that a record is gone, since an unknown route has it.
// Nor does the body alone, since a wrong base path has that.
func Marked(reply upstream.Reply) bool {
	hasVersion := reply.Header.Get("X-Application-Version") != ""
	if reply.Succeeded() {
		return hasVersion
	}

	return hasVersion && reply.Has("traceId") || isException(reply)
}

// isException knows the refusals that the apps throw, which lose every header on the way out.
// They carry the app's stack trace, except the one for a queue row that has gone.
func isException(reply upstream.Reply) bool {
	if strings.Contains(reply.Text("description"), "NzbDrone.") {
		return true
	}
	return reply.Write && reply.Text("message") == "NotFound"
}
