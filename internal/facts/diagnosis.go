package facts

import (
	"cmp"
	"slices"
	"strconv"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Case is one title under diagnosis.
type Case struct {
	Title *Title
	Facts diagnose.Facts
	// Usual is where it would go in the first of the instances that lack it.
	Usual UsualPlace
}

// Coverage says how much of the stack a diagnosis reads.
type Coverage struct {
	// Managers are the Sonarrs and Radarrs to ask. One whose library has failed is asked nothing more.
	Managers []*stack.Arr
	// Requested is set when the titles come from a list of requests. Then it is of no interest who may
	// request them or whether a list excludes them, and a film's release dates have yet to be looked up.
	Requested bool
	// Counts picks the requests that count. Nil is all.
	Counts func(media.Request) bool
}

// NewCase starts the diagnosis of a title, once the managers' libraries have been asked for.
func (r *Reader) NewCase(title *Title, ask diagnose.Ask, managers []*stack.Arr) *Case {
	c := &Case{
		Title: title,
		Facts: diagnose.Facts{Now: r.Now().In(r.stack.Settings.Zone), Title: title.Title, Ask: ask},
	}

	own := lists.Where(managers, c.isManagedBy)
	if len(own) == 0 {
		r.Note("", "where requested "+string(title.Kind)+" titles stand",
			fault.New(fault.Unconfigured, "No instance here manages them.").Fix("Films need Radarr and series Sonarr."))
	}
	c.Facts.LibraryUnread = len(own) == 0 || slices.ContainsFunc(own, r.LibraryFailed)
	return c
}

func (c *Case) isManagedBy(arr *stack.Arr) bool {
	return arr.TitleKind() == c.Title.Kind
}

// ReadCases fills in the facts. Each app is read apart from the others, so one that hangs costs only its own.
func (r *Reader) ReadCases(cases []*Case, coverage Coverage) {
	if len(cases) == 0 {
		return
	}
	coverage.Managers = r.WorkingManagers(coverage.Managers)
	seerrs := r.Seerrs()
	servers := r.Servers()

	// These are by instance, and then by case.
	fromManagers := make([][]managerAnswer, len(coverage.Managers))
	fromSeerrs := make([][]*diagnose.Desk, len(seerrs))
	fromServers := make([][]diagnose.Server, len(servers))
	var backoffs map[string]media.Time

	reads := []func(){func() { backoffs = r.readBackoffs(cases) }}
	for i, arr := range coverage.Managers {
		reads = append(reads, func() { fromManagers[i] = r.readManagerAnswers(arr, cases, coverage) })
	}
	for i, from := range seerrs {
		reads = append(reads, func() { fromSeerrs[i] = r.readDesks(from, cases, coverage) })
	}
	for i, server := range servers {
		reads = append(reads, func() { fromServers[i] = r.readServerAnswers(server, cases, Cached) })
	}
	r.Parallel(reads...)

	for n, c := range cases {
		for i, arr := range coverage.Managers {
			if c.isManagedBy(arr) {
				c.addManager(arr, nth(fromManagers[i], n), backoffs)
			}
		}
		for _, desks := range fromSeerrs {
			c.addDesk(nth(desks, n))
		}
		for _, answers := range fromServers {
			c.Facts.Servers = append(c.Facts.Servers, nth(answers, n))
		}
		r.markRequesters(c)
		c.fillInName()
	}
}

// nth allows for a list that was never read.
func nth[T any](list []T, n int) T {
	if n >= len(list) {
		var none T
		return none
	}
	return list[n]
}

// known makes a fact of a read whose failure has been noted.
func known[T any](value T, err error) diagnose.Read[T] {
	if err != nil {
		return diagnose.Read[T]{}
	}
	return diagnose.Known(value)
}

func (c *Case) addManager(arr *stack.Arr, answer managerAnswer, backoffs map[string]media.Time) {
	switch {
	case answer.copy != nil:
		indexers := &answer.copy.Indexers.Value
		indexers.Resting = backoffsOf(indexers.Links, backoffs)
		c.Facts.Copies = append(c.Facts.Copies, answer.copy)

	case answer.lacking:
		if c.Facts.Lacking == nil {
			c.Usual = answer.usual
		}
		c.Facts.Lacking = append(c.Facts.Lacking, arr.Name)
		if answer.excluded {
			c.Facts.Excluding = append(c.Facts.Excluding, arr.Name)
		}

	default:
		c.Facts.LibraryUnread = true
	}

	if answer.lookedUp != nil {
		c.setRecord(answer.lookedUp)
	}
}

func (c *Case) addDesk(desk *diagnose.Desk) {
	switch {
	case desk == nil:
		c.Facts.DesksUnread = true
	case desk.Title.TMDBID != 0:
		c.Facts.Desks = append(c.Facts.Desks, *desk)
	}
}

// fillInName gives a title that only a request knew of its name and ids.
func (c *Case) fillInName() {
	if c.Title.Name != "" {
		return
	}

	record := *c.Title.Title
	if len(c.Facts.Desks) > 0 {
		inSeerr := c.Facts.Desks[0].Title
		record.Name = inSeerr.Name
		record.Year = inSeerr.Year
		record.TVDB = cmp.Or(record.TVDB, inSeerr.TVDBID)
	}
	record.Name = cmp.Or(record.Name, "TMDB "+strconv.Itoa(record.TMDB))
	c.setRecord(&record)
}

func (c *Case) setRecord(record *media.Title) {
	c.Title = &Title{Title: record, Copies: c.Title.Copies}
	c.Facts.Title = record
}
