package replay

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/sim/host"
)

// Uncalled lists the recorded routes that bosun never calls. A route is a method and a path, in
// which * stands for one segment. After a "?" come values that the query or the body must have:
// "GET /api/v2?cmd=get_logs", "POST /api/v3/command?name=Backup".
func Uncalled(app string) []string {
	switch app {
	case "bazarr":
		return uncalledBazarr
	case "jellyfin":
		return uncalledJellyfin
	case "maintainerr":
		return uncalledMaintainerr
	case "prowlarr":
		return uncalledProwlarr
	case "radarr", "sonarr":
		return uncalledPVR
	case "seerr":
		return uncalledSeerr
	case "tautulli":
		return uncalledTautulli
	}
	return nil
}

// CheckSent is an error if bosun sent a request on a route that is listed as uncalled.
func CheckSent(x host.Exchange) error {
	if x.Header.Get("User-Agent") != "bosun" {
		return nil
	}

	for _, route := range Uncalled(x.App) {
		if onRoute(route, x.Method, x.Path, x.Query, decode(x.RequestBody)) {
			return fmt.Errorf("bosun calls %s on %s: take it off replay.Uncalled and replay its recordings", route, x.App)
		}
	}
	return nil
}

// IsCalled reports whether the recording is on a route that bosun calls on that app.
func (r Recording) IsCalled(app string) bool {
	return !r.isOnAny(Uncalled(app))
}

func (r Recording) isOnAny(routes []string) bool {
	path, query := r.target()
	return slices.ContainsFunc(routes, func(route string) bool {
		return onRoute(route, r.Method, path, query, r.RequestBody)
	})
}

func onRoute(route, method, path string, query url.Values, body any) bool {
	routeMethod, target, _ := strings.Cut(route, " ")
	pattern, rawConditions, _ := strings.Cut(target, "?")
	if method != routeMethod || !matchesPath(pattern, path) {
		return false
	}

	fields, _ := body.(map[string]any)
	form := url.Values{}
	if text, isText := body.(string); isText {
		form, _ = url.ParseQuery(text) // Text that is no form has no values.
	}

	conditions, _ := url.ParseQuery(rawConditions) // The lists are ours, and a bad one matches too much to go unnoticed.
	for name := range conditions {
		want := conditions.Get(name)
		if query.Get(name) != want && form.Get(name) != want && scalarText(fields[name]) != want {
			return false
		}
	}
	return true
}

func matchesPath(pattern, path string) bool {
	return strings.Count(pattern, "/") == strings.Count(path, "/") && matchesPrefix(pattern, path)
}

// matchesPrefix reports whether path is the pattern's route or one below it.
func matchesPrefix(pattern, path string) bool {
	wanted := strings.Split(pattern, "/")
	segments := strings.Split(path, "/")
	if len(segments) < len(wanted) {
		return false
	}

	for i, want := range wanted {
		if want != "*" && want != "{}" && want != segments[i] {
			return false
		}
	}
	return true
}
