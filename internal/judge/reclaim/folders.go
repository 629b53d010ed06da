package reclaim

import (
	"cmp"
	"iter"
	"slices"
	"strings"

	"bosun/internal/media"
)

// Folders knows whose files lie where, across instances. Deleting a title takes its whole
// folder, and an app checks only against its own titles. Its keys are those of media.PathKey.
type Folders struct {
	// at has the titles whose own folder a path is.
	at map[string][]*Title
	// below has up to two of the titles that lie deeper, which is enough to find one besides any given title.
	below map[string][]*Title
	// roots has the root folders and the folders that hold them.
	roots     map[string]bool
	byContent map[contentKey][]*Title
	// names has the media.FoldName of each title's folder.
	names map[string]bool
}

// contentKey is the same for two records of the very same files, wherever each app mounts them.
type contentKey struct {
	kind media.Kind
	id   int
	size int64
}

func contentKeyOf(t *Title) contentKey {
	return contentKey{kind: t.Kind, id: t.ExternalID(), size: t.SizeOnDisk}
}

// parents yields the keys of the folders that hold a path, the nearest first.
func parents(key string) iter.Seq[string] {
	return func(yield func(string) bool) {
		end := len(key) - 1
		for {
			end = strings.LastIndexByte(key[:end], '/')
			if end < 0 || !yield(key[:end+1]) {
				return
			}
		}
	}
}

// NewFolders indexes every instance's titles and root folders.
func NewFolders(titles []*Title, roots []string) *Folders {
	f := &Folders{
		at:        make(map[string][]*Title, len(titles)),
		below:     map[string][]*Title{},
		roots:     map[string]bool{},
		names:     make(map[string]bool, len(titles)),
		byContent: make(map[contentKey][]*Title, len(titles)),
	}

	for _, t := range titles {
		key := media.PathKey(t.Path)
		f.at[key] = append(f.at[key], t)
		f.names[media.FoldName(media.BaseName(t.Path))] = true
		for folder := range parents(key) {
			if len(f.below[folder]) < 2 {
				f.below[folder] = append(f.below[folder], t)
			}
		}

		if t.SizeOnDisk > 0 {
			content := contentKeyOf(t)
			f.byContent[content] = append(f.byContent[content], t)
		}
	}

	for _, root := range roots {
		key := media.PathKey(root)
		f.roots[key] = true
		for folder := range parents(key) {
			f.roots[folder] = true
		}
	}
	return f
}

// nameOther names the first of the titles that is not own, or is blank.
func nameOther(titles []*Title, own *Title) string {
	for _, t := range titles {
		if t != own {
			return t.Label() + " in " + t.Instance
		}
	}
	return ""
}

// Occupant names a root folder or a title besides own that erasing a path would take files from, or is blank.
func (f *Folders) Occupant(path string, own *Title) string {
	key := media.PathKey(path)
	if f.roots[key] || path == "" {
		return "a whole library"
	}

	name := cmp.Or(nameOther(f.at[key], own), nameOther(f.below[key], own))
	for folder := range parents(key) {
		name = cmp.Or(name, nameOther(f.at[folder], own))
	}
	return name
}

// mayHold reports whether erasing a torrent at these places could take files from a library, also under another mount.
func (f *Folders) mayHold(places []string, own *Title) bool {
	for _, place := range places {
		namesTitle := slices.ContainsFunc(media.FolderNames(place), func(name string) bool { return f.names[name] })
		if namesTitle || f.Occupant(place, own) != "" {
			return true
		}
	}
	return len(places) == 0
}

// SharedWith names what else deleting the title's folder would harm, or is blank.
func (f *Folders) SharedWith(t *Title) string {
	return cmp.Or(f.Occupant(t.Path, t), nameOther(f.byContent[contentKeyOf(t)], t))
}
