package facts

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// Entry is one film or series, with what every app says of it.
type Entry struct {
	Kind media.Kind
	Name string
	Year int
	media.ProviderIDs
	// Description has every app's genres and tags. Each other field is from the first app that knows it.
	media.Description
	// Added is when a server first had it, or else when Sonarr or Radarr did.
	Added media.Time
	Ages  AgeRatings

	// Copies are its records in Sonarr or Radarr.
	Copies []Copy
	// Playable is where any of the people can play it, or with nobody named, every server that has it.
	Playable []Playable
	// Viewings has one for each of the selection's People, in their order.
	Viewings []media.Viewing

	listed []Playable
}

// Playable is a title on a server.
type Playable struct {
	Server *Server
	*media.Listing
	// Unconfirmed is set when the server has it, and could not be asked whether someone may play it.
	Unconfirmed bool
}

// Label names the title to a person.
func (e *Entry) Label() string {
	return (&media.Title{Name: e.Name, Year: e.Year}).Label()
}

// State is watched if all of the people have finished it, part_watched if any has begun it, and unwatched
// only if it is known that none has. With nobody named it is unknown.
func (e *Entry) State() media.WatchState {
	if len(e.Viewings) == 0 {
		return media.WatchUnknown
	}

	states := lists.Map(e.Viewings, media.Viewing.State)
	switch {
	case !slices.ContainsFunc(states, func(state media.WatchState) bool { return state != media.Watched }):
		return media.Watched
	case slices.Contains(states, media.Watched) || slices.Contains(states, media.PartWatched):
		return media.PartWatched
	case slices.Contains(states, media.WatchUnknown):
		return media.WatchUnknown
	}
	return media.Unwatched
}

// AgeRatings is what the apps say of one title.
type AgeRatings struct {
	Ratings []media.AgeRating
	// Incomplete is set when an app that may rate the title could not be read.
	Incomplete bool
}

// Suits reports whether the title is known to be for someone of that age. more are the ratings of other sources.
// A rating that could not be read may be the strictest, so then it suits only an adult.
func (a AgeRatings) Suits(age int, more ...media.AgeRating) bool {
	if a.Incomplete {
		return age >= media.AdultAge
	}
	return media.Suits(age, append(slices.Clip(a.Ratings), more...)...)
}

// Strictest is the rating to show: the one that asks for the highest age. It is zero for an unrated title.
func (a AgeRatings) Strictest() media.AgeRating {
	var strictest media.AgeRating
	highest := -1
	for _, rating := range a.Ratings {
		if age, rated := rating.Age(); rated && age > highest {
			strictest = rating
			highest = age
		}
	}
	return strictest
}

// AgeRatingsOf returns what Sonarr, Radarr and the media servers say of a title, whoever may see it.
// It has no ratings for a title that none of them has.
func (r *Reader) AgeRatingsOf(kind media.Kind, ids media.ProviderIDs) AgeRatings {
	return r.entries().ratingsOf(kind, ids)
}

// entrySet is every app's titles, joined. It is the same for everyone.
type entrySet struct {
	all    []*Entry
	byID   map[titleID]*Entry
	byItem map[itemKey]*Entry
	// unrated has the kinds of title whose ratings in some app are unread.
	unrated map[media.Kind]bool
	// unlisted is set when a server's titles are unread, so that plays there cannot be placed.
	unlisted bool
	// merged remembers joined lists of genres and tags, of which there are few.
	merged map[[2]media.Texts]media.Texts
}

type itemKey struct{ server, id string }

func (r *Reader) entries() *entrySet {
	return joinOnce(r, key{fact: "entries"}, func() *entrySet {
		var records []stack.Part[*stack.Arr, managerRecords]
		var views []stack.Part[Server, *media.View]
		r.Parallel(
			func() { records = stack.Gather(r.stack.Managers(), r.managerRecords) },
			func() {
				views = stack.Gather(r.Servers(), func(server Server) (*media.View, error) { return r.View(server, "") })
			},
		)

		set := &entrySet{
			byID:    map[titleID]*Entry{},
			byItem:  map[itemKey]*Entry{},
			unrated: map[media.Kind]bool{},
			merged:  map[[2]media.Texts]media.Texts{},
		}
		for _, part := range records {
			set.addManager(part)
		}
		for _, part := range views {
			set.addServer(part)
		}

		for _, entry := range set.all {
			entry.Ages.Incomplete = set.unrated[entry.Kind]
		}
		return set
	})
}

// managerRecords is the library of a Sonarr or a Radarr.
type managerRecords struct {
	titles  []*media.Title
	tags    []media.Named
	country string
	// countryUnread makes its ratings useless, since a label means little without its country.
	countryUnread bool
}

func (r *Reader) managerRecords(arr *stack.Arr) (managerRecords, error) {
	snapshot, err := r.Library(arr, Cached)
	if err != nil {
		return managerRecords{}, err
	}

	country, err := r.RatingCountry(arr)
	records := managerRecords{titles: snapshot.Find(library.Query{}), country: country, countryUnread: err != nil}

	// Seerr tags a title with the name of whoever requested it.
	if r.Bound() == nil {
		records.tags, _ = r.Tags(arr) // A failure is noted.
	}
	return records, nil
}

