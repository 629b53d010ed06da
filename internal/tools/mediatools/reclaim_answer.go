package mediatools

import (
	"fmt"
	"math"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	mostKept = 25
	// Past this many steps, effects has only those that went wrong: items tells the rest.
	mostEffects = 5
)

type reclaimed struct {
	catalog.Report
	clarification
	// GoalReached is true only if the least that is freed at once meets freeGB.
	GoalReached  *bool         `json:"goalReached,omitzero"`
	FreedGB      *gbRange      `json:"freedGB,omitzero"`
	RecycleBinGB float64       `json:"recycleBinGB,omitzero"`
	Items        []reclaimItem `json:"items"`
	// MoreItems counts those that did not fit. The question lists every one.
	MoreItems int               `json:"moreItems,omitzero"`
	Kept      []keptTitle       `json:"kept"`
	KeptBy    []keptGroup       `json:"keptByReason,omitzero"`
	Unchecked []catalog.Problem `json:"unchecked,omitzero"`

	total string
	goal  int64
}

type gbRange struct {
	Min float64 `json:"min"`
	Max float64 `json:"max"`
}

type titleRow struct {
	Title    string  `json:"title"`
	Instance string  `json:"instance"`
	SizeGB   float64 `json:"sizeGB"`
	space    reclaim.Space
}

type reclaimItem struct {
	titleRow
	Files    int      `json:"files"`
	Reasons  []string `json:"reasons,omitzero"`
	Warnings []string `json:"warnings,omitzero"`
	// State is set by applying, on a title that is not known to be deleted.
	State gate.State `json:"state,omitzero"`

	step         *gate.Step
	torrentSteps []*gate.Step
}

type keptTitle struct {
	titleRow
	Cause   reclaim.Cause `json:"cause"`
	Reasons []string      `json:"reasons"`
}

// keptGroup counts each kept title once, under its first cause.
type keptGroup struct {
	Cause  reclaim.Cause `json:"cause"`
	Titles int           `json:"titles"`
	SizeGB float64       `json:"sizeGB"`
}

func roundGB(bytes int64) float64 { return math.Round(float64(bytes)/gigabyte*100) / 100 }

func titleRowOf(v *reclaim.Verdict) titleRow {
	return titleRow{redact.Cap(v.Label(), 100), v.Instance, roundGB(v.Size()), v.Space}
}

// describe fills in what is kept, and why a goal is out of reach.
func (r *reclaiming) describe(stock *facts.Inventory, plan reclaim.Plan) {
	a := &r.answer
	a.goal = r.in.goal()
	bytes := map[reclaim.Cause]int64{}
	for i, v := range plan.Kept {
		cause := v.Concerns[0].Cause
		if i < mostKept {
			row := keptTitle{titleRow: titleRowOf(v), Cause: cause}
			for _, concern := range v.Concerns {
				row.Reasons = append(row.Reasons, concern.Text)
			}
			a.Kept = append(a.Kept, row)
		}
		at := slices.IndexFunc(a.KeptBy, func(g keptGroup) bool { return g.Cause == cause })
		if at < 0 {
			at, a.KeptBy = len(a.KeptBy), append(a.KeptBy, keptGroup{Cause: cause})
		}
		bytes[cause] += v.Size()
		a.KeptBy[at].Titles++
		a.KeptBy[at].SizeGB = roundGB(bytes[cause])
	}
	slices.SortStableFunc(a.KeptBy, func(x, y keptGroup) int { return y.Titles - x.Titles })
	if a.goal == 0 {
		return
	}
	warn := func(format string, args ...any) {
		r.change.Warnings = append(r.change.Warnings, fmt.Sprintf(format, args...))
	}
	switch total := reclaim.Total(plan.Delete); {
	case total.Least >= a.goal:
	case total.Eventual >= a.goal:
		warn("The goal is reached only once the recycle bin has been emptied, unless the bin is on another disk.")
	case plan.Bounded:
		warn("A plan holds at most %d titles and looks closely at %d, so this one stops short. %s more may qualify: plan again after applying it, or narrow it with type, instance or rootFolder.",
			reclaim.MaxTitles, reclaim.MaxInspected, media.Count(plan.Spare, "title"))
	case stock.Unread() != reclaim.Unread{} || len(r.Facts.Servers()) == 0:
		warn("Nothing is selected, because what is unknown never counts as unwatched or unwanted. See unchecked.")
	default:
		warn("Every other title is kept, so the goal is out of reach under these rules.")
	}
	if bytes[reclaim.LinkedToTorrent] > 0 && !r.in.RemoveTorrents {
		warn("With removeTorrents, linked titles whose torrents owe nothing can go too.")
	}
}

