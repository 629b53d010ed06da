package household

import (
	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/tools/titles"
)

// changeable keeps from a bound caller the titles that are only on order, which may be other people's requests.
func changeable(c *catalog.Call, selection *facts.Selection) []*facts.Entry {
	if c.Facts.Bound() == nil {
		return selection.Titles
	}
	return lists.Where(selection.Titles, func(entry *facts.Entry) bool { return len(entry.Playable) > 0 || isOnDisk(entry) })
}

// resolve returns the one title that a name means. Otherwise it adds a refusal and the candidates, and returns nil.
func (v *viewerChange) resolve(name titles.Name, entries []*facts.Entry) *facts.Entry {
	exact, others := name.Among(entries)

	// A namesake that is only on order cannot have been watched.
	if playable := lists.Where(exact, func(entry *facts.Entry) bool { return len(entry.Playable) > 0 }); len(playable) > 0 {
		exact = playable
	}
	if len(exact) == 1 {
		return exact[0]
	}

	candidates := exact
	refusal := fault.New(fault.InvalidInput, "%s could mean %d titles.", name, len(exact)).Fix("Name one of the candidates by its id or year.")
	if len(exact) == 0 {
		candidates = others
		refusal = v.notFound(name, len(others) > 0)
	}

	v.detail.Candidates = append(v.detail.Candidates, titles.CandidatesOfEntries(candidates)...)
	v.planner.Change.Add(&gate.Step{Key: "unresolved " + name.String(), Refusal: refusal})
	return nil
}

// notFound is the same for a title that is kept from the person as for one that no app has.
func (v *viewerChange) notFound(name titles.Name, hasCandidates bool) *fault.Error {
	if unchecked := v.call.Facts.Unchecked(); len(unchecked) > 0 {
		v.detail.Unchecked = catalog.ProblemsOf(unchecked)
		return fault.New(unchecked[0].Failure.Code, "%s was not found, but not everything could be checked.", name).Fix("See unchecked, then try again.")
	}

	refusal := fault.New(fault.InvalidInput, "No title that %q may watch is called %s.", v.person.Name, name)
	switch {
	case name.EndsWithSeason():
		return refusal.Fix("Give the series as title, and the numbers as season and episode.")
	case hasCandidates:
		return refusal.Fix("If it is one of the candidates, name that.")
	}
	return refusal.Fix("Check the spelling, the year and the type.")
}
