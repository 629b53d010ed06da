package library

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/media"
)

// Query selects and orders titles. A zero field selects everything.
type Query struct {
	// Text is all or part of a name or alternate name, with or without the year.
	Text               string
	IDs                []int
	Monitored, HasFile *bool
	Year               int
	Genre              string
	TagID, ProfileID   int
	TVDB, TMDB         int
	IMDB               string
	// Sort is title, year, added or size, with "_desc" to reverse it.
	// Without one, the best matches of Text come first, else the app's order holds.
	Sort string
}

// Find returns the titles that the query selects.
func (s *Snapshot) Find(q Query) []*media.Title {
	text, genre := newMatcher(q.Text), genreMatcher(q.Genre)
	var byRank [ranks][]*media.Title
	for _, e := range s.entries {
		if !q.selects(e.title) || !genre(e.title) {
			continue
		}
		if rank, ok := text.rank(e); ok {
			byRank[rank] = append(byRank[rank], e.title)
		}
	}
	found := slices.Concat(byRank[:]...)
	if order := ordering(q.Sort); order != nil {
		slices.SortFunc(found, order)
	}
	return found
}

func (q *Query) selects(t *media.Title) bool {
	return (q.IDs == nil || slices.Contains(q.IDs, t.ID)) &&
		(q.Monitored == nil || *q.Monitored == t.Monitored) &&
		(q.HasFile == nil || *q.HasFile == (t.FileCount > 0)) &&
		(q.Year == 0 || q.Year == t.Year) &&
		(q.TagID == 0 || slices.Contains(t.TagIDs, q.TagID)) &&
		(q.ProfileID == 0 || q.ProfileID == t.ProfileID) &&
		(q.TVDB == 0 || q.TVDB == t.TVDB) &&
		(q.TMDB == 0 || q.TMDB == t.TMDB) &&
		(q.IMDB == "" || strings.EqualFold(q.IMDB, t.IMDB))
}

func genreMatcher(genre string) func(*media.Title) bool {
	wanted, verdicts := Fold(genre), map[string]bool{}
	return func(t *media.Title) bool {
		return genre == "" || slices.ContainsFunc(t.Genres, func(g string) bool {
			if _, judged := verdicts[g]; !judged {
				verdicts[g] = Fold(g) == wanted
			}
			return verdicts[g]
		})
	}
}

func ordering(sort string) func(a, b *media.Title) int {
	byName := func(a, b *media.Title) int {
		return strings.Compare(cmp.Or(a.SortName, a.Name), cmp.Or(b.SortName, b.Name))
	}
	key, descending := strings.CutSuffix(sort, "_desc")
	compare := map[string]func(a, b *media.Title) int{
		"title": byName,
		"year":  func(a, b *media.Title) int { return cmp.Compare(a.Year, b.Year) },
		"added": func(a, b *media.Title) int { return cmp.Compare(a.Added, b.Added) },
		"size":  func(a, b *media.Title) int { return cmp.Compare(a.SizeOnDisk, b.SizeOnDisk) },
	}[key]
	if compare == nil {
		return nil
	}
	return func(a, b *media.Title) int {
		order := compare(a, b)
		if descending {
			order = -order
		}
		if order != 0 {
			return order
		}
		return cmp.Or(byName(a, b), a.ID-b.ID)
	}
}

// How well a name matches, best first.
const (
	sameName = iota
	sameAlternate
	startsName
	inName
	inAlternate
	hasAllWords
	ranks
)

type matcher struct {
	raw, whole string
	words      []string
	// dated is the text without a closing year, to try on titles of that year.
	dated *matcher
	year  int
}

func newMatcher(text string) *matcher {
	m := &matcher{raw: strings.TrimSpace(text), whole: Fold(text), words: words(text)}
	if last := len(m.words) - 1; last > 0 && len(m.words[last]) == 4 {
		if year, err := strconv.Atoi(m.words[last]); err == nil {
			m.year, m.dated = year, &matcher{raw: m.raw, whole: strings.Join(m.words[:last], ""), words: m.words[:last]}
		}
	}
	return m
}

func (m *matcher) rank(e *entry) (int, bool) {
	if m.whole == "" {
		// No text selects all; text of punctuation alone is compared as typed.
		return inName, strings.Contains(e.title.Name, m.raw)
	}
	best := ranks
	if m.dated != nil && e.title.Year == m.year {
		best, _ = m.dated.rank(e)
	}
	if !m.hasWords(e.names) {
		return best, best < ranks
	}
	first := true
	for name := range strings.SplitSeq(e.names, nameEnd) {
		best = min(best, m.rankName(name, first))
		first = false
	}
	return best, best < ranks
}

func (m *matcher) rankName(name string, main bool) int {
	switch at := strings.Index(name, m.whole); {
	case name == m.whole && main:
		return sameName
	case name == m.whole:
		return sameAlternate
	case at == 0 && main:
		return startsName
	case at > 0 && main:
		return inName
	case at >= 0:
		return inAlternate
	case m.hasWords(name) && m.wordsAreTelling():
		return hasAllWords
	}
	return ranks
}

func (m *matcher) hasWords(names string) bool {
	for _, word := range m.words {
		if !strings.Contains(names, word) {
			return false
		}
	}
	return true
}

// wordsAreTelling guards the loosest match: scattered letters or digits are in almost any name.
func (m *matcher) wordsAreTelling() bool {
	return !slices.ContainsFunc(m.words, func(word string) bool {
		return len(word) < 2 || word[0] >= '0' && word[0] <= '9'
	})
}
