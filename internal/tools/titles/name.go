// Package titles has what the tools about films and series share: the arguments that name
// a title, the filters that describe one, and the row by which one is offered as a choice.
package titles

import (
	"strconv"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

// Name is the arguments by which a caller names a title.
type Name struct {
	Title string `json:"title" arg:"len=200"`
	Year  int    `json:"year" arg:"min=1"`
	Type  string `json:"type" arg:"enum=any,movie,series"`
	TMDB  int    `json:"tmdbId" arg:"min=1"`
	TVDB  int    `json:"tvdbId" arg:"min=1"`
	IMDB  string `json:"imdbId" arg:"len=12"`
}

// HasID reports whether an id is given.
func (n Name) HasID() bool {
	return n.TMDB != 0 || n.TVDB != 0 || n.IMDB != ""
}

// Given reports whether any title is named.
func (n Name) Given() bool {
	return n.Title != "" || n.HasID()
}

// Kind is blank when the title may be either. TMDB numbers films and series apart, and its id alone means a film.
func (n Name) Kind() media.Kind {
	switch {
	case n.Type == "movie" || n.Type == "series":
		return media.Kind(n.Type)
	case n.TVDB != 0:
		return media.KindSeries
	case n.TMDB != 0 && n.IMDB == "":
		return media.KindMovie
	}
	return ""
}

// Check refuses arguments that can name no title.
func (n Name) Check() error {
	if n.IMDB != "" && !isIMDbID(n.IMDB) {
		return fault.New(fault.InvalidInput, "imdbId is not an IMDb id.").Fix("Give it as tt and digits, such as tt0015324.")
	}
	if n.TVDB != 0 && n.Type == "movie" {
		return fault.New(fault.InvalidInput, "tvdbId names a series, but type is movie.").Fix("Name a film by title, tmdbId or imdbId.")
	}
	return nil
}

func isIMDbID(text string) bool {
	digits, hasPrefix := strings.CutPrefix(strings.ToLower(text), "tt")
	_, err := strconv.ParseUint(digits, 10, 64)
	return hasPrefix && err == nil
}

// Query selects the named title. An id goes before the name, and the surest id before the others.
func (n Name) Query() library.Query {
	switch {
	case n.TVDB != 0:
		return library.Query{TVDB: n.TVDB}
	case n.IMDB != "":
		return library.Query{IMDB: n.IMDB}
	case n.TMDB != 0:
		return library.Query{TMDB: n.TMDB}
	}
	return library.Query{Text: n.Title, Year: n.Year}
}

// Term is what the apps' metadata services are asked.
func (n Name) Term() string {
	switch {
	case n.TVDB != 0:
		return "tvdb:" + strconv.Itoa(n.TVDB)
	case n.IMDB != "":
		return "imdb:" + strings.ToLower(n.IMDB)
	case n.TMDB != 0:
		return "tmdb:" + strconv.Itoa(n.TMDB)
	}
	return n.Title
}

func (n Name) String() string {
	return strconv.Quote(n.Term())
}

// Is reports whether a record is surely of the title named, and not just like it.
func (n Name) Is(record *media.Title) bool {
	switch {
	case n.TVDB != 0:
		return n.TVDB == record.TVDB
	case n.IMDB != "":
		return strings.EqualFold(n.IMDB, record.IMDB)
	case n.TMDB != 0:
		return n.TMDB == record.TMDB
	case n.Year != 0 && n.Year != record.Year:
		return false
	case library.Names(n.Title, record):
		return true
	}

	// TheTVDB tells series of one name apart as "Name (US)" or "Name (2005)", which people leave out.
	plain, qualifier := cutBrackets(record.Name)
	return record.Kind == media.KindSeries && qualifier != "" && library.Names(n.Title, &media.Title{Name: plain, Year: record.Year})
}

// IsTitle is Is for a title with its copies.
func (n Name) IsTitle(title *facts.Title) bool {
	return n.Is(title.Title)
}

// Contradicts reports whether a record that was found by its id does not fit the name or year given with it. Models make ids up.
func (n Name) Contradicts(record *media.Title) bool {
	if !n.HasID() {
		return false
	}

	fitsName := n.Title == "" ||
		library.Resembles(n.Title, record) ||
		strings.Contains(library.Fold(n.Title), library.Fold(record.Name))

	// A festival showing and a release can be a year apart.
	yearsApart := max(n.Year-record.Year, record.Year-n.Year)
	fitsYear := n.Year == 0 || record.Year == 0 || yearsApart <= 1

	return !fitsName || !fitsYear
}

// WithWrittenID takes a title of the form tmdb:ID, tvdb:ID or tt… as that id.
func (n Name) WithWrittenID() Name {
	if n.HasID() {
		return n
	}

	written := strings.TrimPrefix(strings.ToLower(n.Title), "imdb:")
	source, number, _ := strings.Cut(written, ":")
	id, _ := strconv.Atoi(strings.TrimSpace(number))

	switch {
	case source == "tmdb" && id > 0:
		n.TMDB = id
	case source == "tvdb" && id > 0:
		n.TVDB = id
	case len(source) >= len("tt0000000") && isIMDbID(source):
		n.IMDB = source
	default:
		return n
	}
	n.Title = ""
	return n
}

// Names returns the titles that a call names, singly or in its list.
// With only a list, year applies to each entry that has none of its own.
func Names(single Name, list []string) []Name {
	var all []Name
	defaultYear := single.Year
	if single.Given() {
		all = append(all, single.WithWrittenID())
		defaultYear = 0
	}

	for _, text := range list {
		entry := Name{Title: text, Type: single.Type, Year: defaultYear}

		name, bracketed := cutBrackets(text)
		if year, err := strconv.Atoi(bracketed); err == nil && len(bracketed) == len("1999") {
			entry.Title = name
			entry.Year = year
		}
		all = append(all, entry.WithWrittenID())
	}
	return all
}

// cutBrackets splits "Name (1999)". A text that does not end so is all name.
func cutBrackets(text string) (name, bracketed string) {
	open := strings.LastIndex(text, " (")
	if open <= 0 || !strings.HasSuffix(text, ")") {
		return text, ""
	}
	return text[:open], text[open+len(" (") : len(text)-1]
}

// EndsWithSeason reports whether the name ends like "season 2" or "S02E03".
func (n Name) EndsWithSeason() bool {
	words := strings.Fields(strings.ToLower(n.Title))
	if len(words) < 2 {
		return false
	}

	last := words[len(words)-1]
	if !strings.ContainsAny(last, "0123456789") {
		return false
	}

	before := words[len(words)-2]
	isCode := last[0] == 's' && strings.Trim(last, "se0123456789") == ""
	return before == "season" || before == "episode" || isCode
}
