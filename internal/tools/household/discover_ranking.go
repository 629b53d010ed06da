package household

import (
	"bosun/internal/facts"
	"bosun/internal/judge/recommend"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// ranking is the selection's titles, and some from outside, as recommend takes them.
type ranking struct {
	titles []recommend.Title
	// entries has each title's entry, in the same order. The selection's come first.
	entries []*facts.Entry
	places  map[*facts.Entry]int
	// picks has the candidates by their places.
	picks map[int]pick
}

func (d *discovery) newRanking(directors map[*facts.Entry][]string) *ranking {
	count := len(d.selection.Titles)
	r := &ranking{titles: make([]recommend.Title, 0, count), places: make(map[*facts.Entry]int, count), picks: map[int]pick{}}

	for _, entry := range d.selection.Titles {
		r.titles[r.placeOf(entry)].Directors = directors[entry]
	}
	return r
}

// placeOf adds a title that is not there yet.
func (r *ranking) placeOf(entry *facts.Entry) int {
	if place, known := r.places[entry]; known {
		return place
	}

	title := recommend.Title{
		Kind:   entry.Kind,
		Year:   entry.Year,
		Rating: entry.Rating,
		Genres: entry.Genres,
		Tags:   entry.Tags,
	}
	if len(entry.Ages.Ratings) > 0 {
		title.AgeRating = entry.Ages.Ratings[0]
	}
	for _, held := range entry.Copies {
		if held.Movie != nil {
			title.Collection = held.Movie.CollectionName
			title.Studio = held.Movie.Studio
		} else if held.Series != nil {
			title.Studio = held.Series.Network
		}
	}

	r.places[entry] = len(r.titles)
	r.titles = append(r.titles, title)
	r.entries = append(r.entries, entry)
	return r.places[entry]
}

// add returns the place of a pick. One that comes with a reason is one that an app recommends.
func (r *ranking) add(p pick) int {
	place := r.placeOf(p.entry)
	r.picks[place] = p

	title := &r.titles[place]
	title.Endorsed = p.why != ""
	if p.outside != nil && p.outside.Described {
		title.Collection = p.outside.Collection.Name

		// A series has creators in their place.
		if p.entry.Kind == media.KindMovie {
			title.Directors = p.outside.Directors
		}
	}
	return place
}

// directorsOf returns the first director of each film that a server knows one for.
func (d *discovery) directorsOf(entries []*facts.Entry) []string {
	found := make([][]string, len(entries))
	var reads []func()
	for i, entry := range entries {
		if entry.Kind == media.KindMovie {
			reads = append(reads, func() {
				details, _ := d.selection.Details(entry) // A failure is listed as unchecked.
				found[i] = details.Directors
			})
		}
	}
	d.reader.Parallel(reads...)

	var names []string
	for _, directors := range found {
		names = lists.AppendNew(names, directors[:min(len(directors), 1)]...)
	}
	return names
}

// filmsBy returns which of the selection's titles some people directed. Listings name no directors, so each is asked for.
func (d *discovery) filmsBy(names []string) map[*facts.Entry][]string {
	found := make([][]facts.Filmography, len(names))
	var reads []func()
	for i, name := range names {
		reads = append(reads, func() {
			found[i], _ = d.selection.Filmographies(name) // A failure is listed as unchecked.
		})
	}
	d.reader.Parallel(reads...)

	directors := map[*facts.Entry][]string{}
	for i, name := range names {
		work, _ := lists.Find(found[i], func(work facts.Filmography) bool { return media.NameKey(work.Name) == media.NameKey(name) })
		for _, entry := range work.Directed {
			directors[entry] = append(directors[entry], name)
		}
	}
	return directors
}

// describeTrait starts a sentence.
func describeTrait(trait recommend.Trait) string {
	switch trait.Kind {
	case recommend.Collection:
		return "Part of " + trait.Value
	case recommend.Director:
		return "Directed by " + trait.Value
	case recommend.Studio:
		return "From " + trait.Value
	case recommend.Decade:
		return "From the " + trait.Value
	default:
		return trait.Value
	}
}
