package mediatools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// defaultRows keeps a default answer under 10 KB.
const defaultRows = 15

type findArgs struct {
	titleArgs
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

type found struct {
	Total  int        `json:"total"`
	Cursor string     `json:"cursor,omitzero"`
	Titles []standing `json:"titles"`
	// Outside is matches that no library has.
	Outside   []standing        `json:"outside,omitzero"`
	Notes     []string          `json:"notes,omitzero"`
	Unchecked []catalog.Problem `json:"unchecked,omitzero"`
}

func findTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "media_find", OpenWorld: true,
		Doc:        "Find films and series by title, id or filters, and where each stands: requested, downloading, on disk, playable, watched. Offers outside matches too.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, find)},
	}
}

// selection is what the filters chose, kept for later pages.
type selection struct {
	airs  map[facts.TitleKey][]string
	notes []string
	holes []facts.Unchecked
}

func find(ctx context.Context, c *catalog.Call, in *findArgs) (catalog.Result, error) {
	in.titleArgs = in.withWrittenID()
	s, err := newSurvey(c, in.Instance)
	if err = cmp.Or(err, in.check(), s.mustManage(in.kind())); err != nil {
		return nil, err
	}
	if in.Fresh {
		s.freshness = facts.Fresh
	}
	pager, err := c.Pager(cmp.Or(in.Instance, "any instance"), catalog.Paging{PageSize: cmp.Or(in.PageSize, defaultRows), Cursor: in.Cursor})
	if err != nil {
		return nil, err
	}
	around := newSurroundings(ctx, s)
	page, continuation, err := catalog.PageOf(pager, func() (catalog.Listing[*work, selection], error) { return s.selectWorks(ctx, in, around) })
	if err != nil {
		return nil, err
	}
	result := found{Total: *continuation.Total, Cursor: continuation.Cursor, Notes: page.Note.notes}
	for _, row := range page.Note.holes {
		for _, what := range row.What {
			s.reader.Note(row.Instance, what, row.Failure)
		}
	}
	if pager.Resumed {
		result.Titles = around.standings(page.Records, page.Note.airs)
	} else {
		var outside []*work
		if in.given() && !in.filters() && !slices.ContainsFunc(page.Records, func(w *work) bool { return in.is(w.Title) }) {
			outside, _ = s.lookUpOutside(in.titleArgs, page.Records)
			outside = outside[:min(len(outside), maxOutside)]
		}
		rows := around.standings(slices.Concat(page.Records, outside), page.Note.airs)
		if result.Titles = rows[:len(page.Records)]; len(outside) > 0 {
			result.Outside = rows[len(page.Records):]
		}
	}
	if result.Total == 0 && result.Outside == nil {
		result.Notes = append(slices.Clip(result.Notes), s.adviceOnNothing(ctx, in)...)
	}
	result.Unchecked = s.unchecked()
	return catalog.Answer(result), nil
}

const maxOutside = 5

// adviceOnNothing tells an empty answer that comes of the call's wording from a true one.
func (s *survey) adviceOnNothing(ctx context.Context, in *findArgs) (notes []string) {
	if advice := s.namingAdvice(in.titleArgs, forReading); advice != "" {
		notes = append(notes, advice)
	}
	if in.Genre == "" {
		return notes
	}
	var genres []string
	for _, arr := range slices.DeleteFunc(s.managing(in.kind()), s.isUnlisted) {
		if snapshot, err := arr.Library.Snapshot(ctx, false); err == nil {
			genres = append(genres, snapshot.Genres()...)
		}
	}
	if !slices.ContainsFunc(genres, func(genre string) bool { return library.Fold(genre) == library.Fold(in.Genre) }) {
		slices.Sort(genres)
		notes = append(notes, "That genre is not among these: "+strings.Join(slices.Compact(genres), ", ")+".")
	}
	return notes
}

// filters reports whether the call asks about the library, and not just about a name.
func (in *findArgs) filters() bool {
	return in.Genre+in.Quality+chosen(in.Status)+chosen(in.Watched)+chosen(in.Airing) != "" || in.MinRating+in.MinSizeGB > 0 || in.AddedDays+in.YearTo > 0
}

// chosen is blank for an enum's neutral member.
func chosen(value string) string {
	if value == "any" || value == "default" {
		return ""
	}
	return value
}

func (s *survey) selectWorks(ctx context.Context, in *findArgs, facts *surroundings) (listing catalog.Listing[*work, selection], err error) {
	q := in.query()
	if q.Genre = in.Genre; in.YearTo != 0 {
		q.Year = 0
	}
	works, failure := s.inLibraries(ctx, in.kind(), q)
	if !slices.ContainsFunc(s.managing(in.kind()), func(arr *stack.Arr) bool { return !s.isUnlisted(arr) }) {
		return listing, failure
	}
	f := &filtering{survey: s, facts: facts, in: in, works: works}
	f.byRecord()
	f.byAiring(ctx)
	f.byStatus()
	if err := f.byWatching(); err != nil {
		return listing, err
	}
	f.byQuality(ctx)
	f.sort()
	f.holes = s.reader.Unchecked()
	return catalog.Listing[*work, selection]{Records: f.works, Note: f.selection}, nil
}
