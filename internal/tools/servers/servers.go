// Package servers is the operations on a media server, written once. For Plex they are
// plex_query and plex_change, and for every other server they are in apps_read and apps_run.
package servers

import (
	"context"
	"slices"

	"bosun/internal/apps"
	"bosun/internal/apps/plex"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type server = stack.Member[media.Server]

// Tools returns the plex group.
func Tools() []*catalog.Tool {
	all := operations(plex.App.Name, "")
	needs := []string{plex.App.Name}
	return []*catalog.Tool{
		{
			Name: "plex_query", Group: "plex", Needs: needs, Selector: "view",
			Doc:        "Read Plex: what it has, what is playing and who has watched what.",
			Operations: slices.DeleteFunc(slices.Clone(all), (*catalog.Operation).Changes),
		},
		{
			Name: "plex_change", Group: "plex", Needs: needs, Selector: "intent",
			Doc:        "Make Plex notice new files, or fetch an item's metadata again.",
			Operations: slices.DeleteFunc(all, func(op *catalog.Operation) bool { return !op.Changes() }),
		},
	}
}

// OtherOperations returns those of the media servers that have no tools of their own, each named app.operation.
func OtherOperations() []*catalog.Operation {
	var covered []string
	for _, tool := range Tools() {
		covered = append(covered, tool.Needs...)
	}

	var others []*catalog.Operation
	for _, app := range apps.All.With(media.ServesMedia) {
		if !slices.Contains(covered, app.Name) {
			others = append(others, operations(app.Name, app.Name+".")...)
		}
	}

	return others
}

// operations returns those on one app's servers, each name beginning with prefix.
func operations(app, prefix string) []*catalog.Operation {
	spec := func(name, doc string) catalog.Spec {
		return catalog.Spec{Name: prefix + name, Doc: doc, Apps: []string{app}, Needs: []string{app}, Risk: gate.Write}
	}
	return []*catalog.Operation{
		catalog.Read(spec("status", "version, scans, stream counts"), status),
		catalog.Read(spec("libraries", "with their folders"), libraries),
		catalog.Read(spec("search", "by name"), search),
		catalog.Read(spec("find", "by one provider id or a file path"), find),
		catalog.Read(spec("episodes", "of a series"), episodes),
		catalog.Read(spec("playing", "streams, and why one may buffer"), playing),
		catalog.Read(spec("recently_added", "films and episodes"), recentlyAdded),
		catalog.Read(spec("recently_watched", "by all users or one"), recentlyWatched),
		catalog.Read(spec("watch_state", "across all users, of one id or else all titles, longest unplayed first"), watchState),
		catalog.Change(spec("scan", "a library, a folder, or else all"), scan),
		catalog.Change(spec("refresh", "one item's metadata"), refresh),
	}
}

// where is the argument of every operation.
type where struct {
	Instance string `json:"instance" arg:"len=64"`
}

func serversOf(c *catalog.Call) []server {
	return slices.DeleteFunc(stack.Having[media.Server](c.Stack), func(s server) bool { return s.App.Name != c.Operation.Apps[0] })
}

// one is for an id, which means something else on every server.
func (w where) one(c *catalog.Call) (server, error) { return stack.One(serversOf(c), w.Instance) }

// notes is what an answer says beside its records.
type notes struct {
	AgeSeconds *int               `json:"indexAgeSeconds,omitzero"`
	Notes      []string           `json:"notes,omitempty"`
	Unchecked  []*catalog.Problem `json:"unchecked,omitempty"`
}

func (n *notes) add(note string) {
	if note != "" && !slices.Contains(n.Notes, note) {
		n.Notes = append(n.Notes, note)
	}
}

// maxUnread keeps a server with a hundred unreadable users from filling the answer.
const maxUnread = 5

// addUncovered says how to close each gap in what is known of watching.
func (n *notes) addUncovered(gaps []media.WatchGap) {
	for _, gap := range gaps {
		n.add(gap.Advice())
	}
}

func (n *notes) addUnread(s server, unread []error) {
	for _, err := range unread[:min(len(unread), maxUnread)] {
		n.Unchecked = append(n.Unchecked, catalog.ProblemOf(s.Name, fault.From(err)))
	}
	if more := len(unread) - maxUnread; more > 0 {
		n.add(media.Count(more, "more part") + " of " + s.Name + " could not be read.")
	}
}

// index reads a server's index and says how old it is.
func (n *notes) index(ctx context.Context, c *catalog.Call, s server, fresh bool) (*media.ItemIndex, error) {
	index, err := s.Client.Index(ctx, fresh)
	if err != nil {
		return nil, err
	}
	n.AgeSeconds = new(int(c.Now().Sub(index.Taken).Seconds()))
	if index.Scanning() {
		n.add(s.Name + " is scanning, so more may appear.")
	}
	return index, nil
}

type answer[Row any] struct {
	Page  *catalog.Continuation `json:"page"`
	Notes notes                 `json:",embed"`
	Items []Row                 `json:"items"`
}

// reading is one server's records.
type reading[Row any] func(server, *notes) ([]Row, error)

// list answers with a page of every server's records. order, if any, sorts them together.
func list[Row any](c *catalog.Call, w where, paging catalog.Paging, order func(a, b Row) int, read reading[Row]) (catalog.Result, error) {
	servers, err := stack.Named(serversOf(c), w.Instance)
	if err != nil {
		return nil, err
	}
	pager, err := c.Pager(servers[0].Name, paging)
	if err != nil {
		return nil, err
	}
	page, next, err := catalog.PageOf(pager, func() (catalog.Listing[Row, notes], error) {
		all, err := gather(servers, read)
		if order != nil {
			slices.SortStableFunc(all.Records, order)
		}
		return all, err
	})
	return catalog.Answer(answer[Row]{next, page.Note, page.Records}), err
}

// gather fails only when no server could be read.
func gather[Row any](servers []server, read reading[Row]) (all catalog.Listing[Row, notes], err error) {
	parts := stack.Gather(servers, func(s server) (part catalog.Listing[Row, notes], err error) {
		part.Records, err = read(s, &part.Note)
		return part, err
	})
	failures := 0
	for _, part := range parts {
		if part.Err != nil {
			failures++
			all.Note.Unchecked = append(all.Note.Unchecked, catalog.ProblemOf(part.From.Name, part.Err))
			continue
		}
		own := part.Value.Note
		all.Records, all.Note.Unchecked = append(all.Records, part.Value.Records...), append(all.Note.Unchecked, own.Unchecked...)
		for _, note := range own.Notes {
			all.Note.add(note)
		}
		if oldest := all.Note.AgeSeconds; oldest == nil || own.AgeSeconds != nil && *own.AgeSeconds > *oldest {
			all.Note.AgeSeconds = own.AgeSeconds
		}
	}
	if failures == len(parts) {
		return all, parts[0].Err
	}
	return all, nil
}

// Grade implements catalog.Graded.
func (a answer[Row]) Grade() gate.Status { return catalog.PartialIf(len(a.Notes.Unchecked) > 0) }
