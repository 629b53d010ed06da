package household

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack/library"
	"bosun/internal/tools/titles"
)

// work is one person's titles, as the media servers and Seerr know them.
type work struct {
	name  string
	picks []pick
	roles map[titleKey][]media.Role
}

func (w *work) add(p pick, roles ...media.Role) {
	key := keyOf(p.entry)
	if w.roles[key] == nil {
		w.picks = append(w.picks, p)
	}
	w.roles[key] = lists.AppendNew(w.roles[key], roles...)
}

// byPerson lists a person's work, seen or not: first in the role that they most often have, and the newest first.
func (d *discovery) byPerson() ([]pick, error) {
	w, err := d.personsWork()
	if err != nil {
		return nil, err
	}

	counts := map[media.Role]int{}
	for _, roles := range w.roles {
		for _, role := range roles {
			counts[role]++
		}
	}

	// Producing comes last however often they do it.
	order := []media.Role{media.RoleDirector, media.RoleCreator, media.RoleActor, media.RoleWriter, media.RoleProducer}
	slices.SortStableFunc(order[:len(order)-1], func(a, b media.Role) int { return counts[b] - counts[a] })
	rolesIn := func(p pick) []media.Role {
		return lists.Where(order, func(role media.Role) bool { return slices.Contains(w.roles[keyOf(p.entry)], role) })
	}

	picks := d.admit(w.picks, d.isInScope)
	slices.SortStableFunc(picks, func(a, b pick) int {
		return cmp.Or(slices.Index(order, rolesIn(a)[0])-slices.Index(order, rolesIn(b)[0]), b.entry.Year-a.entry.Year)
	})

	for i, p := range picks {
		picks[i].why = w.name + " " + media.WordList(lists.Map(rolesIn(p), describeRole), "and") + " it."
	}
	return picks, nil
}

func describeRole(role media.Role) string {
	switch role {
	case media.RoleDirector:
		return "directed"
	case media.RoleCreator:
		return "created"
	case media.RoleActor:
		return "acts in"
	case media.RoleWriter:
		return "wrote for"
	default:
		return "produced"
	}
}

func (d *discovery) filterByPerson() error {
	w, err := d.personsWork()
	if err != nil {
		return err
	}

	d.credited = map[titleKey]bool{}
	for key := range w.roles {
		d.credited[key] = true
	}
	if library.Fold(w.name) != library.Fold(d.in.Person) {
		d.note("%q was taken for %s.", d.in.Person, w.name)
	}
	return nil
}

func (d *discovery) wantedRoles() []media.Role {
	switch d.in.Role {
	case "director":
		return []media.Role{media.RoleDirector, media.RoleCreator}
	case "actor":
		return []media.Role{media.RoleActor}
	}
	return []media.Role{media.RoleDirector, media.RoleCreator, media.RoleActor, media.RoleWriter, media.RoleProducer}
}

// personsWork fails with the choices for a name that could be several people's.
func (d *discovery) personsWork() (*work, error) {
	if len(d.reader.Servers())+len(d.reader.Seerrs()) == 0 {
		return d.workInRadarr()
	}

	name := d.in.Person
	inLibrary, serverErr := d.selection.Filmographies(name)
	asksSeerr := d.scope != scopeLibrary || len(inLibrary) == 0 && len(d.reader.Seerrs()) > 0

	// The servers match part of a name, which may be the whole name of someone whom they lack.
	if len(inLibrary) > 0 && library.Fold(inLibrary[0].Name) != library.Fold(name) && asksSeerr && strings.Contains(name, " ") {
		if person, err := d.reader.OutsidePerson(name); err == nil && library.Fold(person.Name) == library.Fold(name) {
			inLibrary = nil
		}
	}
	if len(inLibrary) > 1 {
		names := lists.Map(inLibrary, func(one facts.Filmography) string { return one.Name })
		return nil, fault.New(fault.InvalidInput, "%q could be several people.", name).
			Fix("Use one of: %s.", strings.Join(media.Abridged(names, titles.MaxCandidates), ", "))
	}

	w := &work{name: name, roles: map[titleKey][]media.Role{}}
	if len(inLibrary) == 1 {
		d.addLibraryWork(w, inLibrary[0])
	}

	var seerrErr error
	if asksSeerr {
		seerrErr = d.addOutsideWork(w)
	}

	switch {
	case len(inLibrary) == 1 && fault.Is(seerrErr, fault.InvalidInput):
		d.note("Their work outside the library is left out. %s %s", fault.From(seerrErr).Message, fault.From(seerrErr).Remedy)
	case len(inLibrary) == 1, asksSeerr && seerrErr == nil:
		d.goOnWithout(seerrErr)
	case serverErr != nil:
		return nil, serverErr
	case len(d.reader.Seerrs()) > 0:
		return nil, seerrErr
	default:
		return nil, fault.New(fault.InvalidInput, "No title in the library credits %q.", name).
			Fix("Check the spelling. Work outside the library can only come from Seerr, which is not set up.")
	}
	return w, nil
}

// workInRadarr is the last resort, since Radarr gives credits only film by film. The shared filter bounds how many are read.
func (d *discovery) workInRadarr() (*work, error) {
	matcher, err := titles.Filters{Person: d.in.Person}.Matcher(d.reader, d.selection)
	if err != nil {
		return nil, err
	}

	known := facts.Filmography{Name: matcher.Person()}
	for _, entry := range d.selection.Titles {
		if !matcher.Passes(entry) {
			continue
		}

		credits, _ := d.reader.FilmCredits(entry.Copies[0]) // The matcher has read them.
		if slices.Contains(credits.Directors, known.Name) {
			known.Directed = append(known.Directed, entry)
		}
		if slices.Contains(credits.Cast, known.Name) {
			known.ActedIn = append(known.ActedIn, entry)
		}
	}

	d.notes = append(d.notes, matcher.Notes()...)
	if d.scope != scopeLibrary {
		d.goOnWithout(facts.Needs("A person's work outside the library", media.TakesRequests))
	}

	w := &work{roles: map[titleKey][]media.Role{}}
	d.addLibraryWork(w, known)
	return w, nil
}

func (d *discovery) addLibraryWork(w *work, known facts.Filmography) {
	w.name = known.Name

	add := func(entries []*facts.Entry, role media.Role) {
		for _, entry := range entries {
			if p := d.libraryPick(entry); slices.Contains(d.wantedRoles(), role) && (p.held || !d.isBound()) {
				w.add(p, role)
			}
		}
	}
	add(known.Directed, media.RoleDirector)
	add(known.ActedIn, media.RoleActor)
}

func (d *discovery) addOutsideWork(w *work) error {
	person, err := d.reader.OutsidePerson(w.name)
	if err != nil {
		return err
	}

	// The search is loose, and may find only someone else.
	if len(w.picks) > 0 && library.Fold(person.Name) != library.Fold(w.name) {
		return fault.New(fault.InvalidInput, "Seerr knows nobody called %q.", w.name).Fix("It may spell the name otherwise.")
	}
	w.name = person.Name

	roles := d.wantedRoles()
	list, err := d.reader.WorkOf(person, roles, d.outsideFilter(maxRows, d.isInScope))
	for _, p := range d.outsidePicks(list, "") {
		w.add(p, lists.Where(p.outside.Roles, func(role media.Role) bool { return slices.Contains(roles, role) })...)
	}
	return err
}
