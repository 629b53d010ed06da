package household

import (
	"slices"

	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// pick is a title that a source puts forward.
type pick struct {
	// entry is the selection's own if known is set, and otherwise made from outside.
	entry *facts.Entry
	known bool
	// held is set for a title that is there to be watched, which is what the scope library means.
	held bool
	// outside is nil unless Seerr or Radarr listed it.
	outside *media.OutsideTitle
	why     string
}

// titleKey is the same for a title in the library and in a list from outside.
type titleKey struct {
	kind media.Kind
	tmdb int
	// unmatched is set for a title that has no TMDB id.
	unmatched *facts.Entry
}

func keyOf(entry *facts.Entry) titleKey {
	if entry.TMDB == 0 {
		return titleKey{unmatched: entry}
	}
	return titleKey{kind: entry.Kind, tmdb: entry.TMDB}
}

func (d *discovery) libraryPick(entry *facts.Entry) pick {
	return pick{entry: entry, known: true, held: d.holds(entry)}
}

// holds goes by the files alone when no server can say what is playable.
func (d *discovery) holds(entry *facts.Entry) bool {
	if len(entry.Playable) > 0 {
		// A server can list a title whose files have gone, until its next scan.
		return len(entry.Copies) == 0 || isOnDisk(entry)
	}
	return !d.serversAnswer && isOnDisk(entry)
}

func isOnDisk(entry *facts.Entry) bool {
	return slices.ContainsFunc(entry.Copies, func(held facts.Copy) bool { return held.FileCount > 0 })
}

// heldPicks returns all that is there to be watched.
func (d *discovery) heldPicks() []pick {
	if d.scope == scopeLibrary && !d.canListLibrary() {
		d.goOnWithout(facts.Needs("A full list of the library", media.ServesMedia|media.ManagesTitles))
	}

	var picks []pick
	for _, entry := range d.selection.Titles {
		if p := d.libraryPick(entry); p.held {
			picks = append(picks, p)
		}
	}
	return picks
}

func (d *discovery) outsidePick(title media.OutsideTitle) pick {
	// That Radarr awaits a title can tell a bound caller of someone's request.
	if entry := d.selection.Find(title.Kind, title.IDs); entry != nil && (d.holds(entry) || !d.isBound()) {
		p := d.libraryPick(entry)
		p.outside = &title
		return p
	}

	isStocked := title.Standing == media.StandingAvailable || title.Standing == media.StandingPartial
	isAskedAsViewer := d.isBound() && len(d.reader.Servers()) > 0

	entry := entryOf(title)
	entry.Viewings = d.selection.PastViewings(entry)
	return pick{entry: entry, outside: &title, held: isStocked && !isAskedAsViewer}
}

func entryOf(title media.OutsideTitle) *facts.Entry {
	return &facts.Entry{
		Kind:        title.Kind,
		Name:        title.Name,
		Year:        title.Year,
		ProviderIDs: title.IDs,
		Ages:        facts.AgeRatings{Ratings: title.AgeRatings},
		Description: media.Description{
			Genres:   media.TextsOf(title.Genres...),
			Runtime:  title.Runtime,
			Rating:   title.Rating,
			Overview: title.Overview,
			Airing:   title.Airing,
		},
	}
}

func (d *discovery) outsidePicks(list facts.OutsideList, why string) []pick {
	d.cutShort = d.cutShort || list.More

	return lists.Map(list.Titles, func(title media.OutsideTitle) pick {
		p := d.outsidePick(title)

		// A server may know a series by its TVDB id alone, which only the details have.
		if p.held && !p.known && !title.Described && title.Kind == media.KindSeries && d.serversAnswer {
			if full, err := d.reader.DescribeOutside(title.Kind, title.IDs.TMDB); err == nil {
				title.IDs = full.IDs
				p = d.outsidePick(title)
			}
		}

		p.why = why
		return p
	})
}

// outsideFilter has the call's filters for a list from outside. Details are read only for the titles that pass wanted.
func (d *discovery) outsideFilter(limit int, wanted func(pick) bool) facts.OutsideFilter {
	filter := facts.OutsideFilter{
		Kind:       d.kind,
		Genre:      d.in.Genre,
		FromYear:   d.in.YearFrom,
		ToYear:     d.in.YearTo,
		MinRating:  float32(d.in.MinRating),
		MaxRuntime: d.in.MaxRuntime,
		ForAge:     d.in.ForAge,
		For:        d.selection,
		Limit:      limit,
		Keep: func(title media.OutsideTitle) bool {
			p := d.outsidePick(title)
			return d.isAskedFor(p) && wanted(p)
		},
	}

	if d.in.Ended != nil {
		filter.Airing = media.Continuing
		if *d.in.Ended {
			filter.Airing = media.Ended
		}
	}
	return filter
}

// isAskedFor holds a title against the filters that are neither the matcher's nor an outside list's.
func (d *discovery) isAskedFor(p pick) bool {
	switch {
	case d.kind != "" && p.entry.Kind != d.kind:
		return false
	case d.credited != nil && !d.credited[keyOf(p.entry)]:
		return false
	}

	// Only the library's titles have tags.
	return p.known || d.in.Tag == ""
}

// admit keeps, once each, the picks that pass wanted and every filter. Those from outside have passed outsideFilter.
func (d *discovery) admit(picks []pick, wanted func(pick) bool) []pick {
	met := make(map[titleKey]bool, len(picks))

	return lists.Where(picks, func(p pick) bool {
		key := keyOf(p.entry)
		if met[key] || !d.isAskedFor(p) || !wanted(p) {
			return false
		}

		met[key] = true
		return !p.known || d.matcher.Passes(p.entry)
	})
}

func (d *discovery) isInScope(p pick) bool {
	return d.scope == scopeAny || p.held == (d.scope == scopeLibrary)
}

// isNew is true for a title in scope that none of the viewers is known to have begun.
func (d *discovery) isNew(p pick) bool {
	state := p.entry.State()
	return d.isInScope(p) && state != media.Watched && state != media.PartWatched
}

// isRecommendable leaves out what the owner has blocklisted too.
func (d *discovery) isRecommendable(p pick) bool {
	return d.isNew(p) && (p.held || p.outside == nil || p.outside.Standing != media.StandingBlocklisted)
}

// mix takes two of first for each of second, so that a page shows both.
func mix(first, second []pick) []pick {
	var mixed []pick
	for len(first) > 0 && len(second) > 0 {
		taken := min(len(first), 2)
		mixed = append(mixed, first[:taken]...)
		mixed = append(mixed, second[0])
		first = first[taken:]
		second = second[1:]
	}
	return slices.Concat(mixed, first, second)
}

func splitByHeld(picks []pick) (held, others []pick) {
	return lists.Where(picks, func(p pick) bool { return p.held }), lists.Where(picks, func(p pick) bool { return !p.held })
}