func presentReclaim(o *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}
	a := *o.Change.Detail.(*reclaimed) // A repeated receipt brings it back, so the original must stay whole.
	a.Report, a.Items = catalog.ReportOf(o), slices.Clone(a.Items)
	a.Total = a.total
	if a.Items != nil || a.goal > 0 {
		a.count(o)
	}
	if len(a.Effects) > mostEffects {
		a.Effects = slices.DeleteFunc(a.Effects, func(e catalog.EffectLine) bool { return e.Error == nil && e.Warnings == nil })
	}
	a.fit()
	return catalog.Answer(a)
}

// count sums up the space: for an applied change, that of the titles that are known to be gone.
func (a *reclaimed) count(o *gate.Outcome) {
	undone := map[*gate.Step]gate.State{}
	for _, result := range o.Results {
		if result.State != gate.Succeeded {
			undone[result.Step] = result.State
		}
	}
	var space reclaim.Space
	for i := range a.Items {
		item := &a.Items[i]
		if item.State = undone[item.step]; item.State != "" {
			continue
		}
		own := item.space
		if slices.ContainsFunc(item.torrentSteps, func(step *gate.Step) bool { return undone[step] != "" }) {
			own.Least = 0 // A torrent that stayed may hold all of its data.
		}
		space = space.Plus(own)
	}
	if o.Receipt != nil && a.Status != "applied" && a.Items != nil {
		a.Total = "Not every step was done. " + spaceWords(space)
	}
	a.FreedGB, a.RecycleBinGB = &gbRange{roundGB(space.Least), roundGB(space.Most)}, roundGB(space.Binned)
	if a.goal > 0 {
		a.GoalReached = new(space.Least >= a.goal)
	}
}

// fit drops the least useful detail until the answer is small enough.
func (a *reclaimed) fit() {
	const few = 3
	all := len(a.Kept)
	for len(a.Kept) > few && tooLong(a) {
		a.Kept = a.Kept[:len(a.Kept)-1]
	}
	if all < mostKept && len(a.Kept) == all {
		a.KeptBy = nil // Every title has its own row.
	}
	for len(a.Effects) > few && tooLong(a) {
		a.Effects = a.Effects[:len(a.Effects)-1]
	}
	for len(a.Candidates) > few && tooLong(a) {
		a.Candidates = a.Candidates[:len(a.Candidates)-1]
	}
	if tooLong(a) {
		a.Unchecked = slices.CompactFunc(slices.Clone(a.Unchecked), func(x, y catalog.Problem) bool { return x.Instance == y.Instance })
	}
	shortened := false
	for i := len(a.Items) - 1; i >= 0 && tooLong(a); i-- {
		if !shortened {
			shortened, a.Warnings = true, append(a.Warnings, "The last items are shortened to fit. The approval question has each in full.")
		}
		a.Items[i].Reasons, a.Items[i].Warnings = nil, nil
	}
	for len(a.Items) > 0 && tooLong(a) {
		a.Items, a.MoreItems = a.Items[:len(a.Items)-1], a.MoreItems+1
	}
}
