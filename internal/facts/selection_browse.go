package facts

import (
	"cmp"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// maxSimilar is generous, because a server chooses among titles that the people may not see.
const maxSimilar = 60

// Details returns a title's whole overview, its genres and its people, from the first server that answers.
// A title that is on none has only what its entry says. So has one that comes with an error.
func (s *Selection) Details(entry *Entry) (media.Details, error) {
	var failure error
	for _, place := range entry.Playable {
		details, err := s.reader.details(*place.Server, place.Item.ID)
		if err == nil {
			details.Overview = cmp.Or(details.Overview, entry.Overview)
			details.Genres = entry.Genres.List()
			return details, nil
		}
		failure = JoinFailures(failure, err)
	}
	return media.Details{Overview: entry.Overview, Genres: entry.Genres.List()}, failure
}

// Poster returns a title's poster from the first server that has one. It is zero if none has.
func (s *Selection) Poster(entry *Entry) (media.Image, error) {
	var failure error
	for _, place := range entry.Playable {
		if !place.HasPoster {
			continue
		}

		image, err := s.reader.Poster(*place.Server, place.Item.ID)
		if image.Data != nil {
			return image, nil
		}
		failure = JoinFailures(failure, err)
	}
	return media.Image{}, failure
}

// Similar returns the titles that the servers find like one, in their order. With an error there may be more.
func (s *Selection) Similar(entry *Entry) ([]*Entry, error) {
	parts, failure := fromEach(entry.Playable, func(place Playable) ([]string, error) {
		return s.reader.similar(*place.Server, place.Item.ID, maxSimilar)
	})

	var similar []*Entry
	for _, part := range parts {
		similar = s.appendItems(similar, part.From.Server.Name, part.Value)
	}
	return lists.Where(similar, func(other *Entry) bool { return other != entry }), failure
}

func (s *Selection) appendItems(entries []*Entry, server string, ids []string) []*Entry {
	for _, id := range ids {
		if entry := s.ByItem(server, id); entry != nil {
			entries = lists.AppendNew(entries, entry)
		}
	}
	return entries
}

// Filmography is what one person has made, among a selection's titles.
type Filmography struct {
	Name              string
	Directed, ActedIn []*Entry
}

// Filmographies returns the director or actor who has that name, or else some whose names contain it.
// It has nobody who made none of the selection's titles. With an error there may be more.
func (s *Selection) Filmographies(name string) ([]Filmography, error) {
	parts, failure := fromEach(s.reader.Servers(), func(server Server) ([]media.Filmography, error) {
		return s.reader.filmographies(server, name)
	})

	var all []Filmography
	for _, part := range parts {
		for _, work := range part.Value {
			at := slices.IndexFunc(all, func(known Filmography) bool { return media.NameKey(known.Name) == media.NameKey(work.Name) })
			if at < 0 {
				at = len(all)
				all = append(all, Filmography{Name: work.Name})
			}
			all[at].Directed = s.appendItems(all[at].Directed, part.From.Name, work.Directed)
			all[at].ActedIn = s.appendItems(all[at].ActedIn, part.From.Name, work.ActedIn)
		}
	}

	all = lists.Where(all, func(work Filmography) bool { return len(work.Directed)+len(work.ActedIn) > 0 })
	if exact := lists.Where(all, func(work Filmography) bool { return media.NameKey(work.Name) == media.NameKey(name) }); len(exact) > 0 {
		return exact, failure
	}
	return all, failure
}

// Resume is a film or an episode to go on with.
type Resume struct {
	Entry   *Entry
	Account ServerAccount
	// Video is Resumable if it was left in the middle, and otherwise the series' next episode.
	Video media.Video
}

// Continuing returns what one of the selection's people is in the middle of or has next,
// one for each title and the latest first. With an error there may be more.
func (s *Selection) Continuing(person *Person) ([]Resume, error) {
	who, err := s.indexOf(person)
	if err != nil {
		return nil, err
	}
	parts, failure := fromEach(s.People[who].Accounts, s.reader.continuing)

	var all []Resume
	for _, part := range parts {
		for _, video := range part.Value {
			entry := s.ByItem(part.From.Server.Name, video.Item.TitleID())
			if entry != nil && s.allowsVideo(entry, part.From.Server, video) {
				all = append(all, Resume{Entry: entry, Account: part.From, Video: video})
			}
		}
	}

	slices.SortStableFunc(all, func(a, b Resume) int {
		return cmp.Or(
			cmp.Compare(b.Entry.Viewings[who].LastPlayed, a.Entry.Viewings[who].LastPlayed),
			cmp.Compare(b.Video.Viewing.LastPlayed, a.Video.Viewing.LastPlayed),
		)
	})

	listed := map[*Entry]bool{}
	return slices.DeleteFunc(all, func(resume Resume) bool {
		repeated := listed[resume.Entry]
		listed[resume.Entry] = true
		return repeated
	}), failure
}

// Episodes returns those of a series that one account of the selection's people may play, with its state of each.
func (s *Selection) Episodes(entry *Entry, account ServerAccount) ([]media.Video, error) {
	viewer := media.Viewer{Server: account.Server.Name, UserID: account.ID}
	if !slices.ContainsFunc(s.People, func(person *Person) bool { return person.Is(viewer) }) {
		return nil, errNotSelected()
	}

	var episodes []media.Video
	for _, place := range entry.Playable {
		if place.Server.Name != account.Server.Name {
			continue
		}

		all, err := s.reader.EpisodesFor(account, place.Item.ID)
		if err != nil {
			return nil, err
		}
		episodes = append(episodes, lists.Where(all, func(video media.Video) bool { return s.allowsVideo(entry, account.Server, video) })...)
	}
	return episodes, nil
}

// allowsVideo holds max_age against an episode's own rating, which can be stricter than its series'.
func (s *Selection) allowsVideo(entry *Entry, server Server, video media.Video) bool {
	place, playable := lists.Find(entry.Playable, func(place Playable) bool {
		return place.key() == itemKey{server: server.Name, id: video.Item.TitleID()}
	})
	if !playable {
		return false
	}

	// Only the title's listing knows the country of its library.
	rating := video.AgeRating
	rating.Country = cmp.Or(place.AgeRating.Country, rating.Country)

	age, limited := s.MaxAge()
	return !limited || entry.Ages.Suits(age, rating)
}

func (s *Selection) indexOf(person *Person) (int, error) {
	at := slices.Index(s.People, person)
	if at < 0 {
		return 0, errNotSelected()
	}
	return at, nil
}

func errNotSelected() error {
	return fault.New(fault.NotPermitted, "That is not the viewer whose titles were read.").Fix("Name the viewer again.")
}
