package household

import (
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// viewers returns whom the call is for, which may be nobody.
func (d *discovery) viewers() ([]*facts.Person, error) {
	var people []*facts.Person
	for _, name := range d.in.Viewers {
		person, err := d.call.Viewer(name)
		if err != nil {
			return nil, err
		}
		people = lists.AppendNew(people, person)
	}

	// An age with no name is someone other than the caller, such as a visiting child.
	isPersonal := d.in.Source == sourceContinue || d.in.Source == sourceForYou && d.in.ForAge == nil
	if len(people) > 0 || d.isBound() || !isPersonal || len(d.reader.Servers()) == 0 {
		return people, nil
	}

	person, who := d.likelyViewer()
	if person == nil {
		return nil, nil
	}
	d.note("No viewer was named, so this is for %q, %s. Give viewer for someone else.", person.Name, who)
	return []*facts.Person{person}, nil
}

// likelyViewer returns whom "I" most likely means on a connection that is bound to nobody, or nil.
func (d *discovery) likelyViewer() (person *facts.Person, who string) {
	watchers := d.watchers()

	if user := d.call.Caller.SeerrUser; user != 0 {
		person, _ = lists.Find(watchers, func(person *facts.Person) bool { return person.SeerrUser == user })
		return person, "this connection's Seerr user"
	}
	if len(watchers) == 1 {
		return watchers[0], "the only one known"
	}

	for _, server := range d.reader.Servers() {
		accounts, _ := d.reader.Accounts(server) // A failure is listed as unchecked.
		admins := lists.Where(accounts, func(account media.Account) bool { return account.Admin && !account.Disabled })
		if len(admins) == 1 {
			admin := media.Viewer{Server: server.Name, UserID: admins[0].ID}
			person, _ = lists.Find(watchers, func(person *facts.Person) bool { return person.Is(admin) })
			return person, "who runs " + server.Name
		}
	}
	return nil, ""
}

// watchers lists those who have an account on a media server.
func (d *discovery) watchers() []*facts.Person {
	return lists.Where(d.reader.Household(), func(person *facts.Person) bool { return len(person.Accounts) > 0 })
}

func (d *discovery) errNoViewer() error {
	const most = 30

	var names []string
	for _, person := range d.watchers() {
		names = lists.AppendNew(names, person.Name)
	}
	if unchecked := d.reader.Unchecked(); len(names) == 0 && len(unchecked) > 0 {
		return unchecked[0].Failure
	}
	return fault.New(fault.InvalidInput, "No viewer is named.").Fix("Give viewer as one of: %s.", media.Quoted(names[:min(len(names), most)]))
}

func (d *discovery) isBound() bool {
	return d.reader.Bound() != nil
}

// nameOf names one of the selection's people in a sentence.
func (d *discovery) nameOf(viewer int) string {
	if d.isBound() {
		return "you"
	}
	return d.selection.People[viewer].Name
}

// viewerNotes says which limit held, and what is not known of the viewers.
func (d *discovery) viewerNotes(picks []pick) []string {
	var notes []string
	if age, limited := d.selection.MaxAge(); limited && age < media.AdultAge {
		notes = append(notes, "Only titles that are rated for the age of "+media.Count(age, "year")+" are listed.")
	}

	var unknown []string
	for i, person := range d.selection.People {
		if slices.ContainsFunc(picks, func(p pick) bool { return p.held && p.known && p.entry.Viewings[i].State() == media.WatchUnknown }) {
			unknown = append(unknown, person.Name)
		}
	}
	if len(unknown) > 0 {
		notes = append(notes, "Not every play by "+media.Quoted(unknown)+" is known, so some of these may have been seen.")
	}

	isUnconfirmed := func(place facts.Playable) bool { return place.Unconfirmed }
	if slices.ContainsFunc(picks, func(p pick) bool { return slices.ContainsFunc(p.entry.Playable, isUnconfirmed) }) {
		notes = append(notes, "Not every server could be asked what each viewer may play.")
	}
	return notes
}
