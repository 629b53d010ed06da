package media

import (
	"hash/maphash"
	"slices"
	"strings"
	"time"
	"unicode"
)

// ItemIndex is a media server's films and series at one moment. It is shared
// between callers, so neither it nor its items may be changed.
type ItemIndex struct {
	Taken     time.Time
	Libraries []ServerLibrary
	Items     []*Item

	// keys is sorted. Each is the hash of a key above an item's place, which takes a tenth of what maps would.
	keys []uint64
	seed maphash.Seed
}

// itemKey is one thing that an item is found by. Just one of its fields is set.
type itemKey struct {
	id, imdb string
	// film is the name of a film's file or folder, and series that of a series' folder.
	film, series string
	tmdb, tvdb   int
}

func providerKeys(ids ProviderIDs) [3]itemKey {
	return [...]itemKey{{tmdb: ids.TMDB}, {tvdb: ids.TVDB}, {imdb: strings.ToLower(ids.IMDB)}}
}

func (i *Item) keys() []itemKey {
	providers := providerKeys(i.ProviderIDs)
	keys := append(providers[:], itemKey{id: i.ID})
	for _, path := range i.Paths {
		if i.Kind == KindMovie {
			keys = append(keys, itemKey{film: nameOf(path)}, itemKey{film: nameOf(FolderOf(path))})
		} else {
			keys = append(keys, itemKey{series: nameOf(path)})
		}
	}
	return slices.DeleteFunc(keys, func(k itemKey) bool { return k == itemKey{} })
}

// NewItemIndex indexes items. Of two with one id it keeps the first.
func NewItemIndex(taken time.Time, libraries []ServerLibrary, items []*Item) *ItemIndex {
	x := &ItemIndex{Taken: taken, Libraries: libraries, Items: make([]*Item, 0, len(items)), seed: maphash.MakeSeed()}
	seen := make(map[string]bool, len(items))
	for _, item := range items {
		if seen[item.ID] {
			continue
		}
		for _, k := range item.keys() {
			x.keys = append(x.keys, x.hash(k)<<32|uint64(len(x.Items)))
		}
		x.Items, seen[item.ID] = append(x.Items, item), true
	}
	slices.Sort(x.keys)
	x.keys = slices.Compact(x.keys)
	return x
}

func (x *ItemIndex) hash(k itemKey) uint64 { return maphash.Comparable(x.seed, k) >> 32 }

// having returns the items with a key, in the server's order.
func (x *ItemIndex) having(k itemKey) (found []*Item) {
	hash := x.hash(k)
	for at, _ := slices.BinarySearch(x.keys, hash<<32); at < len(x.keys) && x.keys[at]>>32 == hash; at++ {
		if item := x.Items[uint32(x.keys[at])]; slices.Contains(item.keys(), k) {
			found = append(found, item)
		}
	}
	return found
}

func nameOf(path string) string { return FoldName(BaseName(path)) }

// Scanning reports whether a scan was under way, so that an absent title may yet appear.
func (x *ItemIndex) Scanning() bool {
	return slices.ContainsFunc(x.Libraries, func(l ServerLibrary) bool { return l.Scanning })
}

// ByID returns the item with the server's own id, or nil.
func (x *ItemIndex) ByID(id string) *Item {
	if found := x.having(itemKey{id: id}); found != nil {
		return found[0]
	}
	return nil
}

// Find returns the items that share any of the ids: one title can be in several
// libraries. TMDB and TVDB number films and series apart, so give the kind; blank is both.
func (x *ItemIndex) Find(kind Kind, ids ProviderIDs) (found []*Item) {
	for _, k := range providerKeys(ids) {
		for _, item := range x.having(k) {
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
	alike := x.having(itemKey{film: nameOf(path)})
	for _, film := range x.having(itemKey{film: nameOf(FolderOf(path))}) {
		if film.mayAlsoHave(path) && !slices.Contains(alike, film) {
			alike = append(alike, film)
		}
	}
	// An episode lies at most in a folder of its own, inside its season's, inside the series'.
	for place, depth := path, 0; place != "" && depth < 4; place, depth = FolderOf(place), depth+1 {
		alike = append(alike, x.having(itemKey{series: nameOf(place)})...)
	}
	for _, item := range alike {
		if slices.ContainsFunc(item.Paths, func(own string) bool {
			return Within(path, own) || item.Kind == KindMovie && SamePath(FolderOf(own), path)
		}) {
			found = append(found, item)
		}
	}
	if found == nil {
		return alike, false
	}
	return found, true
}

// mayAlsoHave reports whether a file in a film's folder is named as another of its versions or parts would be.
func (i *Item) mayAlsoHave(file string) bool {
	if !i.MorePaths || len(i.Paths) == 0 || !IsVideo(file) {
		return false
	}

	// A version begins with its folder's name, and parts differ in their number.
	withoutDigits := func(path string) string { return strings.Join(strings.FieldsFunc(nameOf(path), unicode.IsDigit), "") }
	return strings.HasPrefix(nameOf(file), nameOf(FolderOf(file))) || withoutDigits(file) == withoutDigits(i.Paths[0])
}

// Offers reports whether an item is in a library that is switched on.
func (x *ItemIndex) Offers(item *Item) bool {
	disabled := slices.ContainsFunc(x.Libraries, func(l ServerLibrary) bool { return l.ID == item.LibraryID && l.Disabled })
	return !disabled || slices.ContainsFunc(x.Libraries, func(l ServerLibrary) bool {
		return !l.Disabled && slices.ContainsFunc(item.Paths, l.HasPath)
	})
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
