package titles

import (
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
)

// work is the titles that one person directed or acted in.
type work struct {
	entries []*facts.Entry
}

func (w *work) has(entry *facts.Entry) bool {
	return slices.Contains(w.entries, entry)
}

func (m *Matcher) findPerson(_ *facts.Reader, selection *facts.Selection) error {
	name := m.filters.Person
	if name == "" {
		return nil
	}

	found, err := selection.Filmographies(name)
	switch {
	case len(found) == 1:
		m.work = &work{entries: slices.Concat(found[0].Directed, found[0].ActedIn)}
		return nil
	case len(found) > 1:
		names := lists.Map(found, func(one facts.Filmography) string { return one.Name })
		return fault.New(fault.InvalidInput, "%q could be several people.", name).Fix("Use one of: %s.", listOf(names))
	case err != nil:
		return err
	}
	return fault.New(fault.InvalidInput, "No title in the library credits %q.", name).Fix("Check the spelling, or give only the surname.")
}
