package library

import (
	"slices"
	"testing"

	"bosun/internal/lists"
	"bosun/internal/media"
)

func TestNearFindsMisspeltNames(t *testing.T) {
	var s Snapshot
	for _, title := range []*media.Title{
		{Name: "The Cabinet of Dr. Caligari"}, {Name: "Return to Metropolis"}, {Name: "Metropolis", Year: 1927}, {Name: "The Kid"},
		{Name: "June Bride"}, {Name: "Heat"}, {Name: "Броненосец Потёмкин", AlternateNames: media.TextsOf("Battleship Potemkin")},
	} {
		s.entries = append(s.entries, newEntry(title))
	}

	for text, want := range map[string][]string{
		"metroplis":              {"Metropolis", "Return to Metropolis"},
		"Metorpolis 1927":        {"Metropolis"},
		"caligary":               {"The Cabinet of Dr. Caligari"},
		"cabnet of dr calligari": {"The Cabinet of Dr. Caligari"},
		"battlesihp potemkim":    {"Броненосец Потёмкин"},
		"броненосиц":             {"Броненосец Потёмкин"},
		"haet":                   {"Heat"},
		"dune":                   {},
		"the kit":                {},
		"megalodon":              {},
		"":                       {},
	} {
		got := lists.Map(s.Near(text), func(title *media.Title) string { return title.Name })
		if !slices.Equal(got, want) {
			t.Errorf("%q is near %q, want %q", text, got, want)
		}
	}
}
