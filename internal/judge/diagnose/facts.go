package diagnose

import (
	"slices"
	"strings"
	"time"

	"bosun/internal/media"
)

// Read is a fact that may not have been readable. Its zero value is unknown, and proves nothing.
type Read[T any] struct {
	Value T
	Known bool
}

// Known is a fact that was read.
func Known[T any](value T) Read[T] { return Read[T]{value, true} }

// Facts is what the apps say about one film or series.
type Facts struct {
	// Now is in the user's zone.
	Now time.Time
	// Title names it. It is a lookup result if no library has it.
	Title *media.Title
	Ask
	// Copies are the libraries that have it, and Lacking names those that do not.
	Copies  []*Copy
	Lacking []string
	// Excluding is those of Lacking that keep it off their import lists.
	Excluding []string
	// LibraryUnread is set when a further library might have it.
	LibraryUnread bool
	// Desks are the request managers that could be read, and DesksUnread is set when one could not.
	Desks       []Desk
	DesksUnread bool
	Servers     []Server
}

// Ask narrows a question.
type Ask struct {
	// Seasons is nil for all. Episode is of the only season, or 0 for all.
	Seasons []int
	Episode int
	// Viewer is who wants to watch. Blank is whoever requested it, or else anyone.
	Viewer string
}

// Copy is the title in one Sonarr or Radarr.
type Copy struct {
	Manager *Manager
	Title   *media.Title
	// Episodes is a series' own. Without them nothing is said about it.
	Episodes Read[[]media.Episode]
	Files    Read[[]media.File]
	// Folders is the names that the app sees in its files' folders. It may lack some folders.
	Folders map[string]map[string]bool
	// RootEmpty is known once a folder has turned out empty.
	RootEmpty Read[bool]
	// History is newest first.
	History Read[[]media.Event]
	Queue   Read[[]Download]
	// Transfers is what the download clients hold of grabs that left the queue, by download id.
	Transfers map[string]*media.Transfer
	// TransfersUnread is set when a client that might hold one could not be read.
	TransfersUnread bool
	Indexers        Read[Indexers]
	Clients         ClientOutage
	// Deleted is the files of it that bosun has deleted.
	Deleted []media.DeletedFile
	// Searching is set while the app has a search to finish, for this title or another.
	Searching bool
	// Releases is what the indexers have for the items that they were asked about.
	Releases map[int][]media.Release
}

// Desk is the title in one Seerr.
type Desk struct {
	Name     string
	Title    media.Requestable
	Services Read[[]media.RequestService]
	// Rights and Quota are the acting user's. They are read only for a title that lacks something.
	Rights Read[media.RequestRights]
	Quota  Read[media.RequestQuota]
	// Settings are read along with those, for a series.
	Settings Read[media.RequestSettings]
}

// Server is the title on one media server.
type Server struct {
	Name string
	// FixMatch is the name of its command that corrects a match, or blank.
	FixMatch string
	// Index is nil if the server could not be read.
	Index *media.ItemIndex
	// Entries has, by the id of a title's item, a series' episodes or the film itself, with all of their files.
	// It lacks those that could not be read.
	Entries map[string][]*media.Item
	// Viewers are the accounts of the user who is asked about, or with none all of them.
	Viewers []Viewer
}

// item is what gets a verdict of its own: an episode, or a film as the only item of its title.
type item struct {
	media.Episode
	film bool
}

func (a Ask) covers(season, number int) bool {
	return (a.Seasons == nil || slices.Contains(a.Seasons, season)) && (a.Episode == 0 || a.Episode == number)
}

// Includes reports whether a server's film or episode is among those asked about.
func (a Ask) Includes(entry *media.Item) bool {
	return entry.Kind == media.KindMovie || a.covers(entry.Season, entry.Number) || a.Episode != 0 && entry.Covers(a.Seasons[0], a.Episode)
}

// items lists in order what is asked about. Specials count only if they are asked for, wanted or there.
func (c *Copy) items(a Ask) (items []item) {
	if t := c.Title; t.Movie != nil {
		return []item{{media.Episode{ID: t.ID, Monitored: t.Monitored, HasFile: t.FileCount > 0, LastSearched: t.Movie.LastSearched}, true}}
	}
	for _, e := range c.Episodes.Value {
		if a.covers(e.Season, e.Number) && (e.Season > 0 || a.Seasons != nil || e.HasFile || e.Monitored && c.Title.Monitored) {
			items = append(items, item{Episode: e})
		}
	}
	slices.SortStableFunc(items, func(a, b item) int { return media.CompareEpisodes(a.Episode, b.Episode) })
	return items
}

// fileOf returns an item's file, or nil.
func (c *Copy) fileOf(i item) *media.File {
	if at := slices.IndexFunc(c.Files.Value, func(f media.File) bool { return i.film || f.ID == i.FileID }); at >= 0 && i.HasFile {
		return &c.Files.Value[at]
	}
	return nil
}

// FoldersToList returns the folders of the files that are asked about.
func (c *Copy) FoldersToList(a Ask) (folders []string) {
	for _, i := range c.items(a) {
		if file := c.fileOf(i); file != nil && !slices.Contains(folders, media.ParentPath(file.Path)) {
			folders = append(folders, media.ParentPath(file.Path))
		}
	}
	return folders
}

// Strays returns the grabs that are the last that was heard of an item, and are not in the queue.
func (c *Copy) Strays(a Ask) (grabs []media.Event) {
	for _, i := range c.items(a) {
		if i.HasFile || c.downloadsOf(i) != nil {
			continue
		}
		if e := c.lastEvent(i); e != nil && e.Type == "grabbed" && !slices.ContainsFunc(grabs, func(g media.Event) bool { return g.ClientID == e.ClientID }) {
			grabs = append(grabs, *e)
		}
	}
	return grabs
}

func (c *Copy) downloadsOf(i item) (downloads []*Download) {
	last := c.lastEvent(i)
	deleted := last != nil && IsManualDeletion(*last)

	for at := range c.Queue.Value {
		d := &c.Queue.Value[at]
		// A download stays in the queue for a while after its import, and is not imported again.
		if deleted && d.Evidence.TrackedState == "imported" {
			continue
		}
		if i.film || slices.ContainsFunc(d.Episodes, func(e media.Episode) bool { return e.ID == i.ID }) {
			downloads = append(downloads, d)
		}
	}
	return downloads
}

// lastEvent passes over renames, which change nothing here.
func (c *Copy) lastEvent(i item) *media.Event {
	for at := range c.History.Value {
		if e := &c.History.Value[at]; (i.film || e.Episode.ID == i.ID) && !strings.HasSuffix(e.Type, "_renamed") && e.Type != "unknown" {
			return e
		}
	}
	return nil
}

// Named4K reports whether an instance's name says that it is for 4K. No app records that.
func Named4K(instance string) bool {
	return strings.Contains(instance, "4k") || strings.Contains(instance, "uhd") || strings.Contains(instance, "2160")
}

func sameName(a, b string) bool { return media.SameName(media.BaseName(a), media.BaseName(b)) }
