package library

import (
	"slices"
	"strconv"
	"strings"

	"bosun/internal/media"
)

// How well a name matches, best first.
const (
	sameName = iota
	sameButArticle
	sameAlternate
	startsName
	wordsOfName
	wordsOfAlternate
	startsWord
	insideWord
	hasAllWords
	ranks
)

type matcher struct {
	raw   string
	words []string
	// spaced is the words with spaces, letters without, and bare also without an article.
	spaced, letters, bare string
	// grams is what any name that matches must have.
	grams gramSet
	// folded is room for the name being compared.
	folded []byte
	// dated is the text without a closing year, to try on titles of that year.
	dated *matcher
	year  int
}

func newMatcher(text string) *matcher {
	m := matcherOf(words(text))
	m.raw = strings.TrimSpace(text)
	if last := len(m.words) - 1; last > 0 && len(m.words[last]) == 4 {
		if year, err := strconv.Atoi(m.words[last]); err == nil {
			m.year, m.dated = year, matcherOf(m.words[:last])
		}
	}
	return m
}

func matcherOf(words []string) *matcher {
	spaced := strings.Join(words, " ")
	m := &matcher{words: words, spaced: spaced, letters: strings.Join(words, ""), bare: strings.ReplaceAll(withoutArticle(spaced), " ", "")}
	for word := range strings.SplitSeq(withoutArticle(spaced), " ") {
		m.grams.add([]byte(word))
	}
	return m
}

func withoutArticle(name string) string {
	if first, rest, ok := strings.Cut(name, " "); ok && (first == "the" || first == "a" || first == "an") {
		return rest
	}
	return name
}

func (m *matcher) rank(e *entry) (int, bool) {
	if m.letters == "" {
		// No text selects all; text of punctuation alone is compared as typed.
		return insideWord, strings.Contains(e.title.Name, m.raw)
	}
	best := ranks
	if m.dated != nil && e.title.Year == m.year {
		best, _ = m.dated.rank(e)
	}
	if !e.grams.covers(&m.grams) {
		return best, best < ranks
	}
	best = min(best, m.rankName(e.title.Name, true))
	for name := range e.title.AlternateNames.All() {
		if best <= sameAlternate {
			break
		}
		best = min(best, m.rankName(name, false))
	}
	return best, best < ranks
}

// rankName lets the text run across a name's gaps only from the start of a
// word: "spiderman" finds Spider-Man, but "her" does not find The Ring.
func (m *matcher) rankName(name string, main bool) int {
	m.folded = appendWords(m.folded[:0], name)
	name = string(m.folded)
	if rest, ok := spells(name, m.letters); ok && rest == "" {
		return either(main, sameName, sameAlternate)
	}
	if rest, ok := spells(withoutArticle(name), m.bare); ok && rest == "" {
		return either(main, sameButArticle, sameAlternate)
	}
	best := ranks
	for from, more := name, true; more; _, from, more = strings.Cut(from, " ") {
		switch rest, ok := spells(from, m.letters); {
		case !ok:
		case rest != "" && rest[0] != ' ':
			best = startsWord
		case main && len(from) == len(name):
			return startsName
		default:
			return either(main, wordsOfName, wordsOfAlternate)
		}
	}
	switch {
	case best < ranks:
		return best
	case strings.Contains(name, m.spaced):
		return insideWord
	case !slices.ContainsFunc(m.words, func(word string) bool { return !telling(word) || !strings.Contains(name, word) }):
		return hasAllWords
	}
	return ranks
}

func either(main bool, ofName, ofAlternate int) int {
	if main {
		return ofName
	}
	return ofAlternate
}

// spells reports whether name begins with the letters, whatever its gaps, and returns what follows them.
func spells(name, letters string) (rest string, ok bool) {
	for i := range len(letters) {
		if name = strings.TrimPrefix(name, " "); name == "" || name[0] != letters[i] {
			return "", false
		}
		name = name[1:]
	}
	return name, true
}

// telling guards the loosest match: scattered letters or digits are in almost any name.
func telling(word string) bool { return len(word) > 1 && (word[0] < '0' || word[0] > '9') }

// Names reports whether text is one of the title's whole names, with or without its article and year.
func Names(text string, title *media.Title) bool {
	rank, ok := newMatcher(text).rank(newEntry(title))
	return ok && rank <= sameAlternate
}

// Resembles reports whether a search for text would find the title.
func Resembles(text string, title *media.Title) bool {
	_, ok := newMatcher(text).rank(newEntry(title))
	return ok
}
