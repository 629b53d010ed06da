package facts

import (
	"slices"

	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// Inventory is every title in every library, with the facts that a deletion rests on. None of them is from a cache.
//
// A title starts with what its own instance knows. Describe and then Inspect add the rest, and a
// title must have been through both before it is judged. An Inventory is for one goroutine at a time.
type Inventory struct {
	reader *Reader
	// libraries is by instance, and lacks those that could not be read.
	libraries  map[string]*libraryFacts
	folders    *reclaim.Folders
	servers    []serverFacts
	torrents   reclaim.TorrentIndex
	exclusions marks
	watchlists marks
	paths      Paths
	// unread holds for every title.
	unread reclaim.Unread
	// failure tells of the libraries that could not be read.
	failure error
}

// libraryFacts is one instance's part of an inventory.
type libraryFacts struct {
	arr       *stack.Arr
	titles    []*reclaim.Title
	tags      []media.Named
	roots     []media.RootFolder
	seedRules map[string]media.SeedRule
	// knowsDisks is set if the free space of every root folder that can be reached was read.
	knowsDisks bool
	// incomplete is set once any read of the instance has failed.
	incomplete bool
	// checkedMounts is the folders that checkMount has looked into.
	checkedMounts []string
}

// Inventory reads every instance, since any two may share a folder.
// It fails if the library of none of the needed ones can be read.
func (r *Reader) Inventory(needed ...*stack.Arr) (*Inventory, error) {
	inventory, err := once(r, key{fact: "inventory"}, r.readInventory)
	if err != nil {
		return nil, err
	}

	if len(needed) > 0 && !slices.ContainsFunc(needed, inventory.Has) {
		return nil, inventory.failure
	}
	return inventory, nil
}

func (r *Reader) readInventory() (*Inventory, error) {
	inventory := &Inventory{reader: r, libraries: map[string]*libraryFacts{}}

	reads := []func(){
		inventory.readLibraries, inventory.readServers, inventory.readRequests, inventory.readTorrents,
		inventory.readExclusions, inventory.readWatchlists,
	}
	_, panicked := fromEach(reads, func(read func()) (struct{}, error) {
		read()
		return struct{}{}, nil
	})
	return inventory, panicked
}

func (inv *Inventory) readLibraries() {
	arrs := inv.reader.stack.Managers()
	parts, failure := fromEach(arrs, inv.reader.readLibraryFacts)
	inv.failure = failure

	var titles []*reclaim.Title
	var roots []string
	for _, part := range parts {
		inv.libraries[part.From.Name] = part.Value
		titles = append(titles, part.Value.titles...)
		roots = append(roots, media.RootPaths(part.Value.roots)...)
	}
	inv.folders = reclaim.NewFolders(titles, roots)

	// A library that could not be read may have any title of its kind too, in the same folder.
	for _, arr := range arrs {
		if inv.Has(arr) {
			continue
		}
		for _, title := range titles {
			if title.Kind == arr.TitleKind() {
				title.Unread.Record = true
			}
		}
	}
}

func (r *Reader) readLibraryFacts(arr *stack.Arr) (*libraryFacts, error) {
	snapshot, err := r.Library(arr, Fresh)
	if err != nil {
		return nil, err
	}

	lib := &libraryFacts{arr: arr}
	var queue []media.Download
	var unseen map[int]bool
	var moving []int
	var disposal media.Disposal
	complete := allSucceed(
		into(&lib.tags, r.Tags, arr),
		into(&lib.roots, r.RootFolders, arr),
		into(&lib.seedRules, r.SeedRules, arr),
		into(&queue, r.Queue, arr),
		into(&unseen, r.unseenDownloads, arr),
		into(&moving, r.Moving, arr),
		into(&disposal, r.Disposal, arr),
	)
	lib.incomplete = !complete

	places := r.titlePlaces(arr)
	lib.knowsDisks = places.complete

	downloading := map[int]bool{}
	for _, download := range queue {
		downloading[download.TitleID] = true
	}

	for _, title := range snapshot.Find(library.Query{}) {
		tags, allNamed := r.tagNamesOf(arr, title)
		lib.titles = append(lib.titles, &reclaim.Title{
			Title:          title,
			Instance:       arr.Name,
			Tags:           tags,
			Place:          places.of(title),
			Disposal:       disposal,
			Downloading:    downloading[title.ID],
			UnseenDownload: unseen[title.ID],
			Moving:         slices.Contains(moving, title.ID),
			Offline:        lib.isOffline(title),
			ReadOnly:       arr.ReadOnly,
			Unread:         reclaim.Unread{Record: lib.incomplete || !allNamed, Tags: !allNamed},
		})
	}
	return lib, nil
}

func (lib *libraryFacts) isOffline(title *media.Title) bool {
	return slices.ContainsFunc(lib.roots, func(root media.RootFolder) bool {
		return !root.Accessible && media.Within(title.Path, root.Path)
	})
}

func (inv *Inventory) readRequests() {
	inv.unread.Requests = inv.reader.requestIndex().failure != nil
}

func (inv *Inventory) readTorrents() {
	r := inv.reader
	for _, part := range stack.Gather(r.torrentClients(), r.Transfers) {
		client := part.From
		if part.Err != nil {
			r.Note(client.Name, "what is seeding", part.Err)
			inv.unread.Seeding = true
		}
		if !r.allPlaced(client, part.Value) {
			inv.unread.Seeding = true
		}

		inv.torrents.Apps = append(inv.torrents.Apps, client.App.Name)
		for _, transfer := range part.Value {
			torrent := reclaim.Torrent{Transfer: transfer, Client: client.Name, ReadOnly: client.ReadOnly}
			inv.torrents.Torrents = append(inv.torrents.Torrents, torrent)
		}
	}

	if len(inv.torrents.Torrents) > 0 {
		inv.paths = r.Paths()
		inv.torrents.Paths = inv.paths.PathMap
	}
}

// Has reports whether an instance's library could be read.
func (inv *Inventory) Has(arr *stack.Arr) bool {
	return inv.libraries[arr.Name] != nil
}

// Titles returns an instance's titles, or none if its library could not be read.
func (inv *Inventory) Titles(arr *stack.Arr) []*reclaim.Title {
	if !inv.Has(arr) {
		return nil
	}
	return inv.libraries[arr.Name].titles
}

// Title returns an instance's title by its id there, or nil.
func (inv *Inventory) Title(arr *stack.Arr, id int) *reclaim.Title {
	title, _ := lists.Find(inv.Titles(arr), func(title *reclaim.Title) bool { return title.ID == id })
	return title
}

// RootPaths returns the paths of an instance's root folders, or none if they could not be read.
func (inv *Inventory) RootPaths(arr *stack.Arr) []string {
	if !inv.Has(arr) {
		return nil
	}
	return media.RootPaths(inv.libraries[arr.Name].roots)
}

// KnowsDisks reports whether the free space of all of an instance's root folders is known, but for those that are offline.
func (inv *Inventory) KnowsDisks(arr *stack.Arr) bool {
	return inv.Has(arr) && inv.libraries[arr.Name].knowsDisks
}

// TagNames returns the tags of all instances, sorted. complete is false if an instance could not be read in full.
func (inv *Inventory) TagNames() (names []string, complete bool) {
	complete = inv.failure == nil
	for _, lib := range inv.libraries {
		names = append(names, media.Names(lib.tags)...)
		complete = complete && !lib.incomplete
	}

	slices.Sort(names)
	return slices.Compact(names), complete
}

// Unread marks the facts that are unknown for every title.
func (inv *Inventory) Unread() reclaim.Unread {
	return inv.unread
}
