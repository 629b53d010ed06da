package mediatools

import (
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/tools/titles"
)

type added struct {
	catalog.Report
	// Omitted counts by state the effects that there was no room for.
	Omitted map[string]int `json:"omitted,omitempty"`
	clarification
}

func presentAdd(o *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}
	a := added{Report: catalog.ReportOf(o), Omitted: map[string]int{}, clarification: *o.Change.Detail.(*clarification)}
	// What went wrong is the last to give way, since the caller must act on it.
	a.omit(func(e catalog.EffectLine) bool { return e.Error == nil })
	for len(a.Candidates) > titles.MaxCandidates && tooLong(a) {
		a.Candidates = a.Candidates[:len(a.Candidates)-1]
	}
	a.omit(func(catalog.EffectLine) bool { return true })
	return catalog.Answer(a)
}

func (a *added) omit(spare func(catalog.EffectLine) bool) {
	for at := len(a.Effects) - 1; at > 0 && tooLong(a); at-- {
		if effect := a.Effects[at]; spare(effect) {
			a.Omitted[effect.State]++
			a.Effects = slices.Delete(a.Effects, at, at+1)
		}
	}
}
