package gate

import (
	"slices"

	"bosun/internal/lists"
)

// finished reports whether a repeat of the call has nothing left to try.
func (o *Outcome) finished() bool {
	if o.Change.SentOnce && o.acted() {
		return true
	}
	if slices.ContainsFunc(o.Results, func(result Result) bool { return result.lasting }) {
		return true
	}

	// What was already as asked, and so has no receipt of its own, may not be so any more.
	return !slices.ContainsFunc(o.Results, func(result Result) bool { return !result.acted() })
}

// acted reports whether the call changed something, or may have.
func (o *Outcome) acted() bool { return slices.ContainsFunc(o.Results, Result.acted) }

// Acted reports whether a step changed something, or may have.
func (o *Outcome) Acted(step *Step) bool {
	return slices.ContainsFunc(o.Results, func(result Result) bool { return result.Step.id() == step.id() && result.acted() })
}

// resume joins an earlier try at the same call to this one: what it sent is not sent again,
// and what was to follow from that is still done.
func (o *Outcome) resume(earlier *Outcome) {
	o.dropRepeatedStarts(earlier)

	for _, before := range earlier.Results {
		now := o.counterpart(before)
		switch {
		case before.acted() && now == nil:
			carried := untried(before.Step)
			carried.adopt(before)
			o.carry(carried)
		case before.acted() && now.State != Succeeded:
			now.adopt(before)
		case now == nil && earlier.isDue(before.Step):
			// It cannot be worked out again, because what it follows from is gone. Its guard still applies.
			o.carry(untried(before.Step))
		}
	}
}

// dropRepeatedStarts settles new steps that would only start again what an earlier step
// started in passing, as adding a title does a search.
func (o *Outcome) dropRepeatedStarts(earlier *Outcome) {
	done := lists.Where(earlier.Results, Result.acted)
	for i := range o.Results {
		result := &o.Results[i]
		isNew := earlier.StateOf(result.Step) == ""
		if result.State != "" || !result.Step.Additive || !isNew {
			continue
		}

		if before, ok := lists.Find(done, func(before Result) bool { return shareSubject(before.Step, result.Step) }); ok {
			result.adopt(before)
		}
	}
}

func shareSubject(a, b *Step) bool {
	return slices.ContainsFunc(a.subjects(), func(subject string) bool { return slices.Contains(b.subjects(), subject) })
}

// counterpart finds an earlier step in this try. One that was done may by now be refused under another key.
func (o *Outcome) counterpart(before Result) *Result {
	at := slices.IndexFunc(o.Results, func(now Result) bool { return now.Step.id() == before.Step.id() })
	if at < 0 {
		at = slices.IndexFunc(o.Results, func(now Result) bool {
			return before.acted() && !now.sent && !now.Step.Sends() && now.Step.subjects()[0] == before.Step.subjects()[0]
		})
	}
	if at < 0 {
		return nil
	}
	return &o.Results[at]
}

// isDue reports whether a step follows from others that have all succeeded.
func (o *Outcome) isDue(step *Step) bool {
	return step.Sends() && len(step.Requires) > 0 && o.unmet(step) == nil
}

// unmet returns a step that another requires and that has not succeeded, or nil.
func (o *Outcome) unmet(step *Step) *Step {
	required, _ := lists.Find(step.Requires, func(required *Step) bool { return o.StateOf(required) != Succeeded })
	return required
}

func (o *Outcome) carry(result Result) {
	o.Change.Add(result.Step)
	o.Results = append(o.Results, result)
}
