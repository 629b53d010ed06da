package mediatools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/stack/library"
	"bosun/internal/tools/titles"
)

const (
	// defaultRows keeps a default answer under 10 KB.
	defaultRows = 15
	maxOutside  = 5
)

type findArgs struct {
	titles.Name
	Genre     string  `json:"genre" arg:"len=64"`
	YearTo    int     `json:"yearTo" arg:"min=1" doc:"makes year a range"`
	MinRating float64 `json:"minRating" arg:"min=0 max=10"`
	MinSizeGB float64 `json:"minSizeGB" arg:"min=0"`
	Quality   string  `json:"quality" arg:"len=64" doc:"e.g. 720p"`
	Status    string  `json:"status" arg:"enum=any,missing,downloading,on_disk"`
	Watched   string  `json:"watched" arg:"enum=any,watched,part_watched,unwatched"`
	AddedDays int     `json:"addedWithinDays" arg:"min=1"`
	Airing    string  `json:"airing" arg:"enum=any,tonight,tomorrow,week"`
	Sort      string  `json:"sort" arg:"enum=default,title,year,added,size,rating"`
	Instance  string  `json:"instance" arg:"len=64"`
	Fresh     bool    `json:"fresh" doc:"bypass the cache"`
	PageSize  int     `json:"pageSize" arg:"min=1 max=100"`
	Cursor    string  `json:"cursor" doc:"from the last page; keep the other arguments"`
}

// hasFilters reports whether the call asks about the library, and not just about a name.
func (in *findArgs) hasFilters() bool {
	words := cmp.Or(in.Genre, in.Quality, chosen(in.Status), chosen(in.Watched), chosen(in.Airing))
	return words != "" || in.MinRating > 0 || in.MinSizeGB > 0 || in.AddedDays > 0 || in.YearTo > 0
}

// chosen is blank for an enum's neutral member.
func chosen(value string) string {
	if value == "any" || value == "default" {
		return ""
	}
	return value
}

type findResult struct {
	Total  int       `json:"total"`
	Cursor string    `json:"cursor,omitzero"`
	Titles []findRow `json:"titles"`
	// Outside is matches that no library has.
	Outside   []findRow         `json:"outside,omitzero"`
	Notes     []string          `json:"notes,omitzero"`
	Unchecked []catalog.Problem `json:"unchecked,omitzero"`
}

func findTool() *catalog.Tool {
	return &catalog.Tool{
		Name:       "media_find",
		Doc:        "Find films and series by title, id or filters, and where each stands: requested, downloading, on disk, playable, watched. Offers outside matches too.",
		OpenWorld:  true,
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, find)},
	}
}

// finder is one call of media_find.
type finder struct {
	in        *findArgs
	scope     scope
	reader    *facts.Reader
	freshness facts.Freshness
}

func find(_ context.Context, c *catalog.Call, in *findArgs) (catalog.Result, error) {
	in.Name = in.WithWrittenID()
	covered, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(in.Check(), covered.mustManage(in.Kind())); err != nil {
		return nil, err
	}

	f := &finder{in: in, scope: covered, reader: c.Facts, freshness: facts.Cached}
	if in.Fresh {
		f.freshness = facts.Fresh
	}

	paging := catalog.Paging{PageSize: cmp.Or(in.PageSize, defaultRows), Cursor: in.Cursor}
	pager, err := c.Pager(cmp.Or(in.Instance, "any instance"), paging)
	if err != nil {
		return nil, err
	}
	page, continuation, err := catalog.PageOf(pager, f.selectTitles)
	if err != nil {
		return nil, err
	}
	c.Facts.Inherit(page.Note.unchecked)

	var outside []*facts.Title
	if !pager.Resumed {
		outside = f.outsideMatches(page.Records)
	}
	rows := f.rows(slices.Concat(page.Records, outside), page.Note.airings)

	result := findResult{
		Total:  *continuation.Total,
		Cursor: continuation.Cursor,
		Titles: rows[:len(page.Records)],
		Notes:  page.Note.notes,
	}
	if len(outside) > 0 {
		result.Outside = rows[len(page.Records):]
	}
	if result.Total == 0 && len(outside) == 0 {
		result.Notes = slices.Concat(result.Notes, f.emptyResultAdvice())
	}
	result.Unchecked = catalog.ProblemsOf(c.Facts.Unchecked())
	return catalog.Answer(result), nil
}

// outsideMatches looks beyond the libraries when the call only names a title, and they do not have it.
func (f *finder) outsideMatches(held []*facts.Title) []*facts.Title {
	if !f.in.Given() || f.in.hasFilters() || slices.ContainsFunc(held, f.in.IsTitle) {
		return nil
	}

	outside, _ := f.scope.lookUpOutside(f.in.Name, held) // A failure is listed as unchecked.
	return outside[:min(len(outside), maxOutside)]
}

// emptyResultAdvice says when nothing was found because of the call's wording.
func (f *finder) emptyResultAdvice() []string {
	var notes []string
	if advice := f.scope.namingAdvice(f.in.Name, forReading); advice != "" {
		notes = append(notes, advice)
	}
	if f.in.Genre == "" {
		return notes
	}

	var genres []string
	for _, arr := range f.scope.managing(f.in.Kind()) {
		if snapshot, err := f.reader.Library(arr, f.freshness); err == nil {
			genres = append(genres, snapshot.Genres()...)
		}
	}
	slices.Sort(genres)

	wanted := library.Fold(f.in.Genre)
	if !slices.ContainsFunc(genres, func(genre string) bool { return library.Fold(genre) == wanted }) {
		notes = append(notes, "That genre is not among these: "+strings.Join(slices.Compact(genres), ", ")+".")
	}
	return notes
}

// Grade implements catalog.Graded.
func (f findResult) Grade() gate.Status { return catalog.PartialIf(len(f.Unchecked) > 0) }
