package mediatools

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/tools/titles"
)

const (
	maxGenresShown = 4
	// shortOverview is what is left of an overview in an answer that is too long.
	shortOverview = 240
)

// description is what a row says of what a title is like.
type description struct {
	Genres    []string `json:"genres,omitzero"`
	Runtime   int      `json:"runtimeMinutes,omitzero"`
	AgeRating string   `json:"ageRating,omitzero"`
}

// particulars is what only a few rows say.
type particulars struct {
	Overview  string   `json:"overview,omitzero"`
	Directors []string `json:"directors,omitempty"`
	Cast      []string `json:"cast,omitempty"`
	Links     []string `json:"links,omitempty"`
	Deletion  string   `json:"deletion,omitzero"`
}

// references is how the arr_* tools name a title. Each instance's copy has its own.
type references struct {
	Reference  string            `json:"reference,omitzero"`
	ByInstance map[string]string `json:"references,omitzero"`
}

func descriptionOf(entry *facts.Entry) description {
	genres := entry.Genres.List()
	return description{
		Genres:    genres[:min(len(genres), maxGenresShown)],
		Runtime:   entry.Runtime,
		AgeRating: ageLabel(entry.Ages.Ratings),
	}
}

// ageLabel is the strictest of the ratings, or else one that names no age, such as NR.
func ageLabel(ratings []media.AgeRating) string {
	if len(ratings) == 0 {
		return ""
	}
	return cmp.Or(facts.AgeRatings{Ratings: ratings}.Strictest().Label, ratings[0].Label)
}

// takesReferences reports whether the caller is offered a tool that a title's reference is for.
func takesReferences(c *catalog.Call) bool {
	return slices.ContainsFunc(c.Offer(), func(tool catalog.Offered) bool { return strings.HasPrefix(tool.Name, "arr_") })
}

func referencesOf(c *catalog.Call, title *facts.Title) references {
	reference := func(held facts.Copy) string { return titles.Reference(c, held.Arr, held.ID, held.ExternalID()) }

	switch len(title.Copies) {
	case 0:
		return references{}
	case 1:
		return references{Reference: reference(title.Copies[0])}
	}

	byInstance := map[string]string{}
	for _, held := range title.Copies {
		byInstance[held.Arr.Name] = reference(held)
	}
	return references{ByInstance: byInstance}
}

// detailed picks the titles that get their particulars: all of a few, or among more, the few that have the very name.
func (f *finder) detailed(listed []*facts.Title) []*facts.Title {
	if len(listed) > fewTitles && f.in.Given() {
		listed = lists.Where(listed, f.in.IsTitle)
	}
	if len(listed) > fewTitles {
		return nil
	}
	return listed
}

func (f *finder) addParticulars(row *findRow, title *facts.Title, entry *facts.Entry, places []facts.Place) {
	read := f.reader.ParticularsOf(title, places)

	row.particulars = particulars{
		Overview:  read.Overview,
		Directors: read.Directors,
		Cast:      read.Cast,
		Links:     read.Links,
		Deletion:  f.describeDeletions(read.Deletions),
	}
	if !f.joinsServers() {
		row.AgeRating = ageLabel(slices.Concat(entry.Ages.Ratings, read.AgeRatings))
	}
}

// describeDeletions tells of the first, and of the first of the whole title if that is another.
func (f *finder) describeDeletions(deletions []facts.DueDeletion) string {
	if len(deletions) == 0 {
		return ""
	}
	first := deletions[0]
	text := f.describeDeletion(first)
	if first.Part == "" {
		return text
	}

	var parts []string
	for _, deletion := range deletions {
		if deletion.Part == "" {
			return text + "; the whole series " + f.describeDeletion(deletion)
		}
		parts = lists.AppendNew(parts, deletion.Part)
	}
	if len(parts) > 1 {
		text += fmt.Sprintf("; %d more seasons or episodes are due", len(parts)-1)
	}
	return text
}

func (f *finder) describeDeletion(deletion facts.DueDeletion) string {
	when := "due " + f.day(deletion.Due)
	switch {
	case deletion.Due == 0:
		when = "due at an unknown time"
	case deletion.Due <= media.At(f.reader.Now()):
		when = "due at the next run"
	}
	return strings.TrimSpace(fmt.Sprintf("%s %s, by %s (%s)", deletion.Part, when, deletion.Instance, deletion.Collection))
}

// shorten brings an answer under its limit by giving up what describes titles, and never where they stand.
func (r *findResult) shorten() {
	steps := []func(*findRow){
		func(row *findRow) { row.Overview = redact.Cap(row.Overview, shortOverview) },
		func(row *findRow) { row.Genres = row.Genres[:min(len(row.Genres), 1)] },
		func(row *findRow) { row.description = description{} },
		func(row *findRow) { row.references = references{} },
	}

	for i, step := range steps {
		if !tooLong(r) {
			return
		}
		if i == 0 {
			r.Notes = append(slices.Clip(r.Notes), "Some fields were cut to fit. Ask for one title, or give pageSize, to get them whole.")
		}

		for _, rows := range [][]findRow{r.Titles, r.Outside} {
			for at := range rows {
				step(&rows[at])
			}
		}
	}
}
