// Package downloader is the world inside a simulated download client: its
// items, limits and disk. Each client's package puts its own API in front.
//
// # Controls
//
//	Items, Item(words)     copies of what it holds; words is an id or part of a name
//	Update(words, f)       change an item: its phase, privacy, ratio, tracker message, paths…
//	Add(item), Generate(n) put in one item, or n seeding torrents
//	Change(f)              set the version, connection, free space, limits or hold
//	State                  a copy of those, with the paths that were erased
//	ExpireSessions         as a restart would
package downloader

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Folder is where every client saves.
const Folder = "/downloads/" + host.SecretFolder

// Tracker is every torrent's tracker.
const Tracker = "https://" + host.SecretHost + ".example/" + host.SecretPasskey + "/announce"

// Username is the name that every client with a sign-in takes.
const Username = host.SecretUsername

// Phase is what an item does unless it is paused. One that is Running with nothing Left seeds, or is in the history.
type Phase int

// The phases.
const (
	Running Phase = iota
	Stalled
	Waiting
	Checking
	NoMetadata
	Unpacking
	Failed
)

// Item is a torrent or a Usenet job.
type Item struct {
	// ID is a hash in lower case or a job's id, and Number what NZBGet and Transmission count it as.
	ID     string
	Number int

	Name, Category, SavePath, ContentPath string
	Size, Left                            int64
	// Unwanted is the size of its files that are not asked for, which Size leaves out.
	// A torrent has them already, and for NZBGet they are paused repair files.
	Unwanted int64
	Phase    Phase
	Paused   bool
	// Tags are qBittorrent's, and the labels that follow the Category in Transmission.
	Tags []string
	// Labels are why SABnzbd paused it, such as ENCRYPTED.
	Labels []string
	// NoPassword is set on a job for whose archives SABnzbd has none.
	NoPassword bool
	// Error is why it Failed.
	Error                          string
	Added, Completed, LastActivity time.Time
	// Waited is how much of its time it has spent paused or queued.
	Waited time.Duration

	Private            bool
	Ratio, RatioGoal   float64
	SeedTime, SeedGoal time.Duration
	// Forced is qBittorrent's forced start, and a Deluge torrent that is not auto-managed.
	Forced bool
	// NoLimits is a torrent of qBittorrent or Transmission that is set to seed without any.
	NoLimits bool
	// IdleGoal and LimitsMode are qBittorrent's. A blank mode is Default.
	IdleGoal   time.Duration
	LimitsMode string
	// TrackerMessage, if set, is why its tracker fails.
	TrackerMessage string
	// Rechecks and Reannounces count what it was asked to do.
	Rechecks, Reannounces int

	link *link
}

// Done reports whether all of its data is there.
func (i *Item) Done() bool { return i.Left == 0 && i.Size > 0 }

// Ended reports whether a Usenet job has left the queue.
func (i *Item) Ended() bool { return i.Phase == Failed || i.Done() && i.Phase != Unpacking }

// Progress runs from 0 to 1.
func (i *Item) Progress() float64 { return float64(i.Size-i.Left) / float64(max(i.Size, 1)) }

// Magnet is a torrent's link, passkey and all.
func (i *Item) Magnet() string { return "magnet:?xt=urn:btih:" + i.ID + "&tr=" + Tracker }

// State is the client as a whole.
type State struct {
	Version string
	// Connection is connected, firewalled or disconnected.
	Connection string
	Free       int64
	// The limits are in bytes a second, with 0 for none. The second pair is in force while Alternative is set.
	DownLimit, UpLimit, AltDownLimit, AltUpLimit int64
	Alternative                                  bool
	// Held pauses a Usenet client's whole queue.
	Held bool
	// PausesToUnpack has a Usenet client download nothing while a job is Unpacking.
	PausesToUnpack bool
	// QuotaReached and ProcessingHeld are NZBGet's.
	QuotaReached, ProcessingHeld bool
	// Unordered turns qBittorrent's queueing off.
	Unordered bool
	// LimitsModes, if set, makes qBittorrent one that has share limit modes. They are by category, with the global one under "".
	LimitsModes map[string]string
	// Erased lists the content paths that were deleted.
	Erased []string
	// FailedLogins counts wrong passwords, and Epoch restarts, which end every session.
	FailedLogins, Epoch int
}

