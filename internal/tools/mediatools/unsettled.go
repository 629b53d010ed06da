package mediatools

import (
	"bosun/internal/gate"
	"bosun/internal/media"
)

// unsettled is the part of a change's result that asks the caller to choose.
type unsettled struct {
	Candidates []askedCandidate `json:"candidates,omitzero"`
	Choices    []choice         `json:"choices,omitzero"`
}

// askedCandidate says, when several titles were named, which of them a candidate is for.
type askedCandidate struct {
	For string `json:"for,omitzero"`
	candidate
}

type choice struct {
	Instance string   `json:"instance"`
	Argument string   `json:"argument"`
	Options  []string `json:"options"`
}

// refuse adds the step for a name that meant no one title.
func (u *unsettled) refuse(change *gate.Change, n naming, r resolution, several bool) {
	change.Add(gate.Step{Key: "unresolved " + n.String(), Refusal: r.refusal})
	candidates, asked := r.candidates, ""
	if several {
		candidates, asked = candidates[:min(len(candidates), 3)], n.term()
	}
	for _, c := range candidates {
		u.Candidates = append(u.Candidates, askedCandidate{asked, c})
	}
}

const maxCandidates = 8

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

func (w *work) candidate() candidate {
	c := candidate{Title: w.Name, Year: w.Year, Type: w.Kind, TVDB: w.TVDB}
	if w.Kind == media.KindMovie {
		c.TMDB = w.TMDB
	}
	for _, held := range w.copies {
		c.ManagedBy = append(c.ManagedBy, held.arr.Name)
	}
	return c
}

func candidatesOf(works []*work) (candidates []candidate) {
	for _, w := range works[:min(len(works), maxCandidates)] {
		candidates = append(candidates, w.candidate())
	}
	return candidates
}