func (s *entrySet) addManager(part stack.Part[*stack.Arr, managerRecords]) {
	records := part.Value
	if part.Err != nil || records.countryUnread {
		s.unrated[part.From.TitleKind()] = true
	}

	for _, title := range records.titles {
		entry := s.entryFor(title.Kind, title.ProviderIDs(), title.Name, title.Year)
		entry.Copies = append(entry.Copies, Copy{Title: title, Arr: part.From})
		entry.Added = earliest(entry.Added, title.Added)

		s.describe(entry, descriptionOf(title, records.tags))
		if title.Certification != "" {
			entry.Ages.Ratings = lists.AppendNew(entry.Ages.Ratings, media.AgeRating{Label: title.Certification, Country: records.country})
		}
	}
}

func descriptionOf(title *media.Title, tags []media.Named) media.Description {
	own := lists.Where(tags, func(tag media.Named) bool { return slices.Contains(title.TagIDs, tag.ID) })
	description := media.Description{
		Genres:   title.Genres,
		Tags:     media.TextsOf(media.Names(own)...),
		Runtime:  title.Runtime,
		Rating:   title.Rating,
		Overview: title.Overview,
	}

	switch {
	case title.Series != nil && title.Series.Ended:
		description.Airing = media.Ended
	case title.Series != nil:
		description.Airing = media.Continuing
	}
	return description
}

func (s *entrySet) addServer(part stack.Part[Server, *media.View]) {
	if part.Err != nil {
		s.unrated[media.KindMovie] = true
		s.unrated[media.KindSeries] = true
		s.unlisted = true
		return
	}

	server := &part.From
	for _, title := range part.Value.Titles {
		item := title.Item
		entry := s.entryFor(item.Kind, item.ProviderIDs, item.Name, item.Year)
		if len(entry.listed) == 0 {
			entry.Added = cmp.Or(item.Added, entry.Added)
		}
		entry.Added = earliest(entry.Added, item.Added)
		entry.listed = append(entry.listed, Playable{Server: server, Listing: title.Listing})
		s.byItem[itemKey{server: server.Name, id: item.ID}] = entry

		s.describe(entry, title.Description)
		if title.AgeRating.Label != "" {
			entry.Ages.Ratings = lists.AppendNew(entry.Ages.Ratings, title.AgeRating)
		}
	}
}

// earliest passes over a time that is unknown.
func earliest(a, b media.Time) media.Time {
	return min(cmp.Or(a, b), cmp.Or(b, a))
}

// entryFor finds or adds a title's entry. Titles that no app has matched go by name and year.
func (s *entrySet) entryFor(kind media.Kind, ids media.ProviderIDs, name string, year int) *Entry {
	keys := titleIDsOf(kind, ids)
	if len(keys) == 0 {
		keys = []titleID{{kind: kind, name: fmt.Sprint(media.FoldName(name), " ", year)}}
	}

	entry := s.find(keys)
	if entry == nil {
		entry = &Entry{Kind: kind, Name: name, Year: year}
		s.all = append(s.all, entry)
	}

	entry.TMDB = cmp.Or(entry.TMDB, ids.TMDB)
	entry.TVDB = cmp.Or(entry.TVDB, ids.TVDB)
	entry.IMDB = cmp.Or(entry.IMDB, ids.IMDB)
	for _, k := range keys {
		s.byID[k] = cmp.Or(s.byID[k], entry)
	}
	return entry
}

func (s *entrySet) find(keys []titleID) *Entry {
	for _, k := range keys {
		if entry := s.byID[k]; entry != nil {
			return entry
		}
	}
	return nil
}

func (s *entrySet) ratingsOf(kind media.Kind, ids media.ProviderIDs) AgeRatings {
	if entry := s.find(titleIDsOf(kind, ids)); entry != nil {
		return entry.Ages
	}
	return AgeRatings{Incomplete: s.unrated[kind]}
}

func (s *entrySet) describe(entry *Entry, more media.Description) {
	entry.Genres = s.merge(entry.Genres, more.Genres)
	entry.Tags = s.merge(entry.Tags, more.Tags)
	entry.Runtime = cmp.Or(entry.Runtime, more.Runtime)
	entry.Rating = cmp.Or(entry.Rating, more.Rating)
	entry.Overview = cmp.Or(entry.Overview, more.Overview)
	entry.Airing = cmp.Or(entry.Airing, more.Airing)
	entry.Episodes = max(entry.Episodes, more.Episodes)
}

func (s *entrySet) merge(first, second media.Texts) media.Texts {
	pair := [2]media.Texts{first, second}
	if joined, known := s.merged[pair]; known {
		return joined
	}

	texts := first.List()
	for text := range second.All() {
		if !slices.ContainsFunc(texts, func(known string) bool { return media.SameName(known, text) }) {
			texts = append(texts, text)
		}
	}

	s.merged[pair] = media.TextsOf(texts...)
	return s.merged[pair]
}

// titleID is one thing that a title is known by. Besides the kind, just one field is set.
type titleID struct {
	kind       media.Kind
	tmdb, tvdb int
	// name is an IMDb id, or the name and year of a title without ids.
	name string
}

func titleIDsOf(kind media.Kind, ids media.ProviderIDs) []titleID {
	var keys []titleID
	if ids.TMDB > 0 {
		keys = append(keys, titleID{kind: kind, tmdb: ids.TMDB})
	}
	if ids.TVDB > 0 {
		keys = append(keys, titleID{kind: kind, tvdb: ids.TVDB})
	}
	if ids.IMDB != "" {
		keys = append(keys, titleID{kind: kind, name: strings.ToLower(ids.IMDB)})
	}
	return keys
}
