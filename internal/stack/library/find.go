package library

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"bosun/internal/media"
)

// Query selects and orders titles. A zero field selects everything.
type Query struct {
	// Text is all or part of a name or alternate name, with or without the year.
	Text               string
	IDs                []int
	Monitored, HasFile *bool
	Year               int
	Genre              string
	TagID, ProfileID   int
	TVDB, TMDB         int
	IMDB               string
	// Sort is title, year, added or size, with "_desc" to reverse it.
	// Without one, the best matches of Text come first, else the app's order holds.
	Sort string
}

// Find returns the titles that the query selects.
func (s *Snapshot) Find(q Query) []*media.Title {
	text, genre := newMatcher(q.Text), genreMatcher(q.Genre)
	var byRank [ranks][]*media.Title
	for _, e := range s.entries {
		if !q.selects(e.title) || !genre(e.title) {
			continue
		}
		if rank, ok := text.rank(e); ok {
			byRank[rank] = append(byRank[rank], e.title)
		}
	}
	found := slices.Concat(byRank[:]...)
	if order := ordering(q.Sort); order != nil {
		slices.SortFunc(found, order)
	}
	return found
}

func (q *Query) selects(t *media.Title) bool {
	return (q.IDs == nil || slices.Contains(q.IDs, t.ID)) &&
		(q.Monitored == nil || *q.Monitored == t.Monitored) &&
		(q.HasFile == nil || *q.HasFile == (t.FileCount > 0)) &&
		(q.Year == 0 || q.Year == t.Year) &&
		(q.TagID == 0 || slices.Contains(t.TagIDs, q.TagID)) &&
		(q.ProfileID == 0 || q.ProfileID == t.ProfileID) &&
		(q.TVDB == 0 || q.TVDB == t.TVDB) &&
		(q.TMDB == 0 || q.TMDB == t.TMDB) &&
		(q.IMDB == "" || strings.EqualFold(q.IMDB, t.IMDB))
}

func genreMatcher(genre string) func(*media.Title) bool {
	wanted, verdicts := Fold(genre), map[media.Texts]bool{}
	return func(t *media.Title) bool {
		if genre == "" {
			return true
		}
		if _, judged := verdicts[t.Genres]; !judged {
			verdicts[t.Genres] = slices.ContainsFunc(t.Genres.List(), func(g string) bool { return Fold(g) == wanted })
		}
		return verdicts[t.Genres]
	}
}

// Genres lists the genres that any title has, sorted.
func (s *Snapshot) Genres() []string {
	genres := map[string]bool{}
	for _, e := range s.entries {
		for genre := range e.title.Genres.All() {
			genres[genre] = true
		}
	}
	return slices.Sorted(maps.Keys(genres))
}

func ordering(sort string) func(a, b *media.Title) int {
	byName := func(a, b *media.Title) int {
		return strings.Compare(cmp.Or(a.SortName, a.Name), cmp.Or(b.SortName, b.Name))
	}
	key, descending := strings.CutSuffix(sort, "_desc")
	compare := map[string]func(a, b *media.Title) int{
		"title": byName,
		"year":  func(a, b *media.Title) int { return cmp.Compare(a.Year, b.Year) },
		"added": func(a, b *media.Title) int { return cmp.Compare(a.Added, b.Added) },
		"size":  func(a, b *media.Title) int { return cmp.Compare(a.SizeOnDisk, b.SizeOnDisk) },
	}[key]
	if compare == nil {
		return nil
	}
	return func(a, b *media.Title) int {
		order := compare(a, b)
		if descending {
			order = -order
		}
		if order != 0 {
			return order
		}
		return cmp.Or(byName(a, b), a.ID-b.ID)
	}
}
