package facts

import (
	"bosun/internal/fault"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// serverFacts is one media server's part of an inventory. What could not be read is zero.
type serverFacts struct {
	server  Server
	index   *media.ItemIndex
	log     *media.WatchLog
	saved   media.SavedTitles
	streams []media.Playback
}

func (inv *Inventory) readServers() {
	r := inv.reader
	servers := r.Servers()
	if len(servers) == 0 {
		r.Note("", whatWatched, fault.New(fault.Unconfigured, "No media server is configured, so no title counts as unwatched.").
			Fix("Connect %s, or name the titles to delete.", r.stack.Settings.Apps.With(media.ServesMedia).AnyOf()))
	}

	for _, part := range stack.Gather(servers, r.readWatching) {
		part.Value.server = part.From
		inv.servers = append(inv.servers, part.Value)
		if part.Err != nil || len(part.Value.log.Unread) > 0 {
			inv.unread.Watch = true
		}
	}

	if len(r.histories().unread) > 0 {
		inv.unread.Watch = true
	}

	for i, part := range stack.Gather(inv.servers, r.readSaved) {
		inv.servers[i].saved = part.Value
		if part.Err != nil || len(part.Value.Unread) > 0 {
			inv.unread.Saved = true
		}
	}

	// Streams come last: they are the quickest to change.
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

// readSaved is empty for a server that keeps no lists. One whose titles could not be read is not asked.
func (r *Reader) readSaved(part serverFacts) (media.SavedTitles, error) {
	server := part.server
	keeper, keepsLists := server.Client.(media.ListKeeper)
	if !keepsLists || part.index == nil {
		return media.SavedTitles{}, nil
	}

	saved, err := readOnce(r, key{fact: "saved", instance: server.Name}, whatSaved, keeper.Saved)
	for _, unread := range saved.Unread {
		r.Note(server.Name, whatSaved, unread)
	}
	return saved, err
}

// addWatching needs the title's requests.
func (inv *Inventory) addWatching(title *reclaim.Title) {
	r := inv.reader

	var listings []listing
	var unplaced []playIndex
	var streams []media.Playback
	title.Saved = nil
	for _, part := range inv.servers {
		var items []*media.Item
		listed := false
		if part.index != nil {
			items, listed = itemsOf(part.index, title.Title)
		}

		streams = append(streams, streamsOf(part.streams, title.Title, items)...)
		for _, item := range items {
			title.Saved = lists.AppendNew(title.Saved, part.saved.ByTitle[item.ID]...)
		}

		if part.log == nil {
			continue
		}
		title.Listed = title.Listed || listed
		unplaced = append(unplaced, r.unplacedPlays(part.server, *part.log))
		for _, item := range items {
			listings = append(listings, listing{server: part.server, item: item, watch: part.log.Of(item.ID)})
		}
	}

	watch := joinWatch(watchedRecord(title.Title), listings, unplaced, r.histories())
	title.Viewers = watch.Viewers
	title.Uncovered = watch.Uncovered
	title.Relisted = watch.Relisted
	title.SetStreams(streams)
	title.Requests = inv.identifyRequesters(title.Requests)
}

// identifyRequesters leaves each requester their accounts on the servers that were read.
func (inv *Inventory) identifyRequesters(requests []media.Request) []media.Request {
	if len(requests) == 0 {
		return requests
	}

	type household struct {
		people   *People
		accounts map[media.AccountKey]bool
	}
	known := joinOnce(inv.reader, key{fact: "covered accounts"}, func() household {
		coverage := map[string]media.Coverage{}
		accounts := map[media.AccountKey]bool{}
		for _, part := range inv.servers {
			if part.log == nil {
				continue
			}
			coverage[part.server.Name] = part.log.Coverage
			for _, account := range part.log.Coverage {
				accounts[media.KeyOf(part.server.Name, account.UserID)] = true
			}
		}
		return household{people: inv.reader.JoinPeople(coverage), accounts: accounts}
	})

	identified := known.people.Identify(requests)
	for i := range identified {
		requester := &identified[i].By
		requester.Accounts = lists.Where(requester.Accounts, func(k media.AccountKey) bool { return known.accounts[k] })
	}
	return identified
}

// UnseenLists says, a sentence each, which favourites and playlists the servers never show.
func (inv *Inventory) UnseenLists() []string {
	var sentences []string
	for _, part := range inv.servers {
		if part.saved.Note != "" {
			sentences = lists.AppendNew(sentences, part.saved.Note)
		}
	}
	return sentences
}
