package mediatools

import (
	"bosun/internal/gate"
	"bosun/internal/tools/titles"
)

// maxCandidatesEach is for each name of a call that names several.
const maxCandidatesEach = 3

// clarification is the part of a change's result that asks the caller to choose.
type clarification struct {
	Candidates []askedCandidate `json:"candidates,omitzero"`
	Choices    []choice         `json:"choices,omitzero"`
}

// askedCandidate says, when several titles were named, which of them a candidate is for.
type askedCandidate struct {
	For string `json:"for,omitzero"`
	titles.Candidate
}

// choice lists the values that an argument can have.
type choice struct {
	Instance string   `json:"instance"`
	Argument string   `json:"argument"`
	Options  []string `json:"options"`
}

// refuse adds the step for a name that meant no one title. several is set if the call names others too.
func (c *clarification) refuse(change *gate.Change, name titles.Name, found resolution, several bool) {
	change.Add(&gate.Step{Key: "unresolved " + name.String(), Refusal: found.refusal})

	candidates := found.candidates
	asked := ""
	if several {
		candidates = candidates[:min(len(candidates), maxCandidatesEach)]
		asked = name.Term()
	}
	for _, one := range candidates {
		c.Candidates = append(c.Candidates, askedCandidate{For: asked, Candidate: one})
	}
}
