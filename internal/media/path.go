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
	return place != "" && folder != "" && strings.HasPrefix(PathKey(place), PathKey(folder))
}

// PathKey is the same for every spelling of a place. It ends in a slash, and begins with the key of each folder above.
func PathKey(place string) string {
	place = Composed(place)

	system := ""
	if isWindows(place) {
		system, place = "windows:", strings.ToLower(strings.ReplaceAll(place, `\`, "/"))
		if strings.IndexByte(place, ':') == 1 { // No .. climbs out of a drive.
			system, place = system+place[:2], "/"+place[2:]
		}
	}
	return system + strings.TrimSuffix(path.Clean(place), "/") + "/"
}

// SamePath reports whether two paths name one place.
func SamePath(a, b string) bool { return Within(a, b) && Within(b, a) }

// ParentPath returns the folder that holds a place, with its closing separator, or "" for a root.
func ParentPath(place string) string {
	place = strings.TrimRight(place, separators(place))
	return place[:strings.LastIndexAny(place, separators(place))+1]
}

// TopFolder returns a path's first folder, such as /downloads, or its drive.
func TopFolder(place string) string {
	for parent := ParentPath(place); strings.Trim(parent, `/\`) != ""; parent = ParentPath(place) {
		place = parent
	}
	return CleanPath(place)
}

// FolderOf returns the folder that holds a path, or "" above the top.
func FolderOf(path string) string {
	path = CleanPath(path)
	return path[:max(strings.LastIndexAny(path, separators(path)), 0)]
}
