package media

import (
	"strings"

	"golang.org/x/text/unicode/norm"
)

// One name has several spellings: macOS stores é as an e and an accent, and most apps as one letter.
// What these functions return is for comparing, unless they say otherwise. An app is sent only its own spelling.

// Composed is the same for every spelling of a name's accents.
func Composed(name string) string { return norm.NFC.String(name) }

// FoldName is the same for every spelling of a name, in any case.
func FoldName(name string) string { return strings.ToLower(Composed(name)) }

// SameName reports whether two names differ at most in case and in how their accents are stored.
func SameName(a, b string) bool { return strings.EqualFold(Composed(a), Composed(b)) }

// HasOtherSpellings reports whether a name has a letter that can be stored in more than one way.
func HasOtherSpellings(name string) bool { return Composed(name) != norm.NFD.String(name) }

// ListedAs returns a name as a folder's listing spells it, or "" if it is not there.
// On Linux two spellings can be two files, so the very spelling wins.
func ListedAs(listing map[string]bool, name string) string {
	if listing[name] {
		return name
	}

	found := ""
	for listed := range listing {
		if SameName(listed, name) && (found == "" || listed < found) {
			found = listed
		}
	}
	return found
}

// Respell returns a path as an app spells it, as far down as it runs along one of the app's own paths.
func Respell(place string, own []string) string {
	names := pathNames(place)

	var best []string
	for _, path := range own {
		if Within(path, place) && strings.HasPrefix(path, place) {
			return place
		}

		theirs := pathNames(path)
		shared := 0
		for shared < min(len(names), len(theirs)) && Composed(names[shared]) == Composed(theirs[shared]) {
			shared++
		}
		if shared > len(best) {
			best = theirs[:shared]
		}
	}

	var respelt strings.Builder
	rest := place
	for i, name := range best {
		before, after, _ := strings.Cut(rest, names[i])
		respelt.WriteString(before + name)
		rest = after
	}
	return respelt.String() + rest
}
