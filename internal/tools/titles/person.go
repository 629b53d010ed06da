package titles

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

const (
	// Radarr gives credits only film by film, so no more than this many are opened.
	maxFilmsOpened    = 300
	filmsOpenedAtOnce = 6
	// maxWork is more than anyone has made.
	maxWork = 2000
)

// work is the titles that one person directed or acted in, put together from the media servers, Seerr and Radarr.
type work struct {
	reader    *facts.Reader
	selection *facts.Selection

	// name is blank until an app knows whom the caller means.
	name    string
	entries map[*facts.Entry]bool
	// checked has the titles whose people some app has told.
	checked map[*facts.Entry]bool
	// byTMDB is nil unless Seerr listed all their work, in the library or not.
	byTMDB map[tmdbKey]bool
	// inRadarr has the people of the films that were opened.
	inRadarr []string
	failure  error
}

type tmdbKey struct {
	kind media.Kind
	id   int
}

func (w *work) made(entry *facts.Entry) bool {
	return w.entries[entry] || w.byTMDB[tmdbKey{kind: entry.Kind, id: entry.TMDB}]
}

// knows reports whether any app could say if the person made a title.
func (w *work) knows(entry *facts.Entry) bool {
	return w.entries[entry] || w.checked[entry] || w.byTMDB != nil && entry.TMDB != 0
}

// findWork fails with the choices for a name that is unknown or ambiguous. wanted picks the titles that are worth a request each.
func findWork(reader *facts.Reader, selection *facts.Selection, name string, wanted func(*facts.Entry) bool) (*work, error) {
	w := &work{reader: reader, selection: selection, entries: map[*facts.Entry]bool{}, checked: map[*facts.Entry]bool{}}

	if err := w.askServers(name); err != nil {
		return nil, err
	}
	unclear := w.askSeerr(name)
	if err := w.askRadarr(name, wanted); err != nil {
		return nil, err
	}

	if w.name == "" {
		return nil, w.nobody(name, unclear)
	}
	return w, nil
}

func (w *work) askServers(name string) error {
	found, failure := w.selection.Filmographies(name)
	if len(found) > 1 {
		return errSeveralPeople(name, lists.Map(found, func(one facts.Filmography) string { return one.Name }))
	}
	w.failure = failure

	for _, one := range found {
		w.name = one.Name
		for _, entry := range slices.Concat(one.Directed, one.ActedIn) {
			w.entries[entry] = true
		}
	}
	for _, entry := range w.selection.Titles {
		w.checked[entry] = failure == nil && len(entry.Playable) > 0
	}
	return nil
}

// askSeerr returns Seerr's objection to a name that is not one person's. Radarr may still know whom it means.
func (w *work) askSeerr(name string) (unclear error) {
	if len(w.reader.Seerrs()) == 0 {
		return nil
	}

	person, err := w.reader.OutsidePerson(cmp.Or(w.name, name))
	switch {
	case fault.Is(err, fault.InvalidInput):
		return err
	case err != nil:
		w.failure = facts.JoinFailures(w.failure, err)
		return nil
	case w.name != "" && library.Fold(w.name) != library.Fold(person.Name):
		return nil
	}
	w.name = cmp.Or(w.name, person.Name)

	// For a bound caller each title costs a request, so only the library's are read.
	filter := facts.OutsideFilter{Limit: maxWork}
	bound := w.reader.Bound() != nil
	if bound {
		filter.Keep = func(title media.OutsideTitle) bool { return w.selection.Find(title.Kind, title.IDs) != nil }
	}
	list, err := w.reader.WorkOf(person, []media.Role{media.RoleDirector, media.RoleCreator, media.RoleActor}, filter)

	byTMDB := map[tmdbKey]bool{}
	for _, title := range list.Titles {
		byTMDB[tmdbKey{kind: title.Kind, id: title.IDs.TMDB}] = true
		if entry := w.selection.Find(title.Kind, title.IDs); entry != nil {
			w.entries[entry] = true
		}
	}

	switch {
	case err != nil || list.More: // A failure is listed as unchecked.
	case bound:
		for _, entry := range w.selection.Titles {
			w.checked[entry] = w.checked[entry] || entry.TMDB != 0
		}
	default:
		w.byTMDB = byTMDB
	}
	return nil //nolint:nilerr // The other apps' credits still count.
}

