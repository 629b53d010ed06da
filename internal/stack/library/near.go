package library

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// The fewest letters in which a slip can be told from another word: in a whole name, and in part of one.
const (
	minWholeLetters = 4
	minPartLetters  = 6
)

// Near returns the titles whose names a text may be a misspelling of, whole or in part, the nearest first.
func (s *Snapshot) Near(text string) []*media.Title {
	m := newMatcher(text)
	plain := newSpeller(m.bare)
	var dated *speller
	if m.dated != nil {
		dated = newSpeller(m.dated.bare)
	}

	var near []*media.Title
	costs := map[*media.Title]int{}
	for _, e := range s.entries {
		cost, found := plain.costOfTitle(e.title)
		if !found && dated != nil && e.title.Year == m.year {
			cost, found = dated.costOfTitle(e.title)
		}
		if found {
			near = append(near, e.title)
			costs[e.title] = cost
		}
	}

	slices.SortStableFunc(near, func(a, b *media.Title) int { return costs[a] - costs[b] })
	return near
}

// Misspells reports whether a text is a few slips from a name, or from some of its words.
func Misspells(text, name string) bool {
	_, found := newSpeller(Fold(text)).cost(name)
	return found
}

// speller counts the slips between one text and many names. A slip is a letter that is wrong, missing or extra, or two that are swapped.
type speller struct {
	letters []rune
	allowed int
	// folded and rows are room for the name being compared, and for the last three rows of the table of distances.
	folded []byte
	rows   [3][]int
}

func newSpeller(folded string) *speller {
	s := &speller{letters: []rune(folded)}
	s.allowed = min(1+len(s.letters)/8, 3)
	for i := range s.rows {
		s.rows[i] = make([]int, len(s.letters)+1)
	}
	return s
}

func (s *speller) costOfTitle(title *media.Title) (int, bool) {
	best, found := s.cost(title.Name)
	for name := range title.AlternateNames.All() {
		if cost, near := s.cost(name); near && (!found || cost < best) {
			best = cost
			found = true
		}
	}
	return best, found
}

// cost is twice the slips, and one more if only part of the name is meant.
func (s *speller) cost(name string) (best int, found bool) {
	if len(s.letters) < minWholeLetters {
		return 0, false
	}
	s.folded = appendWords(s.folded[:0], name)
	whole := withoutArticle(string(s.folded))

	for from, more := whole, true; more; _, from, more = strings.Cut(from, " ") {
		toEnd, toAnyWord := s.slips(from)

		cost := -1
		switch {
		case len(from) == len(whole) && toEnd <= s.allowed:
			cost = 2 * toEnd
		case len(s.letters) >= minPartLetters && toAnyWord <= s.allowed:
			cost = 2*toAnyWord + 1
		}
		if cost >= 0 && (!found || cost < best) {
			best = cost
			found = true
		}
	}
	return best, found
}

// slips compares the text with all of some words, and with as many of the first as fit best. It gives up beyond what is allowed.
func (s *speller) slips(words string) (toEnd, toAnyWord int) {
	tooMany := s.allowed + 1
	toAnyWord = tooMany
	last := len(s.letters)

	older, previous, row := s.rows[0], s.rows[1], s.rows[2]
	for i := range row {
		row[i] = i
	}

	var before rune
	for _, letter := range words {
		if letter == ' ' {
			toAnyWord = min(toAnyWord, row[last])
			continue
		}

		older, previous, row = previous, row, older
		row[0] = previous[0] + 1
		for i, own := range s.letters {
			wrong := 1
			if own == letter {
				wrong = 0
			}
			row[i+1] = min(previous[i]+wrong, previous[i+1]+1, row[i]+1)
			if i > 0 && own == before && s.letters[i-1] == letter {
				row[i+1] = min(row[i+1], older[i-1]+1)
			}
		}

		if slices.Min(row) > s.allowed {
			return tooMany, toAnyWord
		}
		before = letter
	}
	return row[last], min(toAnyWord, row[last])
}
