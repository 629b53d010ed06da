// Package shelf is the world inside a simulated media server: the simulated
// Sonarr's and Radarr's files as of its last scan, its users, what they have
// watched and what they are watching. Each server has its own,
// seeded alike. All of its data is authored.
//
// The libraries are Movies (/media/movies, /archive/movies), TV Shows
// (/media/tv, /archive/tv) and an empty Music. A scan ends at the next step.
// The users are owner, guest, kids and one whose name is an e-mail address.
//
//	Nosferatu              owner 200 days ago, guest 10 days ago
//	Metropolis             guest is 40% through, since 3 days ago
//	The General            owner marked it by hand 300 days ago, so Plex has no history row
//	Big Buck Bunny         kids 90 days ago and yesterday
//	Charade                the e-mail user 100 days ago
//	The Lighthouse Ledger  owner all of season 1, 60 to 55 days ago, and 25% of S02E01 two days ago;
//	                       guest S01E01 and E02, 5 days ago
//	Signal/Noise           owner all four, 250 days ago
//	generated titles       guest every third one (a series' first episode), 20 days ago
//
// Nobody has watched the rest. Two streams are playing: guest has The Lighthouse
// Ledger S01E03, transcoded and remote, and kids has paused Big Buck Bunny.
//
// The controls name an item by its title, with " (1903)" if that is needed, and
// an episode as "Signal/Noise S01E02". They panic on a name that is not there.
package shelf

import (
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
)

// Kind is a kind of item.
type Kind int

// The kinds.
const (
	Movie Kind = iota + 1
	Series
	Episode
	Track
)

// Library is one library. Its items are of the kind that it Holds.
type Library struct {
	ID       int
	Name     string
	Holds    Kind
	Folders  []string
	Scanning bool
	Scanned  time.Time
	Titles   []*Item

	source *pvr.App
	// waiting has the folders to scan at the next step, "" for all.
	waiting []string
}

// Item is a film, a series or an episode. Its ID outlasts a scan.
type Item struct {
	ID         int
	Kind       Kind
	Library    *Library
	Name, Path string
	Year       int
	TMDB, TVDB int
	IMDB       string
	Added      time.Time
	Size       int64
	Runtime    time.Duration
	About      Description

	Episodes       []*Item
	Series         *Item
	Season, Number int
}

// Leaves are the items with files that an item stands for.
func (i *Item) Leaves() []*Item {
	if i.Kind == Series {
		return i.Episodes
	}
	return []*Item{i}
}

// Label is the name that the controls take.
func (i *Item) Label() string {
	if i.Kind == Episode {
		return fmt.Sprintf("%s S%02dE%02d", i.Series.Name, i.Season, i.Number)
	}
	return i.Name
}

// User is an account. The first is the owner.
type User struct {
	ID     int
	Name   string
	Hidden []*Library
}

// The seeded users.
const (
	Owner = "owner"
	Guest = "guest"
	Kids  = "kids"
	// ByEmail has no name but an e-mail address.
	ByEmail = host.SecretUsername + "@example.org"
)

// Mark is one user's state of one film or episode.
type Mark struct {
	Plays, Percent int
	At             time.Time
}

type markKey struct{ user, item int }

// Play is a finished play. Its item may have left the shelf since.
type Play struct {
	User *User
	Item *Item
	At   time.Time
}

// Stream is something being played.
type Stream struct {
	ID      int
	User    *User
	Item    *Item
	Started time.Time
	Playback
}

// Playback is how a stream is being played. The zero value is direct play.
type Playback struct {
	Percent                          int
	Paused, Remote, Transcode, Remux bool
	// These shape a transcode. A throttled one is slow because it is far ahead, and a limited one has a lower bitrate.
	Slow, Throttled, Hardware, BurnIn, Limited bool
	// Relayed is for Plex alone.
	Relayed bool
}

// SourceKbps is the bitrate of every file.
const SourceKbps = 8000

// OutputKbps is the bitrate that is sent.
func (p Playback) OutputKbps() int {
	if p.Limited || p.Relayed {
		return 2000
	}
	return SourceKbps
}

// World is a shelf's state, for code inside [Shelf.Locked].
type World struct {
	Libraries []*Library
	Users     []*User
	// History is in the order that it was written.
	History []Play
	Streams []*Stream
	// HistoryBroken makes every reading of plays across users fail.
	HistoryBroken bool

	now func() time.Time
	// forgotten are the unfinished plays of removed items, which only an app that watches the server still has.
	forgotten  []Sitting
	byID       map[int]*Item
	marks      map[markKey]Mark
	matches    map[int]func(*Item)
	edited     map[int]Description
	refreshed  []string
	lastStream int
}

// Shelf guards a World.
type Shelf struct {
	mu    sync.Mutex
	world World
	// build puts the titles up on first use, and is then nil.
	build func()
}

