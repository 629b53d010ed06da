package media

import (
	"iter"
	"slices"
	"strings"
)

// Texts is a list of one-line texts kept in one string. A library holds some
// ten alternate names a title, and as slices they cost half as much again.
type Texts struct{ joined string }

// TextsOf packs texts, turning any line break inside one into a space.
func TextsOf(texts ...string) Texts {
	lines := make([]string, 0, 32) // On the stack.
	for _, text := range texts {
		lines = append(lines, strings.ReplaceAll(text, "\n", " "))
	}
	return Texts{strings.Join(lines, "\n")}
}

// All yields the texts.
func (t Texts) All() iter.Seq[string] {
	return func(yield func(string) bool) {
		var text string
		for rest := t.joined; rest != ""; {
			if text, rest, _ = strings.Cut(rest, "\n"); !yield(text) {
				return
			}
		}
	}
}

// List returns the texts, or nil.
func (t Texts) List() []string { return slices.Collect(t.All()) }

// Pack moves a title's own texts into one block of memory, which wastes less than a block each.
func (t *Title) Pack() {
	texts, size := [...]*string{&t.Name, &t.SortName, &t.Path, &t.IMDB, &t.Overview, &t.AlternateNames.joined}, 0
	for _, text := range texts {
		size += len(*text)
	}
	var block strings.Builder
	block.Grow(size)
	for _, text := range texts {
		start := block.Len()
		block.WriteString(*text)
		*text = block.String()[start:]
	}
}
