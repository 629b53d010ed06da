package jellyfin

import (
	"fmt"
	"path"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// state is what Jellyfin keeps and Plex does not. The shelf's lock guards it.
type state struct {
	// restarted has the time of a start that cleared a played mark and left no position.
	restarted  map[userItem]time.Time
	favourites map[userItem]bool
	// policies is by the user's id, ratings and tags by the item's, and disabled by the library's name.
	policies map[int]Policy
	ratings  map[int]string
	tags     map[int][]string
	disabled map[string]bool
	country  string
	// blank has the items whose records are shown empty.
	blank map[int]bool
	// versions has a film's second version, by the film's id. versionMarks is by the version's.
	versions     map[int]*shelf.Item
	versionMarks map[userItem]shelf.Mark
	// secondParts has a file by the id of its film.
	secondParts map[int]string
	playlists   []playlist
	idle        []idleSession
	// placeholdersEverywhere puts episodes without a file into a library's list too, and not only a series'.
	placeholdersEverywhere bool
	// tokenOwner is set when the key is an ordinary user's token.
	tokenOwner *shelf.User
}

type userItem struct{ user, item int }

// idleSession is a player that is only signed in. An API key's has no user.
type idleSession struct{ user, client string }

type playlist struct {
	name   string
	owner  *shelf.User
	items  []*shelf.Item
	public bool
}

// versionIDs is added to a film's id for its second version's.
const versionIDs = 20_000_000

func newState() *state {
	return &state{
		country:      "US",
		restarted:    map[userItem]time.Time{},
		favourites:   map[userItem]bool{},
		policies:     map[int]Policy{},
		ratings:      map[int]string{},
		tags:         map[int][]string{},
		disabled:     map[string]bool{},
		secondParts:  map[int]string{},
		idle:         []idleSession{{user: shelf.Owner, client: "Jellyfin Web"}},
		blank:        map[int]bool{},
		versions:     map[int]*shelf.Item{},
		versionMarks: map[userItem]shelf.Mark{},
	}
}

// change runs f on a user and an item, named as for the shelf's controls.
func (a *App) change(user, item string, f func(*world, *shelf.User, *shelf.Item)) {
	a.Locked(func(w *world) { f(w, userNamed(w, user), itemNamed(w, item)) })
}

func userNamed(w *world, name string) *shelf.User {
	user := rest.Find(w.Users, func(u *shelf.User) bool { return u.Name == name })
	if user == nil {
		panic("jellyfin: no user is named " + name)
	}
	return user
}

func itemNamed(w *world, name string) *shelf.Item {
	item := w.Named(name)
	if item == nil {
		panic("jellyfin: no item is named " + name)
	}
	return item
}

// Restart has a user start a film or an episode and stop within its first minutes, which leaves only a count and a date.
func (a *App) Restart(user, item string, at time.Time) {
	a.change(user, item, func(_ *world, u *shelf.User, i *shelf.Item) { a.state.restarted[userItem{u.ID, i.ID}] = at })
}

// Favourite makes a film, a series or an episode a favourite of a user.
func (a *App) Favourite(user, item string) {
	a.change(user, item, func(_ *world, u *shelf.User, i *shelf.Item) { a.state.favourites[userItem{u.ID, i.ID}] = true })
}

// BlankRecords shows everyone's record of an item as empty, as after a scan that saw both the old file and its upgrade.
// Filters and sorting still go by the true records.
func (a *App) BlankRecords(item string) {
	a.Locked(func(w *world) { a.state.blank[itemNamed(w, item).ID] = true })
}

// AddPlaylist gives a user a private playlist of films and episodes.
func (a *App) AddPlaylist(user, name string, items ...string) {
	a.Locked(func(w *world) {
		list := playlist{name: name, owner: userNamed(w, user)}
		for _, item := range items {
			list.items = append(list.items, itemNamed(w, item).Leaves()...)
		}
		a.state.playlists = append(a.state.playlists, list)
	})
}

// AddVersion puts a second version beside a film's file.
func (a *App) AddVersion(film string) {
	a.Locked(func(w *world) { a.state.versionOf(itemNamed(w, film)) })
}

// MarkVersion sets a user's record of a film's second version, as a player does that reports the version's own id.
func (a *App) MarkVersion(user, film string, mark shelf.Mark) {
	a.change(user, film, func(_ *world, u *shelf.User, i *shelf.Item) {
		a.state.versionMarks[userItem{u.ID, a.state.versionOf(i).ID}] = mark
	})
}

// StreamVersion plays a film's second version under its own id.
func (a *App) StreamVersion(user, film string) {
	a.change(user, film, func(w *world, u *shelf.User, i *shelf.Item) {
		w.Streams = append(w.Streams, &shelf.Stream{User: u, Item: a.state.versionOf(i)})
	})
}

// UseTokenOf makes the key the token of a user who is no administrator.
func (a *App) UseTokenOf(user string) {
	a.Locked(func(w *world) { a.state.tokenOwner = userNamed(w, user) })
}

func (s *state) versionOf(film *shelf.Item) *shelf.Item {
	if s.versions[film.ID] == nil {
		version := *film
		version.ID += versionIDs
		version.Name = fmt.Sprintf("%s (%d) - 720p", film.Name, film.Year)
		version.Path = path.Join(path.Dir(film.Path), version.Name+".mkv")
		s.versions[film.ID] = &version
	}
	return s.versions[film.ID]
}

func isVersion(item *shelf.Item) bool { return item.ID > versionIDs }
