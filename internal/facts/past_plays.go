package facts

import (
	"context"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// histories is what the keepers of history have recorded.
type histories struct {
	plays playIndex
	// coverage is by server, and then by account id.
	coverage map[string]map[string][]media.AccountCoverage
	unread   []error
}

func (r *Reader) histories() *histories {
	return joinOnce(r, key{fact: "histories"}, func() *histories {
		all := &histories{plays: playIndex{}, coverage: map[string]map[string][]media.AccountCoverage{}}

		for _, part := range stack.Gather(stack.Having[media.HistoryKeeper](r.stack), r.watchHistory) {
			if part.Err != nil {
				all.unread = append(all.unread, part.Err)
			}
			for _, history := range part.Value {
				r.addHistory(all, history)
			}
		}
		return all
	})
}

// UnreadHistories has a failure for each keeper of history that could not be read.
func (r *Reader) UnreadHistories() []error {
	return r.histories().unread
}

func (r *Reader) watchHistory(keeper stack.Member[media.HistoryKeeper]) ([]media.History, error) {
	return readOnce(r, key{fact: "watch history", instance: keeper.Name}, whatWatched, keeper.Client.WatchHistory)
}

func (r *Reader) addHistory(all *histories, history media.History) {
	server, connected := r.serverOf(history)
	if !connected {
		all.plays.add("", nil, history.Plays)
		return
	}

	index, _ := r.Index(server, Cached) // Without it, more plays are matched by name.
	all.plays.add(server.Name, index, history.Plays)

	// A history covers nobody until it has been held against the server's own record.
	if index == nil || len(history.Coverage) == 0 {
		return
	}
	log, err := r.WatchLog(server)
	if err != nil {
		return
	}

	if all.coverage[server.Name] == nil {
		all.coverage[server.Name] = map[string][]media.AccountCoverage{}
	}
	accounts := all.coverage[server.Name]
	for _, account := range provenCoverage(history, log, index) {
		accounts[account.UserID] = append(accounts[account.UserID], account)
	}
}

// serverOf returns the one server that a history is of.
func (r *Reader) serverOf(history media.History) (Server, bool) {
	found := lists.Where(r.Servers(), func(server Server) bool {
		about, err := r.about(server)
		switch {
		case err != nil:
			return false
		case history.ServerID != "":
			return strings.EqualFold(history.ServerID, about.ID)
		}
		return history.ServerName != "" && history.ServerName == about.Name
	})

	if len(found) != 1 {
		return Server{}, false
	}
	return found[0], true
}

func (r *Reader) about(server Server) (media.ServerInfo, error) {
	return readOnce(r, aboutKey(server), whatWatched, func(ctx context.Context) (media.ServerInfo, error) {
		return server.Client.About(ctx)
	})
}

// unplacedPlays returns the plays in a server's log whose items it has lost.
func (r *Reader) unplacedPlays(server Server, log media.WatchLog) playIndex {
	return joinOnce(r, key{fact: "unplaced plays", instance: server.Name}, func() playIndex {
		plays := playIndex{}
		plays.add(server.Name, nil, log.Unplaced)
		return plays
	})
}

// playIndex finds past plays by all that could tie them to a title.
type playIndex map[playKey][]serverPlay

// playKey has a kind, and one way to know a title.
type playKey struct {
	kind            media.Kind
	server, titleID string
	ids             media.ProviderIDs
	name            string
}

// serverPlay is a play on a server, whose name is blank if it is not connected.
type serverPlay struct {
	server string
	*media.PastPlay
}

// add takes in a server's plays. index, if not nil, has the server's present titles.
func (x playIndex) add(server string, index *media.ItemIndex, plays []media.PastPlay) {
	for i := range plays {
		play := &plays[i]
		keys := providerKeys(play.Kind, play.ProviderIDs)
		if server != "" && play.TitleID != "" {
			keys = append(keys, playKey{kind: play.Kind, server: server, titleID: play.TitleID})
		}

		// An id can be gone, or be another title's once the server's database has been rebuilt.
		name := media.NameKey(play.Name)
		if name != "" && !isPlaced(play, index) {
			keys = append(keys, playKey{kind: play.Kind, name: name})
		}

		for _, k := range keys {
			x[k] = append(x[k], serverPlay{server: server, PastPlay: play})
		}
	}
}

// isPlaced reports whether the server still has the title that was played, under the same id.
func isPlaced(play *media.PastPlay, index *media.ItemIndex) bool {
	if index == nil || play.TitleID == "" {
		return false
	}
	item := index.ByID(play.TitleID)
	return item != nil && media.NameKey(item.Name) == media.NameKey(play.Name)
}

func providerKeys(kind media.Kind, ids media.ProviderIDs) []playKey {
	var keys []playKey
	for _, one := range []media.ProviderIDs{{TMDB: ids.TMDB}, {TVDB: ids.TVDB}, {IMDB: strings.ToLower(ids.IMDB)}} {
		if one != (media.ProviderIDs{}) {
			keys = append(keys, playKey{kind: kind, ids: one})
		}
	}
	return keys
}

// matchedPlay is a play that is, or may be, of a title.
type matchedPlay struct {
	serverPlay
	// uncertain is set when only a name or a reused id ties it to the title.
	uncertain bool
}

// of returns the plays of a title. A play can come more than once.
func (x playIndex) of(title watchedTitle, listings []listing) []matchedPlay {
	if len(x) == 0 {
		return nil
	}

	var found []matchedPlay
	for _, k := range providerKeys(title.kind, title.ids) {
		for _, play := range x[k] {
			found = append(found, matchedPlay{serverPlay: play})
		}
	}

	names := []string{media.NameKey(title.name)}
	for _, listed := range listings {
		name := media.NameKey(listed.item.Name)
		names = lists.AppendNew(names, name)

		for _, play := range x[playKey{kind: title.kind, server: listed.server.Name, titleID: listed.item.ID}] {
			renamed := play.Name != "" && media.NameKey(play.Name) != name
			found = append(found, matchedPlay{serverPlay: play, uncertain: renamed})
		}
	}

	for _, name := range names {
		for _, play := range x[playKey{kind: title.kind, name: name}] {
			known := slices.ContainsFunc(found, func(m matchedPlay) bool { return m.PastPlay == play.PastPlay })
			if !known && title.mayBe(play.PastPlay) {
				found = append(found, matchedPlay{serverPlay: play, uncertain: true})
			}
		}
	}
	return found
}

// mayBe reports whether a play under the title's name is not plainly of another title, such as a remake.
func (t watchedTitle) mayBe(play *media.PastPlay) bool {
	if play.Year == 0 || t.year == 0 {
		return true
	}
	// Databases differ by a year on when something came out.
	return max(play.Year-t.year, t.year-play.Year) <= 1
}
