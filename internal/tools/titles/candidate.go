package titles

import (
	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// MaxCandidates is the most that one answer offers.
const MaxCandidates = 8

// Candidate is a title that a name might mean, with the id to name it by.
type Candidate struct {
	Title string     `json:"title"`
	Year  int        `json:"year,omitzero"`
	Type  media.Kind `json:"type"`
	TMDB  int        `json:"tmdbId,omitzero"`
	TVDB  int        `json:"tvdbId,omitzero"`
	// ManagedBy is the instances whose library has it.
	ManagedBy []string `json:"managedBy,omitzero"`
}

// CandidateOf returns the row of a title of Sonarr or Radarr.
func CandidateOf(title *facts.Title) Candidate {
	c := Candidate{Title: title.Name, Year: title.Year, Type: title.Kind, TVDB: title.TVDB}
	if title.Kind == media.KindMovie {
		c.TMDB = title.TMDB
	}
	for _, held := range title.Copies {
		c.ManagedBy = append(c.ManagedBy, held.Arr.Name)
	}
	return c
}

// CandidatesOf returns the rows of the first few.
func CandidatesOf(titles []*facts.Title) []Candidate {
	return lists.Map(titles[:min(len(titles), MaxCandidates)], CandidateOf)
}

// CandidateOfEntry returns the row of a title of any app. It does not say which instances manage it.
func CandidateOfEntry(entry *facts.Entry) Candidate {
	c := Candidate{Title: entry.Name, Year: entry.Year, Type: entry.Kind}
	if entry.Kind == media.KindSeries {
		c.TVDB = entry.TVDB
	}
	if c.TVDB == 0 {
		c.TMDB = entry.TMDB
	}
	return c
}

// CandidatesOfEntries returns the rows of the first few.
func CandidatesOfEntries(entries []*facts.Entry) []Candidate {
	return lists.Map(entries[:min(len(entries), MaxCandidates)], CandidateOfEntry)
}
