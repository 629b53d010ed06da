package media

import (
	"slices"
	"strings"
	"time"
)

// ItemIndex is a media server's films and series at one moment. It is shared
// between callers, so neither it nor its items may be changed.
type ItemIndex struct {
	Taken     time.Time
	Libraries []ServerLibrary
	Items     []*Item

	byID           map[string]*Item
	byTMDB, byTVDB lookup[int]
	byIMDB, byName lookup[string]
}

type lookup[Key comparable] map[Key][]*Item

func (l lookup[Key]) add(key Key, item *Item) {
	var unknown Key
	if held := l[key]; key != unknown && (len(held) == 0 || held[len(held)-1] != item) {
		l[key] = append(held, item)
	}
}

// NewItemIndex indexes items. Of two with one id it keeps the first.
func NewItemIndex(taken time.Time, libraries []ServerLibrary, items []*Item) *ItemIndex {
	x := &ItemIndex{
		Taken: taken, Libraries: libraries, Items: make([]*Item, 0, len(items)), byID: make(map[string]*Item, len(items)),
		byTMDB: lookup[int]{}, byTVDB: lookup[int]{}, byIMDB: lookup[string]{}, byName: lookup[string]{},
	}
	for _, item := range items {
		if x.byID[item.ID] != nil {
			continue
		}
		x.Items, x.byID[item.ID] = append(x.Items, item), item
		x.byTMDB.add(item.TMDB, item)
		x.byTVDB.add(item.TVDB, item)
		x.byIMDB.add(strings.ToLower(item.IMDB), item)
		for _, path := range item.Paths {
			x.byName.add(nameKey(path), item)
			if item.Kind == KindMovie {
				x.byName.add(nameKey(FolderOf(path)), item)
			}
		}
	}
	return x
}

func nameKey(path string) string { return strings.ToLower(BaseName(path)) }

// FolderOf returns the folder that holds a path, or "" above the top.
func FolderOf(path string) string {
	path = CleanPath(path)
	return path[:max(strings.LastIndexAny(path, separators(path)), 0)]
}

// Scanning reports whether a scan was under way, so that an absent title may yet appear.
func (x *ItemIndex) Scanning() bool {
	return slices.ContainsFunc(x.Libraries, func(l ServerLibrary) bool { return l.Scanning })
}

// ByID returns the item with the server's own id, or nil.
func (x *ItemIndex) ByID(id string) *Item { return x.byID[id] }

// Find returns the items that share any of the ids: one title can be in several
// libraries. TMDB and TVDB number films and series apart, so give the kind; blank is both.
func (x *ItemIndex) Find(kind Kind, ids ProviderIDs) (found []*Item) {
	for _, items := range [][]*Item{x.byTMDB[ids.TMDB], x.byTVDB[ids.TVDB], x.byIMDB[strings.ToLower(ids.IMDB)]} {
		for _, item := range items {
			if (kind == "" || item.Kind == kind) && !slices.Contains(found, item) {
				found = append(found, item)
			}
		}
	}
	return found
}

// AtPath returns the items at a film's file or folder, at a series' folder or
// at a file inside it. Apps often mount one disk in different places: when
// nothing has that very path, exact is false and the items are those whose
// file or folder has the same name.
func (x *ItemIndex) AtPath(path string) (found []*Item, exact bool) {
	var alike []*Item
	// An episode lies at most in a folder of its own, inside its season's, inside the series'.
	for place, depth := path, 0; place != "" && depth < 4; place, depth = FolderOf(place), depth+1 {
		for _, item := range x.byName[nameKey(place)] {
			switch {
			case item.Kind == KindMovie && depth > 0:
			case slices.ContainsFunc(item.Paths, func(own string) bool {
				return SamePath(own, place) || item.Kind == KindMovie && SamePath(FolderOf(own), place)
			}):
				found = append(found, item)
			default:
				alike = append(alike, item)
			}
		}
		if found != nil {
			return found, true
		}
	}
	return alike, false
}

// LibraryOf returns the library whose folders hold a path as the server sees it.
func (x *ItemIndex) LibraryOf(path string) (ServerLibrary, bool) {
	for _, library := range x.Libraries {
		if library.HasPath(path) {
			return library, true
		}
	}
	return ServerLibrary{}, false
}

// HasPath reports whether a path is in one of the library's folders.
func (l ServerLibrary) HasPath(path string) bool {
	return slices.ContainsFunc(l.Folders, func(folder string) bool { return Within(path, folder) })
}
