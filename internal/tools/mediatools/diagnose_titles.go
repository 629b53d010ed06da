package mediatools

import (
	"context"
	"slices"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
	"bosun/internal/tools/titles"
)

const requestsPerPage = 50

// working returns a scope of the call's managers whose library could be read.
func (d *diagnoser) working(reader *facts.Reader) scope {
	return scope{reader: reader, managers: reader.WorkingManagers(d.managers)}
}

func (d *diagnoser) anyLibraryFailed() bool {
	return slices.ContainsFunc(d.managers, d.reader.LibraryFailed)
}

// namedCase returns the one title that the caller means, or none if that is open.
func (d *diagnoser) namedCase(ctx context.Context) ([]*facts.Case, error) {
	name := d.in.Name
	if err := d.working(d.reader).mustManage(name.Kind()); err != nil {
		return nil, err
	}

	var found resolution
	var unread error
	d.stage(ctx, func(reader *facts.Reader) { reader.OpenLibraries(d.managers) })
	d.stage(ctx, func(reader *facts.Reader) { found, unread = d.resolve(reader, name) })

	switch {
	case found.title != nil:
		return []*facts.Case{d.reader.NewCase(found.title, d.askAbout(found.title), d.managers)}, nil
	case found.candidates != nil:
		d.result.Candidates = found.candidates
		d.note("%s %s", found.refusal.Message, found.refusal.Remedy)
	case d.anyLibraryFailed() || unread != nil:
		d.note("%s was not found in what could be read.", name)
	default:
		return nil, found.refusal
	}
	return nil, nil
}

func (d *diagnoser) askAbout(title *facts.Title) diagnose.Ask {
	ask := diagnose.Ask{Episode: d.in.Episode, Viewer: d.in.User}
	if d.in.Season == nil || title.Kind != media.KindSeries {
		return ask
	}

	ask.Seasons = []int{*d.in.Season}
	if !d.in.aboutEpisodes() {
		d.note("Season 0 is the specials. For the whole series, leave season out.")
	}
	return ask
}

// resolve goes on without the apps that are down. Its error is an app's, which the reader has noted.
func (d *diagnoser) resolve(reader *facts.Reader, name titles.Name) (found resolution, err error) {
	if working := d.working(reader); len(working.managers) > 0 {
		found, err = working.resolve(name, forReading)
	}

	// Part of a name may fit a title in the library that is down just as well.
	if found.title != nil && d.anyLibraryFailed() && !name.IsTitle(found.title) {
		found = ambiguous(name, []*facts.Title{found.title})
	}

	// Seerr also knows what a library that is down would, and shows that Sonarr cannot look up.
	if found.title == nil && (found.candidates == nil || d.anyLibraryFailed()) {
		if title := d.resolveInSeerr(reader, name); title != nil {
			found = resolution{title: title}
		}
	}
	return found, err
}

// resolveInSeerr returns the only title that Seerr knows by that very name or id, or nil.
func (d *diagnoser) resolveInSeerr(reader *facts.Reader, name titles.Name) *facts.Title {
	seerrs := reader.Seerrs()
	if len(seerrs) == 0 {
		return nil
	}
	matches, err := reader.SearchSeerr(seerrs[0], name.Term())
	if err != nil {
		return nil
	}

	var fitting []*media.Title
	for _, match := range matches {
		title := &media.Title{Kind: facts.KindOf(match.Type), Name: match.Name, Year: match.Year, TMDB: match.TMDBID, TVDB: name.TVDB}
		managed := slices.ContainsFunc(d.managers, func(arr *stack.Arr) bool { return arr.TitleKind() == title.Kind })

		fits := name.Is(title)
		if name.HasID() {
			fits = !name.Contradicts(title)
		}
		if managed && fits {
			fitting = append(fitting, title)
		}
	}

	if len(fitting) != 1 {
		return nil
	}
	return d.withCopies(fitting[0])
}

// withCopies finds in the libraries a title that Seerr knows.
func (d *diagnoser) withCopies(title *media.Title) *facts.Title {
	query := library.Query{TMDB: title.TMDB}
	if title.Kind == media.KindSeries && title.TVDB != 0 {
		query = library.Query{TVDB: title.TVDB}
	}

	held, _ := d.reader.Titles(d.working(d.reader).managing(title.Kind), query, facts.Cached) // These have been read.
	if len(held) == 0 {
		return &facts.Title{Title: title}
	}

	// Sonarr may lack the TMDB id that Seerr knows the series by.
	record := *held[0].Title
	record.TMDB = title.TMDB
	return &facts.Title{Title: &record, Copies: held[0].Copies}
}

// requestedCases returns one page of the titles that are requested and not yet there, the latest request first.
func (d *diagnoser) requestedCases(ctx context.Context) ([]*facts.Case, error) {
	if len(d.reader.Seerrs()) == 0 {
		return nil, fault.New(fault.Unconfigured, "Requests need Seerr, which is not configured.").
			Fix("Name a title, or list what is missing with media_find.")
	}

	var requests []media.Request
	d.stage(ctx, func(reader *facts.Reader) {
		reader.Parallel(
			func() { reader.OpenLibraries(d.managers) },
			func() { requests = reader.UnfilledRequests() },
		)
	})
	requested := groupByTitle(lists.Where(requests, d.coversRequest))

	page := max(d.in.Page, 1)
	start := min(len(requested), (page-1)*requestsPerPage)
	end := min(len(requested), page*requestsPerPage)
	switch {
	case end < len(requested):
		d.note("%d titles are requested. For the older ones, call again with page %d.", len(requested), page+1)
	case len(requested) == 0 && len(d.reader.Unchecked()) == 0:
		d.note("No request is open.")
	}

	cases := lists.Map(requested[start:end], func(r *requestedTitle) *facts.Case {
		ask := diagnose.Ask{Seasons: r.seasons, Viewer: d.in.User}
		return d.reader.NewCase(d.withCopies(r.title), ask, d.managers)
	})
	d.result.Examined = new(len(cases))
	return cases, nil
}

// requestedTitle is a title with the seasons of all its requests, sorted.
type requestedTitle struct {
	title   *media.Title
	seasons []int
}

// groupByTitle keeps the order of each title's first request.
func groupByTitle(requests []media.Request) []*requestedTitle {
	type tmdbKey struct {
		kind media.RequestType
		id   int
	}

	var titles []*requestedTitle
	byKey := map[tmdbKey]*requestedTitle{}
	for _, request := range requests {
		key := tmdbKey{kind: request.Type, id: request.TMDBID}
		requested := byKey[key]
		if requested == nil {
			title := &media.Title{Kind: facts.KindOf(request.Type), TMDB: request.TMDBID, TVDB: request.TVDBID}
			requested = &requestedTitle{title: title}
			byKey[key] = requested
			titles = append(titles, requested)
		}

		requested.seasons = lists.AppendNew(requested.seasons, request.Seasons...)
		slices.Sort(requested.seasons)
	}
	return titles
}

// coversRequest reports whether a request is within the call's type and instance.
// Where an app has several instances, each answers for either the 4K requests or the others.
func (d *diagnoser) coversRequest(request media.Request) bool {
	kind := facts.KindOf(request.Type)
	if d.in.Instance == "" {
		return d.in.Kind() == "" || d.in.Kind() == kind
	}

	return slices.ContainsFunc(d.managers, func(arr *stack.Arr) bool {
		isOnly := len(d.call.Stack.ArrsOf(arr.App.Name)) == 1
		return arr.TitleKind() == kind && (isOnly || diagnose.Named4K(arr.Name) == request.Is4K)
	})
}
