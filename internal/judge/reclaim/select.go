package reclaim

import (
	"cmp"
	"slices"
	"strings"
)

const (
	// MaxTitles bounds a plan to what a person will read before saying yes.
	MaxTitles = 40
	// MaxInspected bounds the titles whose Detail one selection asks for.
	MaxInspected = 160
)

// Plan is what to delete and what to keep.
type Plan struct {
	// Delete is ranked, the least missed first. Kept is the largest first.
	Delete, Kept []*Verdict
	// Spare counts the titles with no known concern that were not taken.
	Spare int
	// Bounded is set when MaxTitles or MaxInspected stopped the plan short of its goal.
	Bounded bool
}

// Total is the space that the titles give back together.
func Total(verdicts []*Verdict) (total Space) {
	for _, v := range verdicts {
		total = total.Plus(v.Space)
	}
	return total
}

// Named plans the deletion of titles that the user named, which only a firm cause prevents.
func Named(titles []*Title, rules Rules) (plan Plan) {
	for _, t := range titles {
		v := Judge(t, rules)
		if t.Detail == nil && !v.Firm() {
			v.Concerns = slices.Insert(v.Concerns, 0, Concern{RecordUnknown, "its files were not read"})
		}
		if v.Firm() {
			plan.Kept = append(plan.Kept, v)
		} else {
			plan.Delete = append(plan.Delete, v)
		}
	}
	return plan
}

// Selection picks titles with no concern at all until a goal is met. Its user gives a
// Detail to each title that Wanted returns, until that is none, and then takes the Plan.
type Selection struct {
	rules      Rules
	goal       int64
	open, kept []*Verdict
	// asked is the titles that Wanted last returned, and inspected counts all that it has.
	asked     []*Verdict
	inspected int
}

// Select starts a selection that is to free goal bytes.
func Select(titles []*Title, rules Rules, goal int64) *Selection {
	s := &Selection{rules: rules, goal: goal}
	for _, t := range titles {
		if t.SizeOnDisk > 0 {
			s.open = append(s.open, Judge(t, rules))
		}
	}
	return s
}

// byRank does not depend on the time, so a plan stays the same while its facts do.
func byRank(a, b *Verdict) int { return cmp.Or(cmp.Compare(a.tier, b.tier), bySize(a, b)) }

func bySize(a, b *Verdict) int {
	return cmp.Or(cmp.Compare(b.SizeOnDisk, a.SizeOnDisk), strings.Compare(a.Instance, b.Instance), a.ID-b.ID)
}

// sift takes in the details that were asked for.
func (s *Selection) sift() {
	for _, v := range s.asked {
		*v = *Judge(v.Title, s.rules)
		v.keep(v.Detail == nil, RecordUnknown, "its files were not read")
	}
	s.asked = nil
	s.open = slices.DeleteFunc(s.open, func(v *Verdict) bool {
		if v.Offline && len(v.Concerns) == 0 { // Another title's detail has shown it.
			*v = *Judge(v.Title, s.rules)
		}
		if len(v.Concerns) > 0 {
			s.kept = append(s.kept, v)
		}
		return len(v.Concerns) > 0 || v.Space.Eventual == 0
	})
	slices.SortFunc(s.open, byRank)
}

// Wanted returns the titles whose Detail is needed next.
func (s *Selection) Wanted() (titles []*Title) {
	s.sift()
	for _, v := range pick(s.open, s.goal) {
		if v.Detail == nil && s.inspected < MaxInspected {
			s.asked, titles = append(s.asked, v), append(titles, v.Title)
			s.inspected++
		}
	}
	return titles
}

// Plan ends the selection. It deletes no title that lacks its Detail.
func (s *Selection) Plan() Plan {
	s.sift()
	chosen := pick(s.open, s.goal)
	if unread := func(v *Verdict) bool { return v.Detail == nil }; slices.ContainsFunc(chosen, unread) {
		chosen = pick(slices.DeleteFunc(slices.Clone(s.open), unread), s.goal)
	}
	slices.SortFunc(s.kept, bySize)
	spare := len(s.open) - len(chosen)
	return Plan{Delete: chosen, Kept: s.kept, Spare: spare, Bounded: spare > 0 && Total(chosen).Eventual < s.goal}
}

// pick goes down the ranks, passing over any title that would overshoot the goal by more than a tenth.
// If the rest fall short it takes the smallest of those. Then it spares whatever the goal does not need.
func pick(ranked []*Verdict, goal int64) (chosen []*Verdict) {
	var smallestOver *Verdict
	short := goal
	for _, v := range ranked {
		if short <= 0 || len(chosen) == MaxTitles {
			break
		}
		if gain := v.Space.Eventual; gain <= short+goal/10 {
			chosen, short = append(chosen, v), short-gain
		} else if smallestOver == nil || gain < smallestOver.Space.Eventual {
			smallestOver = v
		}
	}
	if short > 0 && smallestOver != nil {
		chosen, short = slices.Insert(chosen, 0, smallestOver), short-smallestOver.Space.Eventual
	}
	for i, v := range slices.Backward(slices.Clone(chosen)) {
		if gain := v.Space.Eventual; short+gain <= 0 {
			chosen, short = slices.Delete(chosen, i, i+1), short+gain
		}
	}
	slices.SortFunc(chosen, byRank)
	return chosen
}
