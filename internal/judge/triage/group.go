package triage

import (
	"cmp"
	"slices"
	"strings"
)

// Group is the downloads that are stuck for one reason and get the same action. It has at least one.
type Group []*Decision

var actionOrder = []Action{Purge, Replace, Dismiss, Import, Hold, Manual, Wait}

// Groups puts malware first, then the other changes, then what needs a person, each in pipeline order.
// The order does not depend on the queues', which shifts by the minute.
func Groups(decisions []Decision) []Group {
	sorted := make([]*Decision, len(decisions))
	for i := range decisions {
		sorted[i] = &decisions[i]
	}
	slices.SortFunc(sorted, func(a, b *Decision) int { return cmp.Or(compareGroups(a, b), compareDownloads(a, b)) })

	var groups []Group
	for i, d := range sorted {
		if i == 0 || compareGroups(sorted[i-1], d) != 0 {
			groups = append(groups, nil)
		}
		last := len(groups) - 1
		groups[last] = append(groups[last], d)
	}
	return groups
}

func compareGroups(a, b *Decision) int {
	return cmp.Or(
		cmp.Compare(slices.Index(actionOrder, a.Action), slices.Index(actionOrder, b.Action)),
		cmp.Compare(a.Cause.Order(), b.Cause.Order()),
		strings.Compare(a.Summary, b.Summary),
		strings.Compare(a.Note, b.Note),
	)
}

func compareDownloads(a, b *Decision) int {
	return cmp.Or(
		strings.Compare(a.Manager.Name, b.Manager.Name),
		strings.Compare(a.TitleName, b.TitleName),
		strings.Compare(a.Key, b.Key),
	)
}
