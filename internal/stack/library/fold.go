package library

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// words splits a title into what a search compares: lower case, no accents,
// no punctuation, and "&" as "and". An apostrophe does not split a word.
func words(title string) []string {
	return strings.Fields(string(appendWords(nil, title)))
}

// Fold is a title's words run together, so that "spiderman", "Spider-Man" and
// "spider man" are one text.
func Fold(title string) string { return strings.Join(words(title), "") }

// appendWords appends a title's words with one space between them.
func appendWords(out []byte, title string) []byte {
	start := len(out)
	gap := func() {
		if len(out) > start && out[len(out)-1] != ' ' {
			out = append(out, ' ')
		}
	}
	var base rune
	for _, r := range norm.NFKD.String(title) {
		switch {
		case 'a' <= r|0x20 && r|0x20 <= 'z': // Most letters, without the tables.
			base = r | 0x20
			out = append(out, byte(base))
		case r == ' ':
			gap()
		case r == '&':
			gap()
			out = append(out, "and "...)
		case r == '\'' || r == '’' || r == 'ʼ':
		case r >= utf8.RuneSelf && unicode.IsMark(r):
			// On these scripts a mark is an accent; on others it is part of the letter.
			if !unicode.In(base, unicode.Latin, unicode.Greek, unicode.Cyrillic, unicode.Hebrew, unicode.Arabic) {
				out = utf8.AppendRune(out, r)
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r):
			base = unicode.ToLower(r)
			out = appendLetter(out, base)
		default:
			gap()
		}
	}
	return bytes.TrimSuffix(out, []byte(" "))
}

// appendLetter spells out the letters that Unicode does not take apart.
func appendLetter(out []byte, r rune) []byte {
	switch r {
	case 'ł':
		r = 'l'
	case 'ø':
		r = 'o'
	case 'đ', 'ð':
		r = 'd'
	case 'ħ':
		r = 'h'
	case 'ı':
		r = 'i'
	case 'ς':
		r = 'σ'
	case 'ß':
		return append(out, "ss"...)
	case 'æ':
		return append(out, "ae"...)
	case 'œ':
		return append(out, "oe"...)
	case 'þ':
		return append(out, "th"...)
	}
	return utf8.AppendRune(out, r)
}