// Client is one simulated download client.
type Client struct {
	*host.Server
	// Password is its password, or SABnzbd's key.
	Password string

	mu    sync.Mutex
	world World
	// seed fills the world on first use, so that starting costs nothing.
	seed func()
}

// World is what a client's API works on, while nothing else can.
type World struct {
	State
	// Items are in the order of the queue.
	Items []*Item
	Now   time.Time

	name    string
	usenet  bool
	numbers int
	sources []Source
}

// Handler is a client's API. path has no URL base.
type Handler func(world *World, path string, w http.ResponseWriter, r *http.Request)

// New returns a client that is not listening yet. It holds what sources hand over, or without any some items of its own.
func New(name, version string, usenet bool, config host.Config, serve Handler, sources ...Source) *Client {
	c := &Client{Password: host.SecretPassword + "-" + name, world: World{name: name, usenet: usenet, sources: sources}}
	c.world.State = State{Version: version, Connection: "connected", Free: 850 << 30, AltDownLimit: 512_000, AltUpLimit: 128_000}
	c.Server = host.New(name, config, http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		path, ok := strings.CutPrefix(r.URL.Path, c.Base+"/")
		if !ok {
			http.NotFound(w, r)
			return
		}
		c.locked(func(world *World) { serve(world, path, w, r) })
	}))
	started := c.Now()
	c.seed = func() { c.world.seed(started) }
	return c
}

func (c *Client) locked(f func(*World)) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.world.Now = c.Now()
	if c.seed != nil {
		c.seed()
		c.seed = nil
	}
	c.world.pull()
	f(&c.world)
	c.world.push()
}

// Step moves on the downloads that no *arr is moving.
func (c *Client) Step() (moved bool) {
	const steps = 40
	c.locked(func(w *World) {
		for _, i := range w.Items {
			if w.DownSpeed(i) > 0 && (i.link == nil || !i.link.tracked) {
				moved = true
				w.advance(i, max(i.Left-i.Size/steps-1, 0))
			}
		}
	})
	return moved
}

// Change alters the client as a whole.
func (c *Client) Change(f func(*State)) { c.locked(func(w *World) { f(&w.State) }) }

// State returns a copy.
func (c *Client) State() (state State) {
	c.Change(func(s *State) { state = *s })
	return state
}

// ExpireSessions ends every session.
func (c *Client) ExpireSessions() { c.Change(func(s *State) { s.Epoch++ }) }

// Items returns copies, in the order of the queue.
func (c *Client) Items() (items []Item) {
	c.locked(func(w *World) {
		for _, i := range w.Items {
			items = append(items, *i)
		}
	})
	return items
}

// Update changes the first item that has words as its id or in its name, and reports whether there is one.
func (c *Client) Update(words string, f func(*Item)) (found bool) {
	c.locked(func(w *World) {
		if i := w.match(words); i != nil {
			f(i)
			found = true
		}
	})
	return found
}

// Item returns a copy of the item that Update would change.
func (c *Client) Item(words string) (item Item, found bool) {
	found = c.Update(words, func(i *Item) { item = *i })
	return item, found
}

// Add puts in an item, filling in its id, paths and times where they are blank, and returns its id.
func (c *Client) Add(item Item) (id string) {
	c.locked(func(w *World) { id = w.Add(item).ID })
	return id
}

// Generate adds n finished items.
func (c *Client) Generate(n int) {
	c.locked(func(w *World) {
		for k := range n {
			w.Add(Item{
				Name: fmt.Sprintf("Archive.Reel.%05d.1080p.WEB-DL.x264-HOME", k), Category: "archive", Size: int64(1+k%9) << 30,
				Private: k%2 == 0, Ratio: float64(k%40) / 10, SeedTime: time.Duration(k) * time.Hour,
			})
		}
	})
}

func (w *World) match(words string) *Item {
	return rest.Find(w.Items, func(i *Item) bool { return strings.EqualFold(i.ID, words) || strings.Contains(i.Name, words) })
}
