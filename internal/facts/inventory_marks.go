package facts

import (
	"slices"

	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// markKey is one thing that a title is known by. Besides kind and item, at most one of its fields is set.
type markKey struct {
	kind media.Kind
	tmdb int
	tvdb int
	imdb string
	// name is a media.FoldName.
	name string
	// item is a media server's id, which needs no kind.
	item string
}

// marks has, for each title that is marked in some way, the names of those who marked it.
type marks map[markKey][]string

func idKeys(kind media.Kind, ids media.ProviderIDs) []markKey {
	keys := []markKey{{kind: kind, tmdb: ids.TMDB}, {kind: kind, tvdb: ids.TVDB}, {kind: kind, imdb: ids.IMDB}}
	return lists.Where(keys, func(k markKey) bool { return k != markKey{kind: kind} })
}

func nameKey(kind media.Kind, name string) markKey {
	return markKey{kind: kind, name: media.FoldName(name)}
}

// itemKeysOf ties a server's id to each thing that its item is known by, since another server can give that id to another title.
func itemKeysOf(id string, kind media.Kind, ids media.ProviderIDs, label string) []markKey {
	keys := append(idKeys(kind, ids), markKey{kind: kind, name: media.NameKey(label)})
	for i := range keys {
		keys[i].item = id
	}
	return keys
}

func (m marks) add(by string, keys ...markKey) {
	for _, k := range keys {
		m[k] = lists.AppendNew(m[k], by)
	}
}

// find returns the names under any of the keys, sorted.
func (m marks) find(keys []markKey) (names []string) {
	for _, k := range keys {
		names = lists.AppendNew(names, m[k]...)
	}
	slices.Sort(names)
	return names
}

func (inv *Inventory) readExclusions() {
	r := inv.reader
	keepers := stack.Having[media.ExclusionKeeper](r.stack)
	parts, failure := fromEach(keepers, func(keeper stack.Member[media.ExclusionKeeper]) ([]media.ExcludedTitle, error) {
		return readOnce(r, key{fact: "excluded titles", instance: keeper.Name}, "what is excluded from clean-ups", keeper.Client.ExcludedTitles)
	})
	inv.unread.Exclusions = failure != nil

	inv.exclusions = marks{}
	for _, part := range parts {
		for _, excluded := range part.Value {
			if excluded.Name == "" || len(r.Servers()) == 1 {
				inv.exclusions.add(part.From.Name, markKey{item: excluded.ID})
			}
			inv.exclusions.add(part.From.Name, itemKeysOf(excluded.ID, excluded.Kind, excluded.IDs, excluded.Name)...)
			inv.exclusions.add(part.From.Name, idKeys(excluded.Kind, excluded.IDs)...)

			// A title that its server has not matched has nothing else to go by.
			if excluded.IDs == (media.ProviderIDs{}) && excluded.Name != "" {
				inv.exclusions.add(part.From.Name, nameKey(excluded.Kind, excluded.Name))
			}
		}
	}
}

func (inv *Inventory) readWatchlists() {
	r := inv.reader
	parts, failure := fromEach(r.Seerrs(), func(from Seerr) ([]media.WatchlistEntry, error) {
		return readOnce(r, key{fact: "watchlists", instance: from.Name}, "what is on watchlists", from.Client.Watchlists)
	})
	inv.unread.Watchlists = failure != nil

	inv.watchlists = marks{}
	for _, part := range parts {
		for _, entry := range part.Value {
			inv.watchlists.add(entry.Owner, idKeys(entry.Kind, entry.IDs)...)
			inv.watchlists.add(entry.Owner, nameKey(entry.Kind, entry.Name))
		}
	}
}

// addMarks says where a title is excluded from clean-ups, and whose watchlists it is on.
func (inv *Inventory) addMarks(title *reclaim.Title) {
	ids := idKeys(title.Kind, title.ProviderIDs())
	name := nameKey(title.Kind, title.Name)

	if len(inv.exclusions) > 0 {
		title.ExcludedIn = inv.exclusions.find(slices.Concat(ids, inv.itemKeys(title), []markKey{name}))
	}

	// A Plex watchlist gives only TMDB's id, which a series may lack.
	if title.TMDB == 0 {
		ids = append(ids, name)
	}
	title.Watchlisted = inv.watchlists.find(ids)
}

// itemKeys finds a title that a media server has matched wrongly, through its folder.
func (inv *Inventory) itemKeys(title *reclaim.Title) (keys []markKey) {
	for _, server := range inv.servers {
		if server.index == nil {
			continue
		}

		items, _ := itemsOf(server.index, title.Title)
		for _, item := range items {
			keys = append(keys, markKey{item: item.ID})
			keys = append(keys, itemKeysOf(item.ID, item.Kind, item.ProviderIDs, item.Label())...)
		}
	}
	return keys
}
