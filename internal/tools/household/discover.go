package household

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps"
	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/tools/titles"
)

const (
	// defaultRows keeps a default answer under 10 KB.
	defaultRows = 12
	// maxRows bounds what is kept for a cursor.
	maxRows = 200
)

const (
	sourceForYou     = "for_you"
	sourceContinue   = "continue"
	sourceSimilar    = "similar"
	sourcePerson     = "person"
	sourceCollection = "collection"
	sourceTrending   = "trending"
	sourcePopular    = "popular"
	sourceUpcoming   = "upcoming"

	scopeLibrary = "library"
	scopeOutside = "outside"
	scopeAny     = "any"
)

type discoverArgs struct {
	Source  string   `json:"source" arg:"enum=for_you,continue,similar,person,collection,trending,popular,upcoming"`
	Viewers []string `json:"viewer" arg:"len=99 items=8" doc:"who watches; several for one evening"`
	Scope   string   `json:"scope" arg:"enum=library,outside,any"`
	titles.Name
	titles.Filters
	Role string `json:"role" arg:"enum=any,director,actor"`
	catalog.Paging
}

type discoverResult struct {
	Source string `json:"source"`
	Scope  string `json:"scope"`
	// Viewers is whom the titles were chosen for.
	Viewers   []string          `json:"viewers,omitzero"`
	Total     int               `json:"total"`
	Cursor    string            `json:"cursor,omitzero"`
	Titles    []discoverRow     `json:"titles"`
	Notes     []string          `json:"notes,omitzero"`
	Unchecked []catalog.Problem `json:"unchecked,omitzero"`
}

// Grade implements catalog.Graded.
func (r discoverResult) Grade() gate.Status { return catalog.PartialIf(len(r.Unchecked) > 0) }

func discoverTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "media_discover",
		Doc: "What to watch, with where each title stands and why. for_you (default): playable, unseen, by the viewer's taste. " +
			"continue: begun or up next. similar and collection take a title; person takes person and role. Downloads nothing.",
		Needs:      apps.All.With(media.ServesMedia | media.TakesRequests | media.ManagesFilms).Names(),
		OpenWorld:  true,
		Cards:      true,
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, discover)},
	}
}

// summary is what every page of one reading says.
type summary struct {
	result discoverResult
	// cutShort is set when there may be more titles than the pages hold.
	cutShort bool
}

func discover(_ context.Context, c *catalog.Call, in *discoverArgs) (catalog.Result, error) {
	var padding []string
	if c.Padded {
		padding = in.DropPadding()
	}
	if err := in.settle(); err != nil {
		return nil, err
	}

	pager, err := c.Pager("any instance", in.Paging)
	if err != nil {
		return nil, err
	}
	page, continuation, err := catalog.PageOf(pager, func() (catalog.Listing[discoverRow, summary], error) {
		d := &discovery{call: c, reader: c.Facts, in: in, notes: padding}
		return d.list()
	})
	if err != nil {
		return nil, err
	}

	result := page.Note.result
	result.Titles = page.Records
	result.Total = *continuation.Total
	result.Cursor = continuation.Cursor
	if page.Note.cutShort && !continuation.HasMore {
		result.Notes = append(slices.Clip(result.Notes), "Titles further down the list were not looked at. Other filters bring up others.")
	}
	return catalog.Answer(result), nil
}

// settle fills in the defaults that the arguments alone decide, and refuses those that do not go together.
func (in *discoverArgs) settle() error {
	in.Name = in.WithWrittenID()
	in.PageSize = cmp.Or(in.PageSize, defaultRows)
	if in.Source == "" && in.Given() {
		in.Source = sourceSimilar
	}
	in.Source = cmp.Or(in.Source, sourceForYou)

	takesTitle := in.Source == sourceSimilar || in.Source == sourceCollection
	switch {
	case takesTitle && !in.Given():
		return fault.New(fault.InvalidInput, "The source %s needs a title.", in.Source).Fix("Give title or one of its ids.")
	case !takesTitle && in.Given():
		return fault.New(fault.InvalidInput, "The source %s takes no title.", in.Source).
			Fix("Use the source similar or collection with a title, and give a person's name as person.")
	case in.Person == "" && (in.Source == sourcePerson || cmp.Or(in.Role, "any") != "any"):
		return fault.New(fault.InvalidInput, "No person is named.").Fix("Give an actor's or a director's name as person.")
	case in.Source == sourceContinue && in.Scope == scopeOutside:
		return fault.New(fault.InvalidInput, "Nothing outside the library can be continued.").Fix("Leave scope out.")
	}

	// With no title for it to date, a year is a filter.
	if !takesTitle {
		in.YearFrom = cmp.Or(in.YearFrom, in.Year)
		in.YearTo = cmp.Or(in.YearTo, in.Year)
	}
	return in.Check()
}

// discovery is one reading of the apps for media_discover.
type discovery struct {
	call   *catalog.Call
	reader *facts.Reader
	in     *discoverArgs

	selection *facts.Selection
	matcher   *titles.Matcher
	scope     string
	// kind is blank for both.
	kind media.Kind
	// serversAnswer is set when a media server could be asked what it has.
	serversAnswer bool
	// credited has the titles of the person that the call filters by, or is nil.
	credited map[titleKey]bool

	notes    []string
	cutShort bool
	// missing tells of the apps that would have added titles, and are not set up.
	missing error
}

