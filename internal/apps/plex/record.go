package plex

import (
	"cmp"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// watchRecord joins the history and each user's own state, and puts every play with a title that the server has now.
type watchRecord struct {
	accounts accounts
	tally    mediaserver.Tally
	coverage media.Coverage

	// titles has the trashed ones too, and byName and byIDs do not.
	titles  map[string]*media.Item
	trashed map[string]bool
	byName  map[string][]*media.Item
	byIDs   map[media.ProviderIDs][]*media.Item
}

func newWatchRecord(known accounts) *watchRecord {
	return &watchRecord{
		accounts: known,
		titles:   map[string]*media.Item{},
		trashed:  map[string]bool{},
		byName:   map[string][]*media.Item{},
		byIDs:    map[media.ProviderIDs][]*media.Item{},
	}
}

func (r *watchRecord) addTitle(m *metadata) {
	item := m.item()
	item.Paths = nil
	r.titles[item.ID] = item

	if m.inTrash() {
		r.trashed[item.ID] = true
		return
	}
	name := media.NameKey(item.Name)
	r.byName[name] = append(r.byName[name], item)
	if item.ProviderIDs != (media.ProviderIDs{}) {
		r.byIDs[item.ProviderIDs] = append(r.byIDs[item.ProviderIDs], item)
	}
}

func (r *watchRecord) isPresent(id string) bool { return r.titles[id] != nil && !r.trashed[id] }

// successors are the titles that a removed one may have been added again as.
func (r *watchRecord) successors(play media.PastPlay) []*media.Item {
	found := lists.Where(r.byIDs[play.ProviderIDs], func(title *media.Item) bool { return title.Kind == play.Kind })
	for _, title := range r.byName[media.NameKey(play.Name)] {
		// A film's date of release can fall in the year before or after its own.
		sameYear := play.Year == 0 || title.Year == 0 || max(play.Year-title.Year, title.Year-play.Year) <= 1
		if title.Kind == play.Kind && sameYear {
			found = lists.AppendNew(found, title)
		}
	}
	return found
}

// addLost counts the play of a title that has gone for each of its successors, and keeps it apart if there is none.
func (r *watchRecord) addLost(tally *mediaserver.Tally, play media.PastPlay, state media.Viewer) {
	if trashed := r.titles[play.TitleID]; trashed != nil {
		play.Kind = trashed.Kind
		play.Name = trashed.Name
		play.Year = trashed.Year
		play.ProviderIDs = trashed.ProviderIDs
	}

	successors := r.successors(play)
	for _, title := range successors {
		sameIDs := play.ProviderIDs != media.ProviderIDs{} && play.ProviderIDs == title.ProviderIDs
		state.Uncertain = !sameIDs
		tally.Add(title.ID, state)
	}
	if len(successors) == 0 && play.Name != "" {
		tally.AddUnplaced(play)
	}
}

func (r *watchRecord) addHistory(rows []historyRow) {
	// Apart, since an episode that was seen before and after it was added again is still one episode.
	var kept, lost mediaserver.Tally
	for _, row := range rows {
		play := row.play
		play.User = r.accounts.name(play.UserID)
		state := media.Viewer{UserID: play.UserID, User: play.User, Finished: 1, LastPlayed: play.At}

		switch {
		case !r.isPresent(play.TitleID):
			r.addLost(&lost, play, state)
		case row.itemID == "":
			lost.Add(play.TitleID, state)
		default:
			kept.Add(play.TitleID, state)
		}
	}

	r.tally.Merge(&kept)
	r.tally.Merge(&lost)
}

func (r *watchRecord) addProgress(u user, p progress) {
	var kept, lost mediaserver.Tally
	for id, state := range p {
		state.UserID = u.id
		state.User = u.name

		if r.trashed[id] {
			play := media.PastPlay{UserID: u.id, User: u.name, TitleID: id, At: state.LastPlayed, Finished: state.Finished > 0 && !state.PartWatched}
			r.addLost(&lost, play, state)
		} else {
			kept.Add(id, state)
		}
	}

	r.tally.Merge(&kept)
	r.tally.Merge(&lost)
}

// userState is what a user's own token shows.
type userState struct {
	progress        progress
	hiddenLibraries []string
	hiddenTitles    map[string]bool
}

func (r *watchRecord) addUser(read reading[userState]) {
	u := read.user
	r.accounts[u.id] = cmp.Or(r.accounts[u.id], u.name)
	r.tally.Missed("What "+u.name+" is part-way through", u.err)
	r.addProgress(u, read.value.progress)
	if !read.read {
		r.coverage = append(r.coverage, u.coverage())
		return
	}

	account := media.AccountCoverage{UserID: u.id, User: u.name, Sees: media.AllPlays, ForgetsRemoved: true}
	if len(read.value.hiddenLibraries)+len(read.value.hiddenTitles) > 0 {
		account.ExceptLibraries = read.value.hiddenLibraries
		account.ExceptTitles = read.value.hiddenTitles
		account.Gap = gapHidden.what
		account.Fix = gapHidden.fix
	}
	r.coverage = append(r.coverage, account)
}
