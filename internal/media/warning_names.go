package media

import "strings"

// The apps translate their health warnings, but put the names in the same place in every language.

// NamesListed returns the names with which a warning ends, after its colon.
func NamesListed(warning string) []string {
	colon := strings.IndexAny(warning, ":：")
	if colon < 0 {
		return nil
	}

	// Finnish ends the list with a full stop.
	list := strings.Trim(warning[colon:], ":：.。 ")
	return strings.Split(list, ", ")
}

// FirstNamed returns the one of the names that comes first in a warning's first sentence, or "". What follows
// quotes an error, which may name a product. The longest wins, since "Radarr" is also in "Radarr 4K".
func FirstNamed(warning string, names []string) (first string) {
	sentence, _, _ := strings.Cut(warning, ". ")
	earliest := len(sentence)

	for _, name := range names {
		at := indexWord(warning, name)
		if at >= 0 && (at < earliest || at == earliest && len(name) > len(first)) {
			first = name
			earliest = at
		}
	}
	return first
}

// indexWord is strings.Index for a word that is not part of a longer one. Only Latin
// letters and digits join words, since Chinese has no spaces.
func indexWord(text, word string) int {
	joins := func(at int) bool {
		if at < 0 || at >= len(text) {
			return false
		}
		c := text[at]
		return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9'
	}

	for at := range text {
		if word != "" && strings.HasPrefix(text[at:], word) && !joins(at-1) && !joins(at+len(word)) {
			return at
		}
	}
	return -1
}
