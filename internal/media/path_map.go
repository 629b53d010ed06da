package media

import (
	"slices"
	"strings"
)

// PathMapping says that what a download client calls Remote is Local to an app that manages titles.
type PathMapping struct{ Remote, Local string }

// PathMap is the remote path mappings of every app. Each is for one client, but the apps and bosun
// know a client by different host names, so all are tried. That errs towards finding files in use.
type PathMap []PathMapping

// Places returns where a transfer's files lie: first as its client says, then as each mapping has it.
// Every guard compares these. There are none if the client does not say.
func (m PathMap) Places(t *Transfer) []string {
	own := t.ContentPath
	if own == "" && t.SavePath != "" && t.State != TransferMetadata {
		own = JoinPath(t.SavePath, t.Name)
	}
	if own == "" {
		return nil
	}

	places := []string{own}
	for _, mapping := range m {
		if local := mapping.apply(own); local != "" && !slices.Contains(places, local) {
			places = append(places, local)
		}
	}
	return places
}

// apply returns the part of a client's path that the mapping covers, as the app sees it, or "".
func (m PathMapping) apply(remote string) string {
	switch {
	case m.Local == "":
		return ""
	case Within(m.Remote, remote):
		return CleanPath(m.Local)
	case !Within(remote, m.Remote):
		return ""
	}

	local := m.Local
	names := pathNames(remote)
	for _, name := range names[min(len(pathNames(m.Remote)), len(names)):] {
		local = JoinPath(local, name)
	}
	return local
}

func pathNames(place string) []string {
	between := separators(place)
	return strings.FieldsFunc(place, func(r rune) bool { return strings.ContainsRune(between, r) })
}

// Overlaps reports whether any of the places lies in a folder, or holds it.
func Overlaps(places []string, folder string) bool {
	return slices.ContainsFunc(places, func(place string) bool { return Within(place, folder) || Within(folder, place) })
}

// FolderNames returns the FoldName of each name along a path. One that is also the name of a title's
// folder is the only sign left when a client has that folder under a mount that no mapping explains.
func FolderNames(place string) []string {
	names := pathNames(FoldName(place))
	// The first is a drive or a mount, such as /home, and a series may be called that.
	return names[min(1, len(names)):]
}

// NamedAlong returns a test for the folders whose name is among the FolderNames of any of the places.
func NamedAlong(places []string) func(folder string) bool {
	var names []string
	for _, place := range places {
		names = append(names, FolderNames(place)...)
	}
	return func(folder string) bool { return slices.Contains(names, nameOf(folder)) }
}
