package media

import (
	"path"
	"strings"
)

// These work on an app's paths, which follow the app's system and not bosun's.

func isWindows(path string) bool {
	return strings.HasPrefix(path, `\\`) || len(path) >= 2 && path[1] == ':'
}

func separators(path string) string {
	if isWindows(path) {
		return `\/`
	}
	return "/"
}

// CleanPath drops trailing separators, except from a root.
func CleanPath(path string) string {
	if trimmed := strings.TrimRight(path, separators(path)); trimmed != "" && (!isWindows(path) || len(trimmed) > len("C:")) {
		return trimmed
	}
	return path
}

// BaseName returns the last element of a path.
func BaseName(path string) string {
	path = CleanPath(path)
	if name := path[strings.LastIndexAny(path, separators(path))+1:]; name != "" {
		return name
	}
	return path
}

// JoinPath puts name inside folder.
func JoinPath(folder, name string) string {
	all := separators(folder)
	return strings.TrimRight(folder, all) + all[:1] + name
}

// Within reports whether place is folder or lies inside it.
func Within(place, folder string) bool {
	return place != "" && folder != "" && strings.HasPrefix(comparablePath(place), comparablePath(folder))
}

// comparablePath gives every spelling of a place one form, ending in a slash.
func comparablePath(place string) string {
	system := ""
	if isWindows(place) {
		system, place = "windows:", strings.ToLower(strings.ReplaceAll(place, `\`, "/"))
	}
	return system + strings.TrimSuffix(path.Clean(place), "/") + "/"
}

// SamePath reports whether two paths name one place.
func SamePath(a, b string) bool { return Within(a, b) && Within(b, a) }
