package mediatools

import (
	"math"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/reclaim"
	"bosun/internal/lists"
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
	GoalReached  *bool    `json:"goalReached,omitzero"`
	FreedGB      *gbRange `json:"freedGB,omitzero"`
	RecycleBinGB float64  `json:"recycleBinGB,omitzero"`
	// Disk is the one that freeGB frees space on.
	Disk       *diskRow      `json:"disk,omitzero"`
	OtherDisks []diskRow     `json:"otherDisks,omitzero"`
	Items      []reclaimItem `json:"items"`
	// MoreItems counts those that did not fit. The question lists every one.
	MoreItems int               `json:"moreItems,omitzero"`
	Kept      []keptTitle       `json:"kept"`
	KeptBy    []keptGroup       `json:"keptByReason,omitzero"`
	Unchecked []catalog.Problem `json:"unchecked,omitzero"`

	goal     int64
	attempts []attempt
	// onFullest is set when no library is on a fuller disk than Disk.
	onFullest bool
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
	return titleRow{Title: redact.Cap(v.Label(), 100), Instance: v.Instance, SizeGB: roundGB(v.Size()), space: v.Space}
}

// Grade implements catalog.Graded.
func (a reclaimed) Grade() gate.Status { return catalog.PartialIf(len(a.Unchecked) > 0) }

// space is what all the items free.
func (a reclaimed) space() (space reclaim.Space) {
	for _, item := range a.Items {
		space = space.Plus(item.space)
	}
	return space
}

// describe fills in what is kept, and why a goal is out of reach.
func (r *reclaiming) describe(plan reclaim.Plan) {
	r.answer.goal = r.in.goal()
	r.answer.Kept = lists.Map(plan.Kept[:min(len(plan.Kept), mostKept)], keptTitleOf)
	r.answer.KeptBy = keptGroupsOf(plan.Kept)
	if r.answer.goal > 0 {
		r.explainShortfall(plan)
	}
	r.explainWatchGaps(plan)
}

// explainWatchGaps says, once for each, how to close the gaps that leave titles' watching unknown.
func (r *reclaiming) explainWatchGaps(plan reclaim.Plan) {
	var gaps []media.WatchGap
	for _, verdict := range slices.Concat(plan.Delete, plan.Kept) {
		gaps = lists.AppendNew(gaps, verdict.WatchGaps...)
	}

	change := r.planner.Change
	change.Warnings = lists.AppendNew(change.Warnings, lists.Map(gaps, media.WatchGap.Advice)...)
}

func keptTitleOf(verdict *reclaim.Verdict) keptTitle {
	return keptTitle{
		titleRow: titleRowOf(verdict),
		Cause:    verdict.Concerns[0].Cause,
		Reasons:  lists.Map(verdict.Concerns, func(concern reclaim.Concern) string { return concern.Text }),
	}
}

func keptGroupsOf(kept []*reclaim.Verdict) (groups []keptGroup) {
	bytes := map[reclaim.Cause]int64{}
	for _, verdict := range kept {
		cause := verdict.Concerns[0].Cause
		at := slices.IndexFunc(groups, func(group keptGroup) bool { return group.Cause == cause })
		if at < 0 {
			at = len(groups)
			groups = append(groups, keptGroup{Cause: cause})
		}

		bytes[cause] += verdict.Size()
		groups[at].Titles++
		groups[at].SizeGB = roundGB(bytes[cause])
	}

	slices.SortStableFunc(groups, func(a, b keptGroup) int { return b.Titles - a.Titles })
	return groups
}

func (r *reclaiming) explainShortfall(plan reclaim.Plan) {
	change := r.planner.Change
	total := r.answer.space()
	switch {
	case total.Least >= r.answer.goal:
	case total.Eventual >= r.answer.goal:
		change.Warn("The goal is reached only once the recycle bin has been emptied, unless the bin is on another disk.")
	case r.retries:
		change.Warn("A repeat tries only the titles of the earlier call. To choose others, plan again.")
	case r.answer.Disk == nil && r.answer.OtherDisks != nil:
		// onOneDisk has said why.
	case plan.Bounded:
		change.Warn("A plan holds at most %d titles and looks closely at %d, so this one stops short. %s more may qualify: plan again after applying it, or narrow it with type, instance or rootFolder.",
			reclaim.MaxTitles, reclaim.MaxInspected, media.Count(plan.Spare, "title"))
	case r.inventory.Unread() != reclaim.Unread{} || len(r.Facts.Servers()) == 0:
		change.Warn("Nothing is selected, because what is unknown never counts as unwatched or unwanted. See unchecked.")
	case r.answer.OtherDisks != nil:
		change.Warn("Every other title on this disk is kept, so the goal is out of reach under these rules. To free space on another disk, give one of its folders as rootFolder.")
	default:
		change.Warn("Every other title is kept, so the goal is out of reach under these rules.")
	}

	linked := slices.ContainsFunc(r.answer.KeptBy, func(group keptGroup) bool { return group.Cause == reclaim.LinkedToTorrent })
	if linked && !r.in.RemoveTorrents {
		change.Warn("With removeTorrents, linked titles whose torrents owe nothing can go too.")
	}
}

func presentReclaim(o *gate.Outcome, failure *fault.Error) catalog.Result {
	if failure != nil {
		return catalog.Failure(failure)
	}

	// A repeated receipt brings the detail back, so the original must stay whole.
	a := *o.Change.Detail.(*reclaimed)
	a.Items = slices.Clone(a.Items)
	a.Report = catalog.ReportOf(o)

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
	inDoubt := func(step *gate.Step) bool {
		state := o.StateOf(step)
		return state != "" && state != gate.Succeeded
	}

	var space reclaim.Space
	for i := range a.Items {
		item := &a.Items[i]
		if inDoubt(item.step) {
			item.State = o.StateOf(item.step)
			continue
		}

		own := item.space
		if slices.ContainsFunc(item.torrentSteps, inDoubt) {
			own.Least = 0 // A torrent that stayed may hold all of its data.
		}
		space = space.Plus(own)
	}

	if o.Receipt != nil && o.Status() != gate.StatusSuccess && a.Items != nil {
		a.Total = "Not every step was done. " + spaceWords(space)
	}
	a.FreedGB = &gbRange{Min: roundGB(space.Least), Max: roundGB(space.Most)}
	a.RecycleBinGB = roundGB(space.Binned)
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
			shortened = true
			a.Warnings = append(a.Warnings, "The last items are shortened to fit. The approval question has each in full.")
		}
		a.Items[i].Reasons = nil
		a.Items[i].Warnings = nil
	}
	for len(a.Items) > 0 && tooLong(a) {
		a.Items = a.Items[:len(a.Items)-1]
		a.MoreItems++
	}
}
