package facts

import (
	"cmp"
	"slices"
	"sync"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Selection is the library as some people have it.
type Selection struct {
	People []*Person
	// Titles has those of Sonarr, Radarr and the media servers, playable or not. It leaves out
	// what any of the people's max_age forbids, and what any of their servers hides from them.
	Titles []*Entry

	reader *Reader
	set    *entrySet
	// own has the selection's entry for each of the set's that is not left out.
	own map[*Entry]*Entry
	// viewers has one for each of People.
	viewers []*personView
	// unsure is set for a bound caller when what their account hides is not known.
	unsure bool
}

// TitlesFor joins the apps' titles for some people, or for nobody. For a bound caller it is always for that person alone.
// The apps that could not be read are listed as unchecked. Each call joins anew, from facts that are read once.
func (r *Reader) TitlesFor(people ...*Person) *Selection {
	people = lists.Where(people, func(person *Person) bool { return person != nil })
	if bound := r.Bound(); bound != nil {
		people = []*Person{bound}
	}

	s := &Selection{People: people, reader: r, set: r.entries(), own: map[*Entry]*Entry{}}
	viewers := readEach(r, people, func(person *Person) *personView { return r.viewOf(person, s.set) })
	s.viewers = viewers
	s.unsure = r.Bound() != nil && viewers[0].accessUnknown

	age, limited := s.MaxAge()
	for _, shared := range s.set.all {
		if limited && !shared.Ages.Suits(age) {
			continue
		}

		if entry := s.entryFor(shared, viewers); entry != nil {
			s.own[shared] = entry
			s.Titles = append(s.Titles, entry)
		}
	}
	return s
}

// entryFor is nil for a title that must be left out.
func (s *Selection) entryFor(shared *Entry, viewers []*personView) *Entry {
	entry := *shared
	if len(viewers) == 0 {
		entry.Playable = shared.listed
		return &entry
	}

	for _, viewer := range viewers {
		playable, hidden := viewer.access(shared)
		if hidden {
			return nil
		}

		for _, place := range playable {
			at := slices.IndexFunc(entry.Playable, func(known Playable) bool { return known.Listing == place.Listing })
			if at < 0 {
				entry.Playable = append(entry.Playable, place)
			} else if place.Unconfirmed {
				entry.Playable[at].Unconfirmed = true
			}
		}
		entry.Viewings = append(entry.Viewings, viewer.viewing(shared))
	}

	if len(entry.Playable) == 0 && (s.unsure || !s.reader.accountAllows(shared.Ages)) {
		return nil
	}
	return &entry
}

// MaxAge is the lowest of the people's limits.
func (s *Selection) MaxAge() (age int, limited bool) {
	for _, person := range s.People {
		own, has := person.MaxAge()
		if has && (!limited || own < age) {
			age = own
			limited = true
		}
	}
	return age, limited
}

// Find returns the title that has any of the ids, or nil if no app has it or it is left out.
func (s *Selection) Find(kind media.Kind, ids media.ProviderIDs) *Entry {
	return s.own[s.set.find(titleIDsOf(kind, ids))]
}

// ByItem is Find by a server's own id of a film or a series.
func (s *Selection) ByItem(server, id string) *Entry {
	return s.own[s.set.byItem[itemKey{server: server, id: id}]]
}

// Allows reports whether the people may be shown a title that comes from elsewhere, with the ratings that it has there.
func (s *Selection) Allows(kind media.Kind, ids media.ProviderIDs, ratings ...media.AgeRating) bool {
	known := s.set.find(titleIDsOf(kind, ids))
	if s.own[known] == nil && (known != nil || s.unsure) {
		return false
	}

	ages := s.set.ratingsOf(kind, ids)
	isPlayable := s.own[known] != nil && len(s.own[known].Playable) > 0
	if !isPlayable && !s.reader.accountAllows(ages, ratings...) {
		return false
	}

	age, limited := s.MaxAge()
	return !limited || ages.Suits(age, ratings...)
}

// personView is one person's accounts, as far as they could be read.
type personView struct {
	// shown has their state of each item that an account of theirs may play.
	shown map[itemKey]media.Viewing
	// asked has the servers that answered for them, and unasked those that they may use and that could not.
	asked, unasked map[string]bool
	// past has their plays that no server shows.
	past map[*Entry]media.Viewer
	// history has the same plays and those of titles that no app has now. It is indexed when first needed.
	history func() playIndex

	accessUnknown, playsUnknown bool
}

func (r *Reader) viewOf(person *Person, set *entrySet) *personView {
	p := &personView{shown: map[itemKey]media.Viewing{}, asked: map[string]bool{}, unasked: map[string]bool{}}

	// A bound caller is shown only what their own account is.
	cannotAsk := func(server string) {
		p.accessUnknown = true
		p.playsUnknown = true
		p.unasked[server] = r.Bound() == nil
	}
	for _, server := range r.Servers() {
		if err := person.Unread[server.Name]; err != nil {
			r.Note(server.Name, whatMayPlay, r.unreadAccount(server, err))
			cannotAsk(server.Name)
		} else if len(person.Accounts) == 0 {
			p.unasked[server.Name] = r.Bound() == nil
		}
	}
	p.playsUnknown = p.playsUnknown || len(person.Accounts) == 0 || set.unlisted

	var lost []serverPlay
	views := stack.Gather(person.Accounts, func(account ServerAccount) (*media.View, error) { return r.View(account.Server, account.ID) })
	for _, part := range views {
		server := part.From.Server.Name
		if part.Err != nil {
			cannotAsk(server)
			continue
		}

		view := part.Value
		switch {
		case view.Gap == "":
			p.add(server, view)
		case r.Bound() != nil:
			// The server counts as hiding all that it has, which leaves them the titles that it does not have.
			p.asked[server] = true
			p.playsUnknown = true
			_, err := r.View(part.From.Server, "")
			p.accessUnknown = p.accessUnknown || err != nil
		default:
			cannotAsk(server)
		}
		for i := range view.History {
			lost = append(lost, serverPlay{server: server, PastPlay: &view.History[i]})
		}
	}

	kept, complete := r.keptPlays(person)
	p.playsUnknown = p.playsUnknown || !complete
	p.past = p.placePlays(set, lost, kept)
	p.history = sync.OnceValue(func() playIndex { return indexPlays(slices.Concat(lost, kept)) })
	return p
}

// unreadAccount keeps from a bound caller a failure that may quote the names of accounts.
func (r *Reader) unreadAccount(server Server, err error) error {
	if r.Bound() == nil {
		return err
	}
	return fault.New(fault.From(err).Code, "Your account on %s could not be read.", server.Name).Fix("Try again, or tell whoever runs bosun.")
}

func (p *personView) add(server string, view *media.View) {
	p.asked[server] = true
	p.playsUnknown = p.playsUnknown || view.HistoryUnread != nil

	for _, title := range view.Titles {
		k := itemKey{server: server, id: title.Item.ID}
		p.shown[k] = title.Viewing.Join(p.shown[k])
	}
}

// access returns where the person can play a title. hidden is set if a server has it and keeps it from them, and no other shows it.
func (p *personView) access(entry *Entry) (playable []Playable, hidden bool) {
	confirmed := false
	for _, place := range entry.listed {
		_, isShown := p.shown[place.key()]

		switch {
		case isShown:
			confirmed = true
			playable = append(playable, place)
		case p.asked[place.Server.Name]:
			hidden = true
		case p.unasked[place.Server.Name]:
			place.Unconfirmed = true
			playable = append(playable, place)
		}
	}
	return playable, hidden && !confirmed
}

func (p Playable) key() itemKey {
	return itemKey{server: p.Server.Name, id: p.Item.ID}
}

func (p *personView) viewing(entry *Entry) media.Viewing {
	viewing := media.Viewing{Unknown: p.playsUnknown}
	for _, place := range entry.listed {
		viewing = viewing.Join(p.shown[place.key()])
	}

	past, played := p.past[entry]
	if !played {
		return viewing
	}

	earlier := media.Viewing{Begun: true, Finished: past.Finished > 0, LastPlayed: past.LastPlayed}
	if entry.Kind == media.KindSeries {
		earlier.Episodes = cmp.Or(viewing.Episodes, entry.Episodes)
		earlier.Seen = min(past.Finished, cmp.Or(earlier.Episodes, past.Finished))
		earlier.Finished = earlier.Episodes > 0 && earlier.Seen == earlier.Episodes
	}
	return viewing.Join(earlier)
}
