package triage

import (
	"cmp"
	"slices"
	"strings"
)

// Group is the downloads that are stuck for one reason and meet one fate. It has at least one.
type Group []*Decision

// Groups puts malware first, then the other changes, then what needs a person, each in pipeline order.
// The order does not depend on the queues', which shifts by the minute.
func Groups(decisions []Decision) (groups []Group) {
	order := []Action{Purge, Replace, Dismiss, Import, Hold, Manual, Wait}
	byGroup := func(a, b *Decision) int {
		return cmp.Or(slices.Index(order, a.Action)-slices.Index(order, b.Action), a.Cause.Order()-b.Cause.Order(),
			strings.Compare(a.Summary, b.Summary), strings.Compare(a.Note, b.Note))
	}
	sorted := make([]*Decision, len(decisions))
	for i := range decisions {
		sorted[i] = &decisions[i]
	}
	slices.SortFunc(sorted, func(a, b *Decision) int {
		return cmp.Or(byGroup(a, b), strings.Compare(a.Manager.Name, b.Manager.Name), strings.Compare(a.TitleName, b.TitleName), strings.Compare(a.Key, b.Key))
	})
	for i, d := range sorted {
		if i == 0 || byGroup(sorted[i-1], d) != 0 {
			groups = append(groups, nil)
		}
		groups[len(groups)-1] = append(groups[len(groups)-1], d)
	}
	return groups
}