func (d *discovery) list() (listing catalog.Listing[discoverRow, summary], err error) {
	if err := d.prepare(); err != nil {
		return listing, err
	}

	picks, err := d.fromSource()
	if err != nil {
		return listing, err
	}
	if len(picks) > maxRows {
		picks = picks[:maxRows]
		d.cutShort = true
	}

	listing.Records = d.rows(picks)
	d.notes = slices.Concat(d.notes, d.matcher.Notes(), d.viewerNotes(picks))
	if len(picks) == 0 {
		if err := d.whyNothing(); err != nil {
			return listing, err
		}
	}
	if d.missing != nil {
		d.note("%s", fault.From(d.missing).Message)
	}

	listing.Note.cutShort = d.cutShort
	listing.Note.result = discoverResult{Source: d.in.Source, Scope: d.scope, Notes: d.notes, Unchecked: catalog.ProblemsOf(d.reader.Unchecked())}
	for _, person := range d.selection.People {
		listing.Note.result.Viewers = append(listing.Note.result.Viewers, person.Name)
	}
	return listing, nil
}

func (d *discovery) prepare() error {
	people, err := d.viewers()
	if err != nil {
		return err
	}

	d.selection = d.reader.TitlesFor(people...)
	d.serversAnswer = slices.ContainsFunc(d.reader.Servers(), func(server facts.Server) bool {
		_, err := d.reader.View(server, "")
		return err == nil
	})

	// What Sonarr and Radarr await may be someone's request, and must not even move a ranking.
	if d.isBound() {
		d.selection.Titles = lists.Where(d.selection.Titles, func(entry *facts.Entry) bool { return d.holds(entry) || entry.Viewings[0].Begun })
	}

	d.scope = cmp.Or(d.in.Scope, d.defaultScope())
	if d.in.Type != "any" {
		d.kind = media.Kind(d.in.Type)
	}

	d.matcher, err = d.newMatcher()
	if err != nil {
		return err
	}

	if d.in.Person != "" && d.in.Source != sourcePerson {
		return d.filterByPerson()
	}
	return nil
}

func (d *discovery) newMatcher() (*titles.Matcher, error) {
	// Tags often say who asked for a title, or whom it is shared with.
	if d.in.Tag != "" && d.isBound() {
		return nil, fault.New(fault.NotPermitted, "This connection cannot choose by tag.").Fix("Use genre or person.")
	}

	// A person's work is looked for outside the library too: see filterByPerson.
	filters := d.in.Filters
	filters.Person = ""

	// A genre that only Seerr has is no misspelling.
	choices := *d.selection
	if d.in.Genre != "" && d.scope != scopeLibrary && len(d.reader.Seerrs()) > 0 {
		films, _ := d.reader.OutsideGenres(media.KindMovie) // A failure is listed as unchecked.
		series, _ := d.reader.OutsideGenres(media.KindSeries)

		outside := media.OutsideTitle{Genres: slices.Concat(films, series)}
		choices.Titles = append(slices.Clip(choices.Titles), entryOf(outside))
	}
	return filters.Matcher(d.reader, &choices)
}

func (d *discovery) defaultScope() string {
	if d.in.Source == sourceContinue || d.in.Source == sourceForYou && d.canListLibrary() {
		return scopeLibrary
	}
	return scopeAny
}

func (d *discovery) canListLibrary() bool {
	return len(d.reader.Servers())+len(d.call.Stack.Managers()) > 0
}

func (d *discovery) fromSource() ([]pick, error) {
	switch d.in.Source {
	case sourceContinue:
		return d.continuing()
	case sourceSimilar:
		return d.similar()
	case sourcePerson:
		return d.byPerson()
	case sourceCollection:
		return d.collection()
	case sourceTrending:
		return d.chart(d.reader.Trending, "Trending on TMDB.")
	case sourcePopular:
		return d.chart(d.reader.Popular, "Popular on TMDB.")
	case sourceUpcoming:
		return d.upcoming(), nil
	}
	return d.forYou(), nil
}

func (d *discovery) note(format string, args ...any) {
	d.notes = lists.AppendNew(d.notes, fmt.Sprintf(format, args...))
}

// goOnWithout keeps the failure of one part of a source. The reader lists an outage itself.
func (d *discovery) goOnWithout(err error) {
	if fault.Is(err, fault.Unconfigured) && !strings.Contains(fmt.Sprint(d.missing), fault.From(err).Message) {
		d.missing = facts.JoinFailures(d.missing, err)
	}
}

// whyNothing fails if an app that is down or missing may be why nothing was found. Otherwise it notes what to try.
func (d *discovery) whyNothing() error {
	var failure error
	for _, row := range d.reader.Unchecked() {
		// A setting that is off leaves a gap in every answer, and explains only one that has no titles to choose from.
		if row.Failure.Code != fault.Unconfigured || len(d.selection.Titles) == 0 {
			failure = facts.JoinFailures(failure, row.Failure)
		}
	}

	if failure = facts.JoinFailures(failure, d.missing); failure != nil {
		explained := *fault.From(failure)
		explained.Message = strings.Join(slices.Concat([]string{"No title can be listed.", explained.Message}, d.notes), " ")
		return &explained
	}

	if d.in.Source == sourceForYou && d.scope != scopeOutside {
		isBegun := func(p pick) bool { return !d.isNew(p) }
		if begun := d.admit(d.heldPicks(), isBegun); len(begun) > 0 {
			d.note("Left out, as already seen or begun: %s.", media.Count(len(begun), "title"))
		}
	}

	switch {
	case d.in.Source == sourceContinue && !d.in.Any():
		d.note("Nothing is begun or up next. The source for_you has something new.")
	case d.scope == scopeLibrary && d.in.Source != sourceContinue:
		d.note("Nothing in the library fits. Try fewer filters, or the scope any.")
	default:
		d.note("Nothing fits. Try fewer filters, or another source.")
	}
	return nil
}
