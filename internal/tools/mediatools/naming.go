package mediatools

import (
	"cmp"
	"strconv"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/library"
	"bosun/internal/media"
)

// naming is the arguments by which a caller names a title.
type naming struct {
	Title string `json:"title" arg:"len=200"`
	Year  int    `json:"year" arg:"min=1"`
	Type  string `json:"type" arg:"enum=any,movie,series"`
	TMDB  int    `json:"tmdbId" arg:"min=1"`
	TVDB  int    `json:"tvdbId" arg:"min=1"`
	IMDB  string `json:"imdbId" arg:"len=12"`
}

func (n naming) hasID() bool { return n.TMDB != 0 || n.TVDB != 0 || n.IMDB != "" }

func (n naming) given() bool { return n.Title != "" || n.hasID() }

// kind is blank when the title may be either. TMDB numbers films and series apart, and alone means a film.
func (n naming) kind() media.Kind {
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

func (n naming) check() error {
	digits, ok := strings.CutPrefix(strings.ToLower(n.IMDB), "tt")
	if _, err := strconv.ParseUint(digits, 10, 64); n.IMDB != "" && (!ok || err != nil) {
		return fault.New(fault.InvalidInput, "imdbId is not an IMDb id.").Fix("Give it as tt and digits, such as tt0015324.")
	}
	if n.TVDB != 0 && n.Type == "movie" {
		return fault.New(fault.InvalidInput, "tvdbId names a series, but type is movie.").Fix("Name a film by title, tmdbId or imdbId.")
	}
	return nil
}

// query selects the named title. An id overrules the name, and the surest id the others.
func (n naming) query() library.Query {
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
func (n naming) term() string {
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
func (n naming) is(t *media.Title) bool {
	if q := n.query(); n.hasID() {
		return cmp.Or(q.TVDB, t.TVDB) == t.TVDB && cmp.Or(q.TMDB, t.TMDB) == t.TMDB && strings.EqualFold(cmp.Or(q.IMDB, t.IMDB), t.IMDB)
	}
	return cmp.Or(n.Year, t.Year) == t.Year && library.Names(n.Title, t)
}

func (n naming) String() string { return strconv.Quote(n.term()) }

// namings returns the titles that a call names, singly or in its list.
func namings(single naming, titles []string) (all []naming) {
	if single.given() {
		all = append(all, single)
	}
	for _, text := range titles {
		n := naming{Title: text, Type: single.Type}
		source, number, _ := strings.Cut(strings.TrimPrefix(strings.ToLower(text), "imdb:"), ":")
		switch id, _ := strconv.Atoi(strings.TrimSpace(number)); {
		case source == "tmdb" && id > 0:
			n.TMDB = id
		case source == "tvdb" && id > 0:
			n.TVDB = id
		case len(source) >= 9 && naming{IMDB: source}.check() == nil:
			n.IMDB = source
		}
		if open := len(text) - len(" (1999)"); open > 0 && text[open:open+2] == " (" && strings.HasSuffix(text, ")") {
			if year, err := strconv.Atoi(text[open+2 : len(text)-1]); err == nil {
				n.Title, n.Year = text[:open], year
			}
		}
		all = append(all, n)
	}
	return all
}