// New notes what the seeded titles have on disk now. Generated titles are read on first use.
func New(series, movies *pvr.App, now func() time.Time) *Shelf {
	started := now().UTC().Truncate(time.Second)
	s := &Shelf{world: World{
		Libraries: []*Library{
			{ID: 1, Name: "Movies", Holds: Movie, Folders: []string{"/media/movies", "/archive/movies"}, source: movies},
			{ID: 2, Name: "TV Shows", Holds: Series, Folders: []string{"/media/tv", "/archive/tv"}, source: series},
			{ID: 3, Name: "Music", Holds: Track, Folders: []string{"/media/music"}},
		},
		Users: []*User{{ID: 1, Name: Owner}, {ID: 2, Name: Guest}, {ID: 3, Name: Kids}, {ID: 4, Name: ByEmail}},
		now:   now, byID: map[int]*Item{}, marks: map[markKey]Mark{}, matches: map[int]func(*Item){},
	}}
	seeded := [][]pvr.Holding{movies.Holdings(false), series.Holdings(false)}
	s.build = func() { s.world.seed(seeded, started) }
	return s
}

// Locked runs f while nothing else can touch the world.
func (s *Shelf) Locked(f func(*World)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.build != nil {
		s.build()
		s.build = nil
	}
	f(&s.world)
}

// Step ends the scans that are waiting.
func (s *Shelf) Step() (moved bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	for _, library := range s.world.Libraries {
		for _, folder := range library.waiting {
			s.world.scan(library, folder)
			moved = true
		}
		library.waiting, library.Scanning = nil, false
	}
	return moved
}

// Item returns the item with that id, or nil.
func (w *World) Item(id int) *Item { return w.byID[id] }

// Mark returns a user's state of a film or an episode.
func (w *World) Mark(user *User, item *Item) Mark { return w.marks[markKey{user.ID, item.ID}] }

// Refresh notes that an item's metadata was fetched again.
func (w *World) Refresh(item *Item) { w.refreshed = append(w.refreshed, item.Label()) }

// Scan queues a scan of a folder, or with "" of the whole library.
func (l *Library) Scan(folder string) { l.waiting = append(l.waiting, folder) }

// Items lists the library's items of the kinds.
func (l *Library) Items(kinds ...Kind) (items []*Item) {
	for _, title := range l.Titles {
		if slices.Contains(kinds, title.Kind) {
			items = append(items, title)
		}
		if slices.Contains(kinds, Episode) {
			items = append(items, title.Episodes...)
		}
	}
	return items
}

// Has reports whether a path is in one of the library's folders.
func (l *Library) Has(path string) bool {
	return slices.ContainsFunc(l.Folders, func(folder string) bool { return within(path, folder) })
}

func within(path, folder string) bool {
	return strings.HasPrefix(path+"/", strings.TrimSuffix(folder, "/")+"/")
}

// scan reads again the titles in a folder, or the one that the folder is in.
func (w *World) scan(library *Library, folder string) {
	library.Scanned = w.now()
	if library.source == nil {
		return
	}
	reached := func(path string) bool { return folder == "" || within(path, folder) || within(folder, path) }
	library.Titles = slices.DeleteFunc(library.Titles, func(title *Item) bool {
		if reached(title.Path) {
			w.forget(title)
		}
		return reached(title.Path)
	})
	for _, holding := range library.source.Holdings(true) {
		if reached(holding.Folder) && library.Has(holding.Folder) && w.byID[titleID(library, holding)] == nil {
			w.shelve(library, holding)
		}
	}
}

func (w *World) forget(item *Item) {
	delete(w.byID, item.ID)
	for _, episode := range item.Episodes {
		delete(w.byID, episode.ID)
	}
}

// titleID is unlike the *arrs' own, so that mixing the two up shows.
func titleID(library *Library, h pvr.Holding) int { return library.ID*1_000_000 + h.ID }

func (w *World) shelve(library *Library, h pvr.Holding) *Item {
	first := h.Items[0]
	title := &Item{
		ID: titleID(library, h), Kind: library.Holds, Library: library, Name: h.Name, Year: h.Year, IMDB: h.IMDB,
		Added: first.Added, Runtime: time.Duration(h.Runtime) * time.Minute,
	}
	if title.Kind == Movie {
		title.TMDB, title.Path, title.Size = h.ExternalID, first.Path, first.Size
	} else {
		title.TVDB, title.Path = h.ExternalID, h.Folder
		for _, held := range h.Items {
			episode := &Item{
				ID: 5_000_000 + held.ID, Kind: Episode, Library: library, Name: held.Name, Path: held.Path, Year: h.Year,
				Added: held.Added, Size: held.Size, Runtime: title.Runtime, Series: title, Season: held.Season, Number: held.Number,
			}
			w.describe(episode, pvr.Description{})
			title.Episodes, w.byID[episode.ID] = append(title.Episodes, episode), episode
		}
	}
	w.describe(title, h.About)
	if rematch := w.matches[title.ID]; rematch != nil {
		rematch(title)
	}
	library.Titles, w.byID[title.ID] = append(library.Titles, title), title
	return title
}
