package titles

import (
	"bosun/internal/facts"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

// Among returns the entries that surely have the name, and the others that a search for it would find.
// An entry whose id is given with a title or year that does not fit it is among the others.
func (n Name) Among(entries []*facts.Entry) (exact, others []*facts.Entry) {
	kind := n.Kind()
	for _, entry := range entries {
		if kind != "" && entry.Kind != kind {
			continue
		}

		records := recordsOf(entry)
		named := lists.Where(records, n.Is)
		switch {
		case len(lists.Where(named, n.Contradicts)) < len(named):
			exact = append(exact, entry)
		case len(named) > 0 || len(lists.Where(records, n.resembles)) > 0:
			others = append(others, entry)
		}
	}
	return exact, others
}

// Misspelt returns the entries whose names are a few slips from this one.
func (n Name) Misspelt(entries []*facts.Entry) []*facts.Entry {
	if n.HasID() {
		return nil
	}

	kind := n.Kind()
	return lists.Where(entries, func(entry *facts.Entry) bool {
		return (kind == "" || entry.Kind == kind) && library.Misspells(n.Title, entry.Name)
	})
}

func (n Name) resembles(record *media.Title) bool {
	return !n.HasID() && (n.Year == 0 || n.Year == record.Year) && library.Resembles(n.Title, record)
}

// recordsOf returns a record for each name that the apps have for an entry.
func recordsOf(entry *facts.Entry) []*media.Title {
	own := media.Title{Kind: entry.Kind, Name: entry.Name, Year: entry.Year, TMDB: entry.TMDB, TVDB: entry.TVDB, IMDB: entry.IMDB}
	if len(entry.Copies) > 0 {
		own.AlternateNames = entry.Copies[0].AlternateNames
	}

	records := []*media.Title{&own}
	for _, place := range entry.Playable {
		if place.Item.Name != own.Name {
			renamed := own
			renamed.Name = place.Item.Name
			records = append(records, &renamed)
		}
	}
	return records
}
