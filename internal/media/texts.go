package media

import "strings"

// Texts is a list of one-line texts kept in one string. A library holds some
// ten alternate names a title, and as slices they cost half as much again.
type Texts struct{ joined string }

// TextsOf packs texts, turning any line break inside one into a space.
func TextsOf(texts ...string) Texts {
	lines := make([]string, len(texts))
	for i, text := range texts {
		lines[i] = strings.ReplaceAll(text, "\n", " ")
	}
	return Texts{strings.Join(lines, "\n")}
}

// List returns the texts, or nil.
func (t Texts) List() []string {
	if t.joined == "" {
		return nil
	}
	return strings.Split(t.joined, "\n")
}
