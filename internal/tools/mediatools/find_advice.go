package mediatools

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/tools/titles"
)

// advise helps a caller whose name for a title is in no library.
func (f *finder) advise(result *findResult, outside []*facts.Title) {
	result.Notes = slices.Clip(result.Notes)
	if advice := f.scope.namingAdvice(f.in.Name, forReading); advice != "" && len(outside) == 0 {
		result.Notes = append(result.Notes, advice)
	}
	if f.in.hasFilters() {
		result.Notes = append(result.Notes, "No library is known to have that title. Leave the filters out to look outside them.")
	}
	if f.in.HasID() || f.in.EndsWithSeason() {
		return
	}

	near := lists.Where(f.scope.near(f.in.Name), func(title *facts.Title) bool {
		isShown := slices.ContainsFunc(outside, func(other *facts.Title) bool { return other.Key() == title.Key() })
		return !isShown && f.viewerMaySee(title)
	})
	if len(near) > 0 {
		result.Near = titles.CandidatesOf(near)
		result.Notes = append(result.Notes, "The title may be misspelt: near has the library's titles with names like it.")
	}

	if slices.ContainsFunc(outside, f.in.IsTitle) {
		return
	}
	if people := titles.PeopleCalled(f.reader, f.in.Title); len(people) > 0 {
		result.Notes = append(result.Notes, f.personAdvice(people))
	}
}

func (f *finder) personAdvice(people []string) string {
	advice := fmt.Sprintf("%q is a person's name (%s). For their titles in the library, give it as person and leave title out.",
		f.in.Title, strings.Join(people, ", "))

	if catalog.Offers(f.call.Offer(), "media_discover") {
		advice += " media_discover with source person also looks outside it."
	}
	return advice
}
