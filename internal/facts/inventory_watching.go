package facts

import (
	"slices"

	"bosun/internal/fault"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// serverFacts is one media server's part of an inventory. What could not be read is zero.
type serverFacts struct {
	index   *media.ItemIndex
	log     *media.WatchLog
	streams []media.Playback
}

func (inv *Inventory) readServers() {
	r := inv.reader
	servers := r.Servers()
	if len(servers) == 0 {
		r.Note("", whatWatched, fault.New(fault.Unconfigured, "No media server is configured, so no title counts as unwatched.").
			Fix("Connect Plex or Jellyfin, or name the titles to delete."))
	}

	for _, part := range stack.Gather(servers, r.readWatching) {
		inv.servers = append(inv.servers, part.Value)
		if part.Err != nil || len(part.Value.log.Unread) > 0 {
			inv.unread.Watch = true
		}
	}

	// Streams come second: they are the quickest to change.
	for i, part := range stack.Gather(servers, r.Streams) {
		inv.servers[i].streams = part.Value
		// Without the index, a stream under a wrong match would pass for another title's.
		unmatched := len(part.Value) > 0 && inv.servers[i].index == nil
		if part.Err != nil || unmatched {
			inv.unread.Streams = true
		}
	}
}

func (r *Reader) readWatching(server Server) (serverFacts, error) {
	index, err := r.Index(server, Fresh)
	if err != nil {
		r.Note(server.Name, whatWatched, err)
		return serverFacts{}, err
	}

	log, err := r.WatchLog(server)
	if err != nil {
		return serverFacts{index: index}, err
	}
	return serverFacts{index: index, log: &log}, nil
}

func (inv *Inventory) addWatching(title *reclaim.Title) {
	var viewers []media.Viewer
	var streams []media.Playback
	for _, server := range inv.servers {
		var items []*media.Item
		listed := false
		if server.index != nil {
			items, listed = itemsOf(server.index, title.Title)
		}

		streams = append(streams, streamsOf(server.streams, title.Title, items)...)

		if server.log == nil {
			continue
		}
		title.Listed = title.Listed || listed
		for _, item := range items {
			viewers = append(viewers, server.log.Viewers[item.ID]...)
		}
	}

	slices.SortFunc(viewers, compareViewers)
	title.Viewers = viewers
	title.SetStreams(streams)
}

// BlindSpots says, a sentence each, what the servers never tell about watching.
func (inv *Inventory) BlindSpots() []string {
	var sentences []string
	for _, server := range inv.servers {
		if server.log != nil {
			sentences = lists.AppendNew(sentences, server.log.Notes()...)
		}
	}
	return sentences
}
