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

const filesUnread = "its files were not read"

// Plan is what to delete and what to keep.
type Plan struct {
	// Delete has the least missed first.
	Delete []*Verdict
	// Kept has the largest first.
	Kept []*Verdict
	// Spare counts the titles with no known concern that were not taken.
	Spare int
	// Bounded is set when MaxTitles or MaxInspected stopped the plan short of its goal.
	Bounded bool
}

// Total is the space that the titles give back together.
func Total(verdicts []*Verdict) Space {
	var total Space
	for _, v := range verdicts {
		total = total.Plus(v.Space)
	}
	return total
}

// Named plans the deletion of titles that the user named, which only a firm cause prevents.
func Named(titles []*Title, rules Rules) Plan {
	var plan Plan
	for _, t := range titles {
		v := Judge(t, rules)
		if t.Detail == nil && !v.Firm() {
			v.Concerns = slices.Insert(v.Concerns, 0, Concern{Cause: RecordUnknown, Text: filesUnread})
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
	rules Rules
	goal  int64
	// candidates have no known concern, and kept have one.
	candidates []*Verdict
	kept       []*Verdict
	// asked is the titles that Wanted last returned.
	asked []*Verdict
	// inspected counts all the titles that Wanted has returned.
	inspected int
}

// Select starts a selection that is to free goal bytes.
func Select(titles []*Title, rules Rules, goal int64) *Selection {
	s := &Selection{rules: rules, goal: goal}
	for _, t := range titles {
		if t.SizeOnDisk > 0 {
			s.candidates = append(s.candidates, Judge(t, rules))
		}
	}
	return s
}

// byRank does not depend on the time, so a plan stays the same while its facts do.
func byRank(a, b *Verdict) int { return cmp.Or(cmp.Compare(a.tier, b.tier), bySize(a, b)) }

func bySize(a, b *Verdict) int {
	return cmp.Or(cmp.Compare(b.SizeOnDisk, a.SizeOnDisk), strings.Compare(a.Instance, b.Instance), cmp.Compare(a.ID, b.ID))
}

// rejudge takes in the details that were asked for, and sets aside the candidates that now have a concern.
func (s *Selection) rejudge() {
	for _, v := range s.asked {
		*v = *Judge(v.Title, s.rules)
		v.keepIf(v.Detail == nil, RecordUnknown, filesUnread)
	}
	s.asked = nil

	remaining := s.candidates[:0]
	for _, v := range s.candidates {
		// Inspecting another title may have shown that this one's disk is gone.
		if v.Offline && len(v.Concerns) == 0 {
			*v = *Judge(v.Title, s.rules)
		}

		switch {
		case len(v.Concerns) > 0:
			s.kept = append(s.kept, v)
		case v.Space.Eventual != 0:
			remaining = append(remaining, v)
		}
	}

	slices.SortFunc(remaining, byRank)
	s.candidates = remaining
}

// Wanted returns the titles whose Detail is needed next.
func (s *Selection) Wanted() []*Title {
	s.rejudge()

	var titles []*Title
	for _, v := range pick(s.candidates, s.goal) {
		if v.Detail != nil || s.inspected >= MaxInspected {
			continue
		}
		s.asked = append(s.asked, v)
		s.inspected++
		titles = append(titles, v.Title)
	}
	return titles
}

// Plan ends the selection. It deletes no title that lacks its Detail.
func (s *Selection) Plan() Plan {
	s.rejudge()

	lacksDetail := func(v *Verdict) bool { return v.Detail == nil }
	chosen := pick(s.candidates, s.goal)
	if slices.ContainsFunc(chosen, lacksDetail) {
		inspected := slices.DeleteFunc(slices.Clone(s.candidates), lacksDetail)
		chosen = pick(inspected, s.goal)
	}

	slices.SortFunc(s.kept, bySize)
	spare := len(s.candidates) - len(chosen)
	return Plan{Delete: chosen, Kept: s.kept, Spare: spare, Bounded: spare > 0 && Total(chosen).Eventual < s.goal}
}

// pick chooses from ranked titles enough to free goal bytes, and not much more.
func pick(ranked []*Verdict, goal int64) []*Verdict {
	var chosen []*Verdict
	needed := goal

	// Go down the ranks, passing over any title that would overshoot the goal by more than a tenth.
	var smallestPassedOver *Verdict
	for _, v := range ranked {
		if needed <= 0 || len(chosen) == MaxTitles {
			break
		}

		gain := v.Space.Eventual
		switch {
		case gain <= needed+goal/10:
			chosen = append(chosen, v)
			needed -= gain
		case smallestPassedOver == nil || gain < smallestPassedOver.Space.Eventual:
			smallestPassedOver = v
		}
	}

	// If the rest fall short, overshoot by as little as possible.
	if needed > 0 && smallestPassedOver != nil {
		chosen = slices.Insert(chosen, 0, smallestPassedOver)
		needed -= smallestPassedOver.Space.Eventual
	}

	// Spare whatever the goal does not need, the most missed first.
	for i, v := range slices.Backward(slices.Clone(chosen)) {
		gain := v.Space.Eventual
		if needed+gain <= 0 {
			chosen = slices.Delete(chosen, i, i+1)
			needed += gain
		}
	}

	slices.SortFunc(chosen, byRank)
	return chosen
}
