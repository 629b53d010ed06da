package mediatools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/library"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const maxCandidates = 8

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

// candidate is a title that a name might mean, with the id to name it by.
type candidate struct {
	Title string     `json:"title"`
	Year  int        `json:"year,omitzero"`
	Type  media.Kind `json:"type"`
	TMDB  int        `json:"tmdbId,omitzero"`
	TVDB  int        `json:"tvdbId,omitzero"`
	// ManagedBy is the instances whose library has it.
	ManagedBy []string `json:"managedBy,omitzero"`
}

func (w *work) candidate() candidate {
	c := candidate{Title: w.Name, Year: w.Year, Type: w.Kind, TVDB: w.TVDB}
	if w.Kind == media.KindMovie {
		c.TMDB = w.TMDB
	}
	for _, held := range w.copies {
		c.ManagedBy = append(c.ManagedBy, held.arr.Name)
	}
	return c
}

func candidatesOf(works []*work) (candidates []candidate) {
	for _, w := range works[:min(len(works), maxCandidates)] {
		candidates = append(candidates, w.candidate())
	}
	return candidates
}

// outside asks the metadata services, through one instance of each app, for titles that are not among known.
func (s *survey) outside(ctx context.Context, n naming, known []*work) (works []*work, hole error) {
	askers := slices.CompactFunc(s.managing(n.kind()), func(a, b *stack.Arr) bool { return a.App == b.App })
	parts, hole := fromManagers(ctx, s, askers, "titles outside the library", func(arr *stack.Arr) ([]*media.Title, error) { return arr.Lookup(ctx, n.term()) })
	// Each app's best match comes before either's second best.
	for rank, more := 0, true; more; rank++ {
		more = false
		for _, part := range parts {
			if rank >= len(part.Value) {
				continue
			}
			more = true
			title := part.Value[rank]
			w := &work{Title: title}
			if title.ID > 0 {
				w.copies = []holding{{part.From, title}}
			}
			if !slices.ContainsFunc(known, func(k *work) bool { return keyOf(k.Title) == keyOf(title) }) && (!n.hasID() || n.is(title)) {
				works = append(works, w)
			}
		}
	}
	return works, hole
}

// reach is how far a name is followed.
type reach int

const (
	// toRead takes the library's word for a name, and part of one if nothing else is called just that.
	toRead reach = iota
	// toRemove takes only a whole name in the library.
	toRemove
	// toAdd takes only a whole name that nothing else has, in the library or outside.
	toAdd
	// toExtend is toAdd, except that the library's only title of that name is the one.
	toExtend
)

// resolution is one work, or else the candidates, which may be none.
type resolution struct {
	one        *work
	candidates []candidate
}

// resolve finds the title that a caller means. For a change it fails rather than choose across an app that is down.
func (s *survey) resolve(ctx context.Context, n naming, how reach) (resolution, error) {
	if !n.given() {
		return resolution{}, fault.New(fault.InvalidInput, "No title is named.").Fix("Give title, tmdbId, tvdbId or imdbId.")
	}
	if err := n.check(); err != nil {
		return resolution{}, err
	}
	if len(s.managing(n.kind())) == 0 {
		return resolution{}, fault.New(fault.Unconfigured, "No instance here manages a %s.", n.kind()).
			Fix("Films need Radarr and series Sonarr. For a series by tmdbId, give type series.")
	}
	sure := func(works []*work) []*work {
		return slices.DeleteFunc(slices.Clone(works), func(w *work) bool { return !n.is(w.Title) })
	}
	held, hole := s.inLibraries(ctx, n.kind(), n.query())
	all := held
	if settled := len(sure(held)) > 0 && (n.hasID() || how != toAdd); !settled && how != toRemove {
		found, outsideHole := s.outside(ctx, n, held)
		all, hole = slices.Concat(held, found), cmp.Or(hole, outsideHole)
	}
	exact := sure(all)
	if hole != nil && (how != toRead || len(all) == 0) {
		return resolution{}, fault.From(hole).Fix("So it is not certain which title %s is. Give type or instance to leave that app out, or: %s", n, fault.From(hole).Remedy)
	}
	switch {
	case len(exact) == 1:
		return resolution{one: exact[0]}, nil
	case len(exact) > 1:
		return resolution{candidates: candidatesOf(exact)}, nil
	case how == toRead && len(held) == 1:
		return resolution{one: held[0]}, nil
	}
	return resolution{candidates: candidatesOf(all)}, nil
}

// failure words a resolution that found no one title.
func (r resolution) failure(n naming) *fault.Error {
	if r.candidates == nil {
		return fault.New(fault.InvalidInput, "Nothing is known as %s.", n).Fix("Check the spelling, or try fewer words with media_find.")
	}
	return fault.New(fault.InvalidInput, "%s could be any of the candidates.", n).Fix("Ask which is meant, and name it by its tmdbId or tvdbId.")
}
