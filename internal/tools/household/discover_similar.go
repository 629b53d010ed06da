package household

import (
	"cmp"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/recommend"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// serverMatches is how many of the titles that the servers find alike count as recommended. Further down they share little.
const serverMatches = 12

func (d *discovery) similar() ([]pick, error) {
	model, err := d.similarTo()
	if err != nil {
		return nil, err
	}
	d.kind = cmp.Or(d.kind, model.entry.Kind)

	isWanted := func(p pick) bool { return !isSameTitle(p.entry, model.entry) && d.isRecommendable(p) }
	candidates := d.relatedOutside(model.entry, isWanted)
	if d.scope != scopeOutside {
		candidates = slices.Concat(candidates, d.relatedOnServers(model.entry), d.heldPicks())
	}

	directors := d.directorsOf([]*facts.Entry{model.entry})
	if !model.known && len(d.reader.Seerrs()) > 0 {
		full, _ := d.reader.DescribeOutside(model.entry.Kind, model.entry.TMDB) // A failure is listed as unchecked.
		model.outside = &full
		directors = full.Directors[:min(len(full.Directors), 1)]
	}

	r := d.newRanking(d.filmsBy(directors))
	places := lists.Map(d.admit(candidates, isWanted), r.add)
	to := r.add(model)
	r.titles[to].Directors = directors

	picks := lists.Map(recommend.Similar(r.titles, to, places), func(match recommend.Match) pick {
		p := r.picks[match.Title]
		if len(match.Shared) > 0 {
			p.why = describeShared(match.Shared) + ", like " + model.entry.Label() + "."
		}
		return p
	})

	// TMDB's order comes from what people liked, and its rows say too little to improve on it.
	held, others := splitByHeld(picks)
	placeInList := func(p pick) int { return slices.Index(places, r.places[p.entry]) }
	slices.SortStableFunc(others, func(a, b pick) int { return placeInList(a) - placeInList(b) })

	return mix(held, others), nil
}

// isSameTitle compares entries of different selections.
func isSameTitle(a, b *facts.Entry) bool {
	if a.TMDB != 0 && b.TMDB != 0 {
		return keyOf(a) == keyOf(b)
	}
	return a.Kind == b.Kind && a.Name == b.Name && a.Year == b.Year
}

// similarTo also takes type for the type that is wanted, as in "a series like this film".
func (d *discovery) similarTo() (pick, error) {
	model, err := d.namedTitle(d.in.Name)
	if !fault.Is(err, fault.InvalidInput) || d.kind == "" || d.in.HasID() {
		return model, err
	}

	eitherType := d.in.Name
	eitherType.Type = ""
	if model, failure := d.namedTitle(eitherType); failure == nil {
		return model, nil
	}
	return pick{}, err
}

// relatedOutside asks Seerr even for the scope library, since TMDB's choice among the library's titles is better than one by genre.
func (d *discovery) relatedOutside(model *facts.Entry, isWanted func(pick) bool) []pick {
	switch {
	case d.scope == scopeLibrary && len(d.reader.Seerrs()) == 0:
		return nil
	case model.TMDB == 0 || model.Kind != d.kind:
		if d.scope != scopeLibrary {
			d.note("Outside the library, only titles of the same type can be found, and only for a title with a TMDB id.")
		}
		return nil
	}

	list, err := d.reader.SimilarOutside(model.Kind, model.TMDB, d.outsideFilter(d.outsideLimit(), isWanted))
	d.goOnWithout(err)
	return d.outsidePicks(list, "TMDB relates it to "+model.Label()+".")
}

func (d *discovery) relatedOnServers(model *facts.Entry) []pick {
	related, _ := d.selection.Similar(model) // A failure is listed as unchecked.
	related = lists.Where(related, d.holds)

	return lists.Map(related[:min(len(related), serverMatches)], func(entry *facts.Entry) pick {
		p := d.libraryPick(entry)
		p.why = "The media server finds it like " + model.Label() + "."
		return p
	})
}

// describeShared names the first trait, or if that is a genre, a few.
func describeShared(traits []recommend.Trait) string {
	const mostGenres = 3

	if traits[0].Kind != recommend.Genre {
		return describeTrait(traits[0])
	}
	return media.WordList(lists.Map(traits[:min(len(traits), mostGenres)], describeTrait), "and")
}
