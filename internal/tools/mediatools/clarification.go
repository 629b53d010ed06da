package mediatools

import (
	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	maxCandidates = 8
	// maxCandidatesEach is for each name of a call that names several.
	maxCandidatesEach = 3
)

// clarification is the part of a change's result that asks the caller to choose.
type clarification struct {
	Candidates []askedCandidate `json:"candidates,omitzero"`
	Choices    []choice         `json:"choices,omitzero"`
}

// askedCandidate says, when several titles were named, which of them a candidate is for.
type askedCandidate struct {
	For string `json:"for,omitzero"`
	candidate
}

// choice lists the values that an argument can have.
type choice struct {
	Instance string   `json:"instance"`
	Argument string   `json:"argument"`
	Options  []string `json:"options"`
}

// refuse adds the step for a name that meant no one title. several is set if the call names others too.
func (c *clarification) refuse(change *gate.Change, name titleArgs, found resolution, several bool) {
	change.Add(&gate.Step{Key: "unresolved " + name.String(), Refusal: found.refusal})

	candidates := found.candidates
	asked := ""
	if several {
		candidates = candidates[:min(len(candidates), maxCandidatesEach)]
		asked = name.term()
	}
	for _, one := range candidates {
		c.Candidates = append(c.Candidates, askedCandidate{For: asked, candidate: one})
	}
}

// candidate is a title that a name might mean, with the id to name it by.
type candidate struct {
	Title string     `json:"title"`
	Year  int        `json:"year,omitzero"`
	Type  media.Kind `json:"type"`
	TMDB  int        `json:"tmdbId,omitzero"`
	TVDB  int        `json:"tvdbId,omitzero"`
	// ManagedBy is the instances whose library has it.
	ManagedBy []string `json:"managedBy,omitzero"`
}

func candidateOf(title *facts.Title) candidate {
	c := candidate{Title: title.Name, Year: title.Year, Type: title.Kind, TVDB: title.TVDB}
	if title.Kind == media.KindMovie {
		c.TMDB = title.TMDB
	}
	for _, held := range title.Copies {
		c.ManagedBy = append(c.ManagedBy, held.Arr.Name)
	}
	return c
}

func candidatesOf(titles []*facts.Title) []candidate {
	return lists.Map(titles[:min(len(titles), maxCandidates)], candidateOf)
}
