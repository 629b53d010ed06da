package apps

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/stack/library"
)

// candidate is how a person might name a record. The first name is the one that errors show.
type candidate struct {
	// ID is written as the caller would give it.
	ID    string
	Names []string
}

func byName(n media.Named) candidate { return candidate{fmt.Sprint(n.ID), []string{n.Name}} }

const maxCandidatesShown = 12

// choose finds the one record that wanted names: by a whole name, else by id,
// else by part of a name. It never guesses between several.
func choose[T any](noun, wanted string, all []T, as func(T) candidate) (chosen T, err error) {
	folded := library.Fold(wanted)
	var whole, byID, partial []T
	for _, record := range all {
		switch c := as(record); {
		case slices.ContainsFunc(c.Names, func(name string) bool { return name == wanted || folded != "" && library.Fold(name) == folded }):
			whole = append(whole, record)
		case strings.EqualFold(c.ID, wanted):
			byID = append(byID, record)
		case !isNumber(wanted) && holdsText(folded, c.Names...):
			partial = append(partial, record)
		}
	}
	wanted = redact.Plain(wanted, 80)
	for _, matches := range [][]T{whole, byID, partial} {
		if len(matches) == 1 {
			return matches[0], nil
		}
		if len(matches) > 1 {
			return chosen, fault.New(fault.InvalidInput, "More than one %s matches %q.", noun, wanted).Fix("Give one by its id: %s.", listCandidates(matches, as))
		}
	}
	failure := fault.New(fault.InvalidInput, "No %s matches %q.", noun, wanted)
	if len(all) == 0 || len(all) > maxCandidatesShown {
		return chosen, failure.Fix("Check the spelling, or list them with apps_read.")
	}
	return chosen, failure.Fix("Use one of: %s.", listCandidates(all, as))
}

// isNumber spots what was meant as an id, and so must not match part of a name.
func isNumber(text string) bool { return strings.Trim(text, "0123456789") == "" }

// holdsText reports whether any of the names holds a text that is already folded.
func holdsText(folded string, names ...string) bool {
	return folded != "" && slices.ContainsFunc(names, func(name string) bool { return strings.Contains(library.Fold(name), folded) })
}

// matching keeps the records whose name holds search, or all of them for a blank one.
func matching[T any](search string, all []T, name func(T) string) []T {
	folded := library.Fold(search)
	return slices.DeleteFunc(all, func(record T) bool {
		return !strings.Contains(name(record), search) && !holdsText(folded, name(record))
	})
}

func listCandidates[T any](records []T, as func(T) candidate) string {
	var parts []string
	for _, record := range records {
		c := as(record)
		parts = append(parts, fmt.Sprintf("%q [%s]", c.Names[0], c.ID))
	}
	return strings.Join(media.Abridged(parts, maxCandidatesShown), ", ")
}

type recordID struct {
	ID int `json:"id" arg:"required min=1"`
}

type libraryChoice struct {
	Library string `json:"library" arg:"required len=200" doc:"name or id"`
}
