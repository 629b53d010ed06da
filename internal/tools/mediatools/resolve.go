package mediatools

import (
	"cmp"
	"fmt"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/titles"
)

// purpose is why a name is resolved, which decides how exact a match must be.
type purpose int

const (
	// forReading prefers the library, and accepts part of a name if only one title there matches.
	forReading purpose = iota
	// forDeleting accepts only a whole name in the library.
	forDeleting
	// forAdding accepts only a whole name that one title has, in the library or outside it.
	forAdding
	// forExtending is like forAdding, but prefers the title already in the library over outside matches.
	forExtending
)

// resolution is one title, or else a refusal with the candidates, which may be none.
type resolution struct {
	title      *facts.Title
	candidates []titles.Candidate
	refusal    *fault.Error
}

// resolve finds the title that a caller means. For a change it fails rather than choose while an app is down.
func (s scope) resolve(name titles.Name, why purpose) (resolution, error) {
	if !name.Given() {
		return resolution{}, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, tmdbId, tvdbId or imdbId.")
	}
	if err := cmp.Or(name.Check(), s.mustManage(name.Kind())); err != nil {
		return resolution{}, err
	}

	held, failure := s.reader.Titles(s.managing(name.Kind()), name.Query(), facts.Cached)
	matches := held

	settled := slices.ContainsFunc(held, name.IsTitle) && (name.HasID() || why != forAdding)
	if !settled && why != forDeleting {
		outside, err := s.lookUpOutside(name, held)
		matches = slices.Concat(held, outside)
		failure = facts.JoinFailures(failure, err)
	}

	if failure != nil && (why != forReading || len(matches) == 0) {
		cause := fault.From(failure)
		return resolution{}, cause.Fix("So it is not certain which title %s is. Give type or instance to leave that app out, or: %s", name, cause.Remedy)
	}

	exact := lists.Where(matches, name.IsTitle)
	switch {
	case len(exact) == 1 && name.Contradicts(exact[0].Title):
		refusal := fault.New(fault.InvalidInput, "%s is %q, which does not fit the title or year given with it.", name, exact[0].Label()).
			Fix("Leave out whichever is wrong. Never guess an id.")
		return resolution{candidates: titles.CandidatesOf(exact), refusal: refusal}, nil
	case len(exact) == 1:
		return resolution{title: exact[0]}, nil
	case len(exact) > 1:
		return ambiguous(name, exact), nil
	case why == forReading && len(held) == 1:
		return resolution{title: held[0]}, nil
	case len(matches) > 0:
		return ambiguous(name, matches), nil
	}
	return s.notFound(name, why), nil
}

// lookUpOutside asks the metadata services for matches that are not among known.
func (s scope) lookUpOutside(name titles.Name, known []*facts.Title) ([]*facts.Title, error) {
	found, err := s.reader.Lookup(s.managing(name.Kind()), name.Term())

	outside := lists.Where(found, func(title *facts.Title) bool {
		if name.HasID() && !name.IsTitle(title) {
			return false
		}
		return !slices.ContainsFunc(known, func(other *facts.Title) bool { return other.Key() == title.Key() })
	})
	return outside, err
}

func ambiguous(name titles.Name, matches []*facts.Title) resolution {
	refusal := fault.New(fault.InvalidInput, "%s could be any of the candidates.", name).
		Fix("Ask which is meant, and name it by its tmdbId or tvdbId.")
	return resolution{candidates: titles.CandidatesOf(matches), refusal: refusal}
}

func (s scope) notFound(name titles.Name, why purpose) resolution {
	among := ""
	if kind := name.Kind(); kind != "" {
		among = " with type " + string(kind)
	}
	if why == forDeleting {
		among += " in the library"
	}
	if name.Year != 0 && !name.HasID() {
		among += fmt.Sprint(" from ", name.Year)
	}

	advice := cmp.Or(s.namingAdvice(name, why), "Check the spelling, or try fewer words with media_find.")
	if near := s.near(name); len(near) > 0 {
		advice += fmt.Sprintf(" The library has %q.", near[0].Label())
	}
	return resolution{refusal: fault.New(fault.InvalidInput, "Nothing is known as %s%s.", name, among).Fix("%s", advice)}
}

// near returns the libraries' titles whose names a name may be a misspelling of.
func (s scope) near(name titles.Name) []*facts.Title {
	if name.HasID() {
		return nil
	}

	near, _ := s.reader.TitlesNear(s.reader.WorkingManagers(s.managing(name.Kind())), name.Title) // A failure is listed as unchecked.
	return near
}

// namingAdvice says why a name may have found nothing though the title exists, or is blank.
func (s scope) namingAdvice(name titles.Name, why purpose) string {
	switch {
	case name.EndsWithSeason() && why == forDeleting:
		return "Only whole titles are deleted here, never one season or episode."
	case name.EndsWithSeason():
		return "Give only the name as title. media_diagnose takes season and episode, and media_add takes seasons."
	case name.Query().TMDB != 0 && chosen(name.Type) == "":
		return "tmdbId alone means a film. For a series, give type series."
	case !name.Given() || name.Kind() != "":
		return ""
	case len(s.managing(media.KindMovie)) == 0:
		return "Check the spelling. Only series were looked at: films need Radarr."
	case len(s.managing(media.KindSeries)) == 0:
		return "Check the spelling. Only films were looked at: series need Sonarr."
	}
	return ""
}
