package household

import (
	"cmp"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const calendarDays = 90

// outsideLimit is how many titles to take from a list that has no end.
func (d *discovery) outsideLimit() int {
	const pages = 3
	return min(pages*max(d.in.PageSize, defaultRows), maxRows)
}

func (d *discovery) chart(read func(facts.OutsideFilter) (facts.OutsideList, error), why string) ([]pick, error) {
	list, err := read(d.outsideFilter(d.outsideLimit(), d.isNew))
	if err != nil {
		return nil, err
	}
	return d.admit(d.outsidePicks(list, why), d.isNew), nil
}

// upcoming lists what Sonarr and Radarr await, the soonest first, and the most awaited titles outside them.
func (d *discovery) upcoming() []pick {
	var awaited, outside []pick
	if d.scope != scopeOutside {
		awaited = d.onCalendars()
	}

	if d.scope != scopeLibrary {
		isWanted := func(p pick) bool { return d.scope == scopeAny || !p.known }
		list, err := d.reader.Upcoming(d.outsideFilter(d.outsideLimit(), isWanted))
		d.goOnWithout(err)

		outside = d.outsidePicks(list, "Not out yet.")
		for i, p := range outside {
			if p.outside.Released != 0 {
				outside[i].why = "First shown on " + p.outside.Released.Day() + "."
			}
		}
	}

	return d.admit(mix(awaited, outside), func(pick) bool { return true })
}

// onCalendars gives a bound caller only the series that they can play, since the rest may be someone's requests.
func (d *discovery) onCalendars() []pick {
	managers := d.call.Stack.Managers()
	if len(managers) == 0 {
		d.goOnWithout(facts.Needs("What is coming to the library", media.ManagesTitles))
	}

	type record struct {
		arr *stack.Arr
		id  int
	}
	entries := map[record]*facts.Entry{}
	for _, entry := range d.selection.Titles {
		// A film that is there already has no use for its disc date.
		isAwaited := !d.holds(entry) && !d.isBound()
		if isAwaited || d.holds(entry) && entry.Kind == media.KindSeries {
			for _, held := range entry.Copies {
				entries[record{arr: held.Arr, id: held.ID}] = entry
			}
		}
	}

	now := d.reader.Now()
	window := media.Window{From: media.At(now), To: media.At(now.AddDate(0, 0, calendarDays))}
	calendars := stack.Gather(managers, func(arr *stack.Arr) ([]facts.Airing, error) { return d.reader.Airings(arr, window) })

	type dated struct {
		airing facts.Airing
		entry  *facts.Entry
	}
	var all []dated
	for _, calendar := range calendars {
		for _, airing := range calendar.Value {
			if entry := entries[record{arr: calendar.From, id: airing.TitleID}]; entry != nil {
				all = append(all, dated{airing: airing, entry: entry})
			}
		}
	}
	slices.SortStableFunc(all, func(a, b dated) int { return cmp.Compare(a.airing.At, b.airing.At) })

	var picks []pick
	var listed []*facts.Entry
	for _, next := range all {
		if slices.Contains(listed, next.entry) {
			continue
		}
		listed = append(listed, next.entry)

		p := d.libraryPick(next.entry)
		p.why = "Coming: " + next.airing.Label + "."
		picks = append(picks, p)
	}
	return picks
}
