package mediatools

import (
	"cmp"
	"context"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

const requestsAPage = 50

// openLibraries reads the libraries' snapshots, and sets aside the managers that do not answer.
func (q *inquiry) openLibraries(ctx context.Context) {
	asked := q.managing(q.in.kind())
	parts, _ := fromManagers(ctx, q.survey, asked, "its library", func(arr *stack.Arr) (*library.Snapshot, error) { return arr.Library.Snapshot(ctx, false) })
	q.managers = nil
	for _, part := range parts {
		q.managers = append(q.managers, part.From)
	}
	q.down = slices.DeleteFunc(asked, func(arr *stack.Arr) bool { return slices.Contains(q.managers, arr) })
}

func (q *inquiry) newMatter(w *work, ask diagnose.Ask) *matter {
	ask.Viewer = q.in.User
	m := &matter{work: w, Facts: diagnose.Facts{Now: q.Now().In(q.Stack.Settings.Zone), Title: w.Title, Ask: ask}}
	m.LibraryUnread = slices.ContainsFunc(q.down, func(arr *stack.Arr) bool { return arr.TitleKind() == w.Kind })
	if !m.LibraryUnread && len(q.managing(w.Kind)) == 0 {
		m.LibraryUnread = q.missed("", "where requested "+string(w.Kind)+" titles stand",
			fault.New(fault.Unconfigured, "No instance here manages them.").Fix("Films need Radarr and series Sonarr."))
	}
	return m
}

// namedTitle returns the one title that the caller means, or none if that is open.
func (q *inquiry) namedTitle(ctx context.Context) ([]*matter, error) {
	n := q.in.titleArgs
	if err := q.mustManage(n.kind()); err != nil {
		return nil, err
	}
	briefly(ctx, q.openLibraries)
	var found resolution
	var err error
	briefly(ctx, func(ctx context.Context) {
		if len(q.managers) > 0 {
			// Its only failure here is an app's, which is noted.
			found, err = scope{reader: q.reader.WithContext(ctx), managers: q.managers}.resolve(n, forReading)
		}
		if found.title != nil && len(q.down) > 0 && !n.is(found.title.Title) {
			// Part of a name may fit a title in the library that is down just as well.
			found = ambiguous(n, []*work{found.title})
		}
		// Seerr also knows what a library that is down would, and shows that Sonarr cannot look up.
		if found.title == nil && (found.candidates == nil || len(q.down) > 0) {
			if w := q.knownToSeerr(ctx, n); w != nil {
				found = resolution{title: w}
			}
		}
	})
	switch {
	case found.title != nil:
		ask := diagnose.Ask{Episode: q.in.Episode}
		if q.in.Season != nil && found.title.Kind == media.KindSeries {
			if ask.Seasons = []int{*q.in.Season}; !q.in.narrows() {
				q.note("Season 0 is the specials. For the whole series, leave season out.")
			}
		}
		return []*matter{q.newMatter(found.title, ask)}, nil
	case found.candidates != nil:
		q.result.Candidates = found.candidates
		q.note("%s %s", found.refusal.Message, found.refusal.Remedy)
	case len(q.down) > 0 || err != nil:
		q.note("%s was not found in what could be read.", n)
	default:
		return nil, found.refusal
	}
	return nil, nil
}

// knownToSeerr returns the only title that Seerr knows by that very name or id, or nil.
func (q *inquiry) knownToSeerr(ctx context.Context, n titleArgs) *work {
	if len(q.seerrs) == 0 {
		return nil
	}
	found, err := q.seerrs[0].Client.Search(ctx, n.term(), 1, "")
	q.missed(q.seerrs[0].Name, "titles outside the library", err)
	var works []*work
	for _, t := range found.Titles {
		title := &media.Title{Kind: kindOf(t.Type), Name: t.Name, Year: t.Year, TMDB: t.TMDBID, TVDB: n.TVDB}
		managed := slices.ContainsFunc(slices.Concat(q.managers, q.down), func(arr *stack.Arr) bool { return arr.TitleKind() == title.Kind })
		if managed && (n.hasID() && !n.contradicts(title) || !n.hasID() && n.is(title)) {
			works = append(works, q.workOf(ctx, title))
		}
	}
	if len(works) != 1 {
		return nil
	}
	return works[0]
}

// workOf finds in the libraries a title that Seerr knows.
func (q *inquiry) workOf(ctx context.Context, t *media.Title) *work {
	query := library.Query{TMDB: t.TMDB}
	if t.Kind == media.KindSeries && t.TVDB != 0 {
		query = library.Query{TVDB: t.TVDB}
	}
	works, _ := q.inLibraries(ctx, t.Kind, query)
	if len(works) == 0 {
		return &work{Title: t}
	}
	own := *works[0].Title
	own.TMDB = t.TMDB
	return &work{Title: &own, Copies: works[0].Copies}
}

// requestedTitles returns one page of the titles that are requested and not yet there, the latest request first.
func (q *inquiry) requestedTitles(ctx context.Context) (matters []*matter, err error) {
	if len(q.seerrs) == 0 {
		return nil, fault.New(fault.Unconfigured, "Requests need Seerr, which is not configured.").Fix("Name a title, or list what is missing with media_find.")
	}
	var requests []media.Request
	briefly(ctx, func(ctx context.Context) {
		answers := make([][]media.Request, 2*len(q.seerrs))
		reads := []func(){func() { q.openLibraries(ctx) }}
		for at := range answers {
			// Seerr's "unavailable" leaves out the failed ones.
			m, filter := q.seerrs[at/2], []string{"unavailable", "failed"}[at%2]
			reads = append(reads, func() {
				list, err := m.Client.AllRequests(ctx, filter)
				answers[at] = list
				q.missed(m.Name, "requests", err)
			})
		}
		q.together(reads...)
		requests = slices.Concat(answers...)
	})
	slices.SortStableFunc(requests, func(a, b media.Request) int { return cmp.Compare(b.Created, a.Created) })

	var titles []*media.Title
	seasons := map[facts.TitleKey][]int{}
	for _, r := range requests {
		key := facts.TitleKey{Kind: kindOf(r.Type), ExternalID: r.TMDBID}
		if !q.covers(key.Kind, r) {
			continue
		}
		if _, seen := seasons[key]; !seen {
			titles = append(titles, &media.Title{Kind: key.Kind, TMDB: r.TMDBID, TVDB: r.TVDBID})
		}
		seasons[key] = slices.Compact(slices.Sorted(slices.Values(slices.Concat(seasons[key], r.Seasons))))
	}
	page := max(q.in.Page, 1)
	if len(titles) > page*requestsAPage {
		q.note("%d titles are requested. For the older ones, call again with page %d.", len(titles), page+1)
	} else if len(titles) == 0 && len(q.unchecked()) == 0 {
		q.note("No request is open.")
	}
	for _, t := range titles[min(len(titles), (page-1)*requestsAPage):min(len(titles), page*requestsAPage)] {
		matters = append(matters, q.newMatter(q.workOf(ctx, t), diagnose.Ask{Seasons: seasons[facts.TitleKey{Kind: t.Kind, ExternalID: t.TMDB}]}))
	}
	q.result.Examined = new(len(matters))
	return matters, nil
}

// covers reports whether a request is within the call's type and instance. Of an app's several instances, one answers for one quality.
func (q *inquiry) covers(kind media.Kind, r media.Request) bool {
	if q.in.Instance == "" {
		return cmp.Or(q.in.kind(), kind) == kind
	}
	return slices.ContainsFunc(slices.Concat(q.managers, q.down), func(arr *stack.Arr) bool {
		return arr.TitleKind() == kind && (len(q.Stack.ArrsOf(arr.App.Name)) == 1 || diagnose.Named4K(arr.Name) == r.Is4K)
	})
}
