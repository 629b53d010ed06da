package mediatools

import "bosun/internal/gate"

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
