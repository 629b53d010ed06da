package reclaim

import (
	"cmp"
	"strings"

	"bosun/internal/media"
)

// Folders knows whose files lie where, across instances. Deleting a title takes its whole
// folder, and an app checks only against its own titles.
type Folders struct {
	// at has the titles whose folder a place is, and below has two of those that lie deeper.
	at, below map[string][]*Title
	roots     map[string]bool
	twins     map[twin][]*Title
}

// twin is the same for two records of the very same files, wherever each app mounts them.
type twin struct {
	kind media.Kind
	id   int
	size int64
}

func twinOf(t *Title) twin { return twin{t.Kind, t.ExternalID(), t.SizeOnDisk} }

// above yields the keys of the folders that hold a place.
func above(key string) func(func(string) bool) {
	return func(yield func(string) bool) {
		for end := strings.LastIndexByte(key[:len(key)-1], '/'); end >= 0 && yield(key[:end+1]); {
			end = strings.LastIndexByte(key[:end], '/')
		}
	}
}

// NewFolders indexes every instance's titles and root folders.
func NewFolders(titles []*Title, roots []string) *Folders {
	f := &Folders{make(map[string][]*Title, len(titles)), map[string][]*Title{}, map[string]bool{}, make(map[twin][]*Title, len(titles))}
	for _, t := range titles {
		key := media.PathKey(t.Path)
		f.at[key] = append(f.at[key], t)
		for folder := range above(key) {
			if len(f.below[folder]) < 2 {
				f.below[folder] = append(f.below[folder], t)
			}
		}
		if t.SizeOnDisk > 0 {
			f.twins[twinOf(t)] = append(f.twins[twinOf(t)], t)
		}
	}
	for _, root := range roots {
		key := media.PathKey(root)
		f.roots[key] = true
		for folder := range above(key) {
			f.roots[folder] = true
		}
	}
	return f
}

func other(titles []*Title, own *Title) string {
	for _, t := range titles {
		if t != own {
			return t.Label() + " in " + t.Instance
		}
	}
	return ""
}

// Occupant names a root folder or a title besides own that erasing a place would take files from, or is blank.
func (f *Folders) Occupant(place string, own *Title) string {
	key := media.PathKey(place)
	if f.roots[key] || place == "" {
		return "a whole library"
	}
	name := cmp.Or(other(f.at[key], own), other(f.below[key], own))
	for folder := range above(key) {
		name = cmp.Or(name, other(f.at[folder], own))
	}
	return name
}

// SharedWith names what else deleting the title's folder would harm, or is blank.
func (f *Folders) SharedWith(t *Title) string {
	return cmp.Or(f.Occupant(t.Path, t), other(f.twins[twinOf(t)], t))
}
