package mediatools

import (
	"cmp"
	"context"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/tools/titles"
)

const (
	// defaultRows keeps a default answer under 10 KB.
	defaultRows = 15
	maxOutside  = 5
)

type findArgs struct {
	titles.Name
	titles.Filters
	Viewer    string  `json:"viewer" arg:"len=64" doc:"only what they may watch, and watched is theirs"`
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
	words := cmp.Or(in.Quality, chosen(in.Status), chosen(in.Watched), chosen(in.Airing))
	return words != "" || in.Any() || in.MinSizeGB > 0 || in.AddedDays > 0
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
	Outside []findRow `json:"outside,omitzero"`
	// Near is titles of the libraries that a name may be a misspelling of.
	Near      []titles.Candidate `json:"near,omitzero"`
	Notes     []string           `json:"notes,omitzero"`
	Unchecked []catalog.Problem  `json:"unchecked,omitzero"`
}

func findTool() *catalog.Tool {
	return &catalog.Tool{
		Name:       "media_find",
		Doc:        "Find films and series by title, id or filters: what each is about, and where it stands (requested, downloading, playable, watched). Offers outside matches too.",
		OpenWorld:  true,
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, find)},
	}
}

// finder is one call of media_find.
type finder struct {
	call      *catalog.Call
	in        *findArgs
	scope     scope
	reader    *facts.Reader
	freshness facts.Freshness
	// viewer is nil when watched is everyone's.
	viewer *facts.Person
	// selection is nil until joined has been called.
	selection *facts.Selection
}

func find(_ context.Context, c *catalog.Call, in *findArgs) (catalog.Result, error) {
	var padding []string
	if c.Padded {
		padding = in.DropPadding()
	}

	in.Name = in.WithWrittenID()
	if in.YearTo != 0 {
		in.YearFrom = cmp.Or(in.YearFrom, in.Year)
		in.Year = 0
	}

	covered, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	if err := cmp.Or(in.Check(), covered.mustManage(in.Kind())); err != nil {
		return nil, err
	}

	viewer, err := c.Viewer(in.Viewer)
	if err != nil {
		return nil, err
	}

	f := &finder{call: c, viewer: viewer, in: in, scope: covered, reader: c.Facts, freshness: facts.Cached}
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
		outside = f.outsideMatches(page.Records, page.Note)
	}
	rows := f.rows(slices.Concat(page.Records, outside), page.Note)

	result := findResult{
		Total:  *continuation.Total,
		Cursor: continuation.Cursor,
		Titles: rows[:len(page.Records)],
		Notes:  slices.Concat(padding, page.Note.notes),
	}
	if len(outside) > 0 {
		result.Outside = rows[len(page.Records):]
	}
	if page.Note.nameUnknown {
		f.advise(&result, outside)
	}

	result.Unchecked = catalog.ProblemsOf(c.Facts.Unchecked())
	if in.PageSize == 0 {
		result.shorten()
	}
	return catalog.Answer(result), nil
}

// outsideMatches looks beyond the libraries when the call only names a title, and they do not have it.
func (f *finder) outsideMatches(held []*facts.Title, notes selectionNotes) []*facts.Title {
	if !f.in.Given() || f.in.hasFilters() || notes.nameHeld {
		return nil
	}

	outside, _ := f.scope.lookUpOutside(f.in.Name, held) // A failure is listed as unchecked.
	outside = lists.Where(outside, f.viewerMaySee)
	return outside[:min(len(outside), maxOutside)]
}

// Grade implements catalog.Graded.
func (r findResult) Grade() gate.Status { return catalog.PartialIf(len(r.Unchecked) > 0) }
