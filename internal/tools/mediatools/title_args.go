package mediatools

import (
	"cmp"
	"strconv"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack/library"
)

// naming is the arguments by which a caller names a title.
type titleArgs struct {
	Title string `json:"title" arg:"len=200"`
	Year  int    `json:"year" arg:"min=1"`
	Type  string `json:"type" arg:"enum=any,movie,series"`
	TMDB  int    `json:"tmdbId" arg:"min=1"`
	TVDB  int    `json:"tvdbId" arg:"min=1"`
	IMDB  string `json:"imdbId" arg:"len=12"`
}

func (n titleArgs) hasID() bool { return n.TMDB != 0 || n.TVDB != 0 || n.IMDB != "" }

func (n titleArgs) given() bool { return n.Title != "" || n.hasID() }

// kind is blank when the title may be either. TMDB numbers films and series apart, and alone means a film.
func (n titleArgs) kind() media.Kind {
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

func (n titleArgs) check() error {
	digits, ok := strings.CutPrefix(strings.ToLower(n.IMDB), "tt")
	if _, err := strconv.ParseUint(digits, 10, 64); n.IMDB != "" && (!ok || err != nil) {
		return fault.New(fault.InvalidInput, "imdbId is not an IMDb id.").Fix("Give it as tt and digits, such as tt0015324.")
	}
	if n.TVDB != 0 && n.Type == "movie" {
		return fault.New(fault.InvalidInput, "tvdbId names a series, but type is movie.").Fix("Name a film by title, tmdbId or imdbId.")
	}
	return nil
}

// query selects the named title. An id goes before the name, and the surest id before the others.
func (n titleArgs) query() library.Query {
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

// term is what the apps' metadata services are asked.
func (n titleArgs) term() string {
	switch q := n.query(); {
	case q.TVDB != 0:
		return "tvdb:" + strconv.Itoa(q.TVDB)
	case q.IMDB != "":
		return "imdb:" + strings.ToLower(q.IMDB)
	case q.TMDB != 0:
		return "tmdb:" + strconv.Itoa(q.TMDB)
	}
	return n.Title
}

// is reports whether the title is surely the one named, and not just like it.
func (n titleArgs) is(t *media.Title) bool {
	if q := n.query(); n.hasID() {
		return cmp.Or(q.TVDB, t.TVDB) == t.TVDB && cmp.Or(q.TMDB, t.TMDB) == t.TMDB && strings.EqualFold(cmp.Or(q.IMDB, t.IMDB), t.IMDB)
	}
	if cmp.Or(n.Year, t.Year) != t.Year {
		return false
	}
	// TheTVDB tells series of one name apart as "Name (US)" or "Name (2005)", which people leave out.
	plain, qualifier := cutBrackets(t.Name)
	return library.Names(n.Title, t) || t.Kind == media.KindSeries && qualifier != "" && library.Names(n.Title, &media.Title{Name: plain, Year: t.Year})
}

// contradicts reports whether a title that was found by its id is plainly not the one that the name or year says. Models make ids up.
func (n titleArgs) contradicts(t *media.Title) bool {
	otherName := n.Title != "" && !library.Resembles(n.Title, t) && !strings.Contains(library.Fold(n.Title), library.Fold(t.Name))
	// A festival showing and a release can be a year apart.
	otherYear := n.Year != 0 && t.Year != 0 && max(n.Year-t.Year, t.Year-n.Year) > 1
	return n.hasID() && (otherName || otherYear)
}

func (n titleArgs) String() string { return strconv.Quote(n.term()) }

// withWrittenID takes a title of the form tmdb:ID, tvdb:ID or tt… as that id.
func (n titleArgs) withWrittenID() titleArgs {
	source, number, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(n.Title), "imdb:"), ":")
	switch id, _ := strconv.Atoi(strings.TrimSpace(number)); {
	case n.hasID():
		return n
	case source == "tmdb" && id > 0:
		n.TMDB = id
	case source == "tvdb" && id > 0:
		n.TVDB = id
	case len(source) >= len("tt0000000") && titleArgs{IMDB: source}.check() == nil:
		n.IMDB = source
	default:
		return n
	}
	n.Title = ""
	return n
}

// namings returns the titles that a call names, singly or in its list. With only a list, year is that of each that has none.
func namedTitles(single titleArgs, titles []string) (all []titleArgs) {
	year := single.Year
	if single.given() {
		all, year = append(all, single.withWrittenID()), 0
	}
	for _, text := range titles {
		n := titleArgs{Title: text, Type: single.Type, Year: year}
		name, bracketed := cutBrackets(text)
		if own, err := strconv.Atoi(bracketed); err == nil && len(bracketed) == len("1999") {
			n.Title, n.Year = name, own
		}
		all = append(all, n.withWrittenID())
	}
	return all
}

// cutBrackets splits "Name (1999)". A text that does not end so is all name.
func cutBrackets(text string) (name, bracketed string) {
	if open := strings.LastIndex(text, " ("); open > 0 && strings.HasSuffix(text, ")") {
		return text[:open], text[open+len(" (") : len(text)-1]
	}
	return text, ""
}

// endsWithSeason reports whether the name ends like "season 2" or "S02E03".
func (n titleArgs) endsWithSeason() bool {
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

func (n titleArgs) isTitle(title *facts.Title) bool {
	return n.is(title.Title)
}
