package household

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/titles"
)

// nameable returns the library's titles that the call may start from. Someone may ask for what is like
// a title that their viewers cannot watch, unless they are bound: then it is as if the library lacked it.
func (d *discovery) nameable() []*facts.Entry {
	switch {
	case d.isBound():
		return lists.Where(d.selection.Titles, d.holds)
	case len(d.selection.People) > 0:
		return d.reader.TitlesFor().Titles
	}
	return d.selection.Titles
}

// namedTitle returns the title that a name means, in the library or else outside it. If that is unclear it fails with the choices.
func (d *discovery) namedTitle(name titles.Name) (pick, error) {
	exact, near := name.Among(d.nameable())
	if len(exact) == 1 {
		return d.libraryPick(exact[0]), nil
	}
	if len(exact) > 1 {
		return pick{}, errWhichTitle(exact, "%s could mean %d titles.", name, len(exact))
	}

	// The services list the best known of a name first.
	found, err := d.searchOutside(name)
	for _, title := range found {
		record := &media.Title{Kind: title.Kind, Name: title.Name, Year: title.Year}
		if name.HasID() && !name.Contradicts(record) || !name.HasID() && name.Is(record) {
			return d.outsidePick(title), nil
		}
	}

	if len(near) == 1 && !name.HasID() && err == nil {
		d.note("%s was taken for %s.", name, near[0].Label())
		return d.libraryPick(near[0]), nil
	}

	if len(near) == 0 {
		near = name.Misspelt(d.nameable())
	}
	for _, title := range found {
		if !slices.ContainsFunc(near, func(entry *facts.Entry) bool { return entry.Kind == title.Kind && entry.TMDB == title.IDs.TMDB }) {
			near = append(near, entryOf(title))
		}
	}
	if len(near) > 0 {
		return pick{}, errWhichTitle(near, "No title is surely %s.", name)
	}

	// An app that is down may have it.
	for _, row := range d.reader.Unchecked() {
		if row.Failure.Code != fault.Unconfigured {
			return pick{}, row.Failure
		}
	}

	fix := "Check the spelling. A person's name goes in person."
	if len(d.reader.Seerrs())+len(d.call.Stack.Managers()) == 0 {
		fix += " A title outside the library can only be looked up in Seerr, Radarr or Sonarr, and none is set up."
	}
	return pick{}, fault.New(fault.InvalidInput, "No title was found for %s.", name).Fix("%s", fix)
}

// searchOutside asks Seerr, or else the apps that manage titles, whose matches say too little to hold them against a bound caller's limits.
func (d *discovery) searchOutside(name titles.Name) ([]media.OutsideTitle, error) {
	if len(d.reader.Seerrs()) > 0 {
		list, err := d.reader.SearchOutside(name.Term(), facts.OutsideFilter{Kind: name.Kind(), Limit: titles.MaxCandidates})
		return list.Titles, err
	}
	if d.isBound() {
		return nil, nil
	}

	managers := d.call.Stack.Managers()
	switch name.Kind() {
	case media.KindMovie:
		managers = d.call.Stack.ArrsWith(media.ManagesFilms)
	case media.KindSeries:
		managers = d.call.Stack.ArrsWith(media.ManagesSeries)
	}

	found, err := d.reader.Lookup(managers, name.Term())
	return lists.Map(found, func(title *facts.Title) media.OutsideTitle {
		return media.OutsideTitle{Kind: title.Kind, IDs: title.ProviderIDs(), Name: title.Name, Year: title.Year, Genres: title.Genres.List()}
	}), err
}

func errWhichTitle(entries []*facts.Entry, format string, args ...any) error {
	choices := lists.Map(entries[:min(len(entries), titles.MaxCandidates)], func(entry *facts.Entry) string {
		text := fmt.Sprintf("%s (type %s", entry.Label(), entry.Kind)
		if entry.TMDB != 0 {
			text += fmt.Sprint(", tmdbId ", entry.TMDB)
		}
		return text + ")"
	})
	return fault.New(fault.InvalidInput, format, args...).Fix("Name one of these, with its year or id: %s.", strings.Join(choices, "; "))
}