// askRadarr opens the films that nothing else has spoken for: the wanted ones, and others too while the name is unknown.
func (w *work) askRadarr(name string, wanted func(*facts.Entry) bool) error {
	films := lists.Where(w.selection.Titles, func(entry *facts.Entry) bool {
		return !w.knows(entry) && entry.Kind == media.KindMovie && len(entry.Copies) > 0
	})
	opened := lists.Where(films, wanted)
	if w.name == "" {
		opened = append(opened, slices.DeleteFunc(films, wanted)...)
	}
	credited := w.readCredits(opened[:min(len(opened), maxFilmsOpened)])
	w.inRadarr = slices.Sorted(maps.Keys(credited))

	sought := library.Fold(cmp.Or(w.name, name))
	meant := lists.Where(w.inRadarr, func(person string) bool { return library.Fold(person) == sought })
	if len(meant) == 0 && w.name == "" && sought != "" {
		meant = lists.Where(w.inRadarr, func(person string) bool { return strings.Contains(library.Fold(person), sought) })
		if len(meant) > 1 {
			return errSeveralPeople(name, meant)
		}
	}

	for _, person := range meant {
		w.name = cmp.Or(w.name, person)
		for _, entry := range credited[person] {
			w.entries[entry] = true
		}
	}
	return nil
}

// readCredits returns the films by each of their people. It stops at the first failure.
func (w *work) readCredits(films []*facts.Entry) map[string][]*facts.Entry {
	credited := map[string][]*facts.Entry{}
	for batch := range slices.Chunk(films, filmsOpenedAtOnce) {
		parts := stack.Gather(batch, func(film *facts.Entry) (media.Details, error) { return w.reader.FilmCredits(film.Copies[0]) })

		var failure error
		for _, part := range parts {
			if part.Err != nil {
				failure = part.Err
			}
			w.checked[part.From] = part.Err == nil
			for _, person := range slices.Concat(part.Value.Directors, part.Value.Cast) {
				credited[person] = append(credited[person], part.From)
			}
		}
		if failure != nil {
			w.failure = facts.JoinFailures(w.failure, failure)
			break
		}
	}
	return credited
}

// nobody is the failure for a name that no app knows.
func (w *work) nobody(name string, unclear error) error {
	if w.failure != nil {
		cause := fault.From(w.failure)
		return cause.Fix("So it is not known who %q is. %s", name, cause.Remedy)
	}

	unchecked := len(lists.Where(w.selection.Titles, func(entry *facts.Entry) bool { return !w.checked[entry] }))
	if unchecked > 0 && unchecked == len(w.selection.Titles) && unclear == nil {
		return fault.New(fault.Unconfigured, "Who made a title comes from a media server, Seerr or Radarr, and none of them knows these titles.").
			Fix("Leave person out, or set one up.")
	}

	unknown := fault.New(fault.InvalidInput, "No title is known to credit %q.", name)
	if near := w.nearNames(name); len(near) > 0 {
		return unknown.Fix("Use one of: %s.", listOf(near))
	}
	if unclear != nil {
		return unclear
	}
	if unchecked > 0 {
		return unknown.Fix("Check the spelling. The people of %s could not be looked at, which Seerr would know.", media.Count(unchecked, "title"))
	}
	return unknown.Fix("Check the spelling, or give only the surname.")
}

// nearNames returns the library's people whose names a text may be a misspelling of. A server finds them only by a word that is right.
func (w *work) nearNames(name string) []string {
	known := slices.Clone(w.inRadarr)

	const shortestWord, mostWords = 3, 3
	words := lists.Where(strings.Fields(name), func(word string) bool { return len(word) >= shortestWord && word != name })
	for _, word := range words[:min(len(words), mostWords)] {
		found, _ := w.selection.Filmographies(word) // The servers have just answered, and this only adds choices.
		for _, one := range found {
			known = append(known, one.Name)
		}
	}

	near := lists.Where(known, func(person string) bool { return library.Misspells(name, person) })
	slices.Sort(near)
	return slices.Compact(near)
}

func errSeveralPeople(name string, people []string) error {
	return fault.New(fault.InvalidInput, "%q could mean %d people.", name, len(people)).Fix("Use one of: %s.", listOf(people))
}

// PeopleCalled returns the directors and actors who have a name, whole or as their surname, for a caller who gave it as a title.
// Seerr's word is taken only for a whole name, since everyone has some surname.
func PeopleCalled(reader *facts.Reader, name string) []string {
	isCalled := func(person string) bool {
		words := strings.Fields(person)
		return len(words) > 0 && slices.Contains([]string{library.Fold(person), library.Fold(words[len(words)-1])}, library.Fold(name))
	}
	if people := lists.Where(reader.PeopleOnServers(name), isCalled); len(people) > 0 {
		return people
	}

	if len(reader.Seerrs()) == 0 {
		return nil
	}
	person, err := reader.OutsidePerson(name)
	if err != nil || library.Fold(person.Name) != library.Fold(name) {
		return nil
	}
	return []string{person.Name}
}
