package facts

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// freshEnough is the age up to which an index is as good as a fresh one.
const freshEnough = 5 * time.Second

// readServerAnswers reads one server's part of every case, in their order. It is nil if the server cannot be read.
func (r *Reader) readServerAnswers(server Server, cases []*Case, freshness Freshness) []diagnose.Server {
	index, err := r.Index(server, freshness)
	if err != nil {
		return nil
	}

	answers := readEach(r, cases, func(c *Case) diagnose.Server {
		answer := diagnose.Server{Name: server.Name, FixMatch: server.App.FixMatch, Index: index, Entries: map[string][]*media.Item{}}
		for _, item := range index.Find(c.Title.Kind, c.Title.ProviderIDs()) {
			entries, err := r.entriesOf(server, item)
			// A title that has gone since the index was taken has none.
			if err != nil && !fault.Is(err, fault.StaleReference) {
				r.Note(server.Name, "which files are playable", err)
				continue
			}
			answer.Entries[item.ID] = entries
		}
		return answer
	})

	var asked []*media.Item
	for n, answer := range answers {
		for _, entries := range answer.Entries {
			asked = append(asked, lists.Where(entries, cases[n].Facts.Includes)...)
		}
	}
	slices.SortFunc(asked, func(a, b *media.Item) int { return strings.Compare(a.ID, b.ID) })

	viewers := r.readViewers(server, cases[0].Facts.Viewer, asked)
	for n := range answers {
		answers[n].Viewers = slices.Clone(viewers)
	}
	return answers
}

// entriesOf returns a series' episodes, or a film, with all of their files.
func (r *Reader) entriesOf(server Server, title *media.Item) ([]*media.Item, error) {
	var entries []*media.Item
	var err error
	switch {
	case title.Kind == media.KindSeries:
		entries, err = server.Client.Episodes(r.ctx, title.ID)
	case title.MorePaths:
		entries = make([]*media.Item, 1)
		entries[0], err = server.Client.Item(r.ctx, title.ID)
	default:
		return []*media.Item{title}, nil
	}
	if err != nil {
		return nil, err
	}

	for _, entry := range entries {
		entry.LibraryID = title.LibraryID
	}
	return entries, nil
}

// readViewers reads what the named user may watch of the items, or with no name what everyone may.
func (r *Reader) readViewers(server Server, name string, items []*media.Item) []diagnose.Viewer {
	if name == "" && len(items) == 0 {
		return nil
	}
	accounts, err := r.Accounts(server)
	ambiguous := false
	if name != "" {
		accounts, ambiguous, err = r.AccountsNamed(server, name)
	}
	if err != nil || ambiguous || len(accounts) == 0 || len(items) == 0 {
		return nil
	}

	table, err := server.Client.Access(r.ctx, lists.Map(accounts, func(a media.Account) string { return a.ID }), items)
	if err != nil {
		r.Note(server.Name, whoMayWatch, err)
		return nil
	}

	viewers := lists.Map(accounts, func(a media.Account) diagnose.Viewer {
		return diagnose.Viewer{Account: a, Waiting: name != "", Access: table[a.ID]}
	})
	if name != "" {
		r.noteUnknownAccess(server, viewers, items)
	}
	return viewers
}

func (r *Reader) noteUnknownAccess(server Server, viewers []diagnose.Viewer, items []*media.Item) {
	for _, viewer := range viewers {
		item, found := lists.Find(items, func(item *media.Item) bool { return viewer.Access[item.ID].Unknown() })
		if !found {
			continue
		}

		access := viewer.Access[item.ID]
		r.Note(server.Name, whoMayWatch, fault.New(fault.PartialFailure, "%s lists %q, but whether %s may watch it is not known: %s.",
			server.Name, item.Label(), viewer.Name, cmp.Or(access.Detail, "it has just left the server")).Fix("%s", cmp.Or(access.Fix, "Try again.")))
	}
}

// markRequesters says which of the servers' accounts wait for a title, unless a user was named.
func (r *Reader) markRequesters(c *Case) {
	if c.Facts.Viewer != "" {
		return
	}

	for _, server := range c.Facts.Servers {
		all := lists.Map(server.Viewers, func(v diagnose.Viewer) media.Account { return v.Account })

		var waiting []media.Account
		for _, desk := range c.Facts.Desks {
			for _, request := range desk.Title.Requests {
				request.By.Instance = desk.Name
				waiting = append(waiting, r.requesterAccounts(request.By, server.Name, all)...)
			}
		}
		for i, account := range all {
			server.Viewers[i].Waiting = slices.Contains(waiting, account)
		}
	}
}

// RefreshServers reads the cases again from a fresh index of each named server whose cached one was not new.
// It follows ReadCases, and reports whether it read anything.
func (r *Reader) RefreshServers(cases []*Case, names []string) bool {
	if len(cases) == 0 || r.ctx.Err() != nil {
		return false
	}

	var reads []func()
	for i, server := range r.Servers() {
		index := cases[0].Facts.Servers[i].Index
		if !slices.Contains(names, server.Name) || index == nil || r.Now().Sub(index.Taken) <= freshEnough {
			continue
		}

		reads = append(reads, func() {
			answers := r.readServerAnswers(server, cases, Fresh)
			for n, c := range cases {
				c.Facts.Servers[i] = nth(answers, n)
			}
		})
	}
	r.Parallel(reads...)

	for _, c := range cases {
		r.markRequesters(c)
	}
	return len(reads) > 0
}
