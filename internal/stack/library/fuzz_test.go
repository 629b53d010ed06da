package library

import (
	"strings"
	"testing"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"bosun/internal/testkit/fuzztest"
)

func FuzzTitleWords(f *testing.F) {
	fuzztest.Seed(f, []string{"Spider-Man: L'été & Œuvre (2002)", "Straße ½ ﬁn", "हिन्दी 東京 Ἀθῆναι", "Łódź"}, "&", "’", "\u0301", "ς")
	f.Fuzz(func(t *testing.T, title string) {
		folded := Fold(title)
		stray := func(r rune) bool { return unicode.ToLower(r) != r || !unicode.In(r, unicode.L, unicode.Nd, unicode.M) }
		if !utf8.ValidString(folded) || strings.ContainsFunc(folded, stray) {
			t.Fatalf("it folds to %q", folded)
		}
		// Past thirty marks in a row, normalising is no longer reversible.
		if !utf8.ValidString(title) || strings.Contains(norm.NFKD.String(title), norm.GraphemeJoiner) {
			return
		}
		for _, same := range []string{norm.NFC.String(title), norm.NFD.String(title), " " + title + "!", strings.ReplaceAll(title, " ", "-")} {
			if got := Fold(same); got != folded {
				t.Fatalf("%q folds to %q, want %q", same, got, folded)
			}
		}
	})
}
