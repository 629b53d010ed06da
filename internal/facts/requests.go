package facts

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"

	"bosun/internal/apps/seerr"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const whatRequests = "requests"

// Seerr is one of the Seerr instances.
type Seerr = stack.Member[*seerr.Client]

// Seerrs lists the Seerr instances, each acting as the reader's Seerr user. For a bound
// caller that is its person's own user or nobody, and never the one that bosun is set up with.
func (r *Reader) Seerrs() []Seerr {
	members := stack.Having[*seerr.Client](r.stack)
	for i := range members {
		members[i].Client = r.actingClient(members[i].Client, i == 0)
	}
	return members
}

func (r *Reader) actingClient(client *seerr.Client, isFirst bool) *seerr.Client {
	person := r.options.bound

	switch {
	case person == nil:
		return client.As(r.options.SeerrUser)
	case !isFirst: // The same number is someone else in another Seerr.
		return client.OnlyAs(0)
	case person.SeerrUser != 0 || len(person.Unread) == 0:
		return client.OnlyAs(person.SeerrUser)
	}

	// Their user may be joined to an account that could not be read.
	var cause error
	for _, instance := range slices.Sorted(maps.Keys(person.Unread)) {
		cause = JoinFailures(cause, person.Unread[instance])
	}
	unknown := *fault.From(cause)
	unknown.Message = "This connection's Seerr user is unknown. " + unknown.Message
	return client.AsNobody(&unknown)
}

// RequestType is Seerr's word for a kind of title.
func RequestType(kind media.Kind) media.RequestType {
	if kind == media.KindSeries {
		return media.RequestTV
	}
	return media.RequestMovie
}

// requestKey holds one of a title's ids.
type requestKey struct {
	kind media.RequestType
	tmdb int
	tvdb int
}

func requestKeys(kind media.RequestType, tmdb, tvdb int) []requestKey {
	var keys []requestKey
	if tmdb != 0 {
		keys = append(keys, requestKey{kind: kind, tmdb: tmdb})
	}
	if tvdb != 0 {
		keys = append(keys, requestKey{kind: kind, tvdb: tvdb})
	}
	return keys
}

// requestIndex is everyone's requests, in every Seerr that could be read.
type requestIndex struct {
	byTitle map[requestKey][]media.Request
	failure error
}

// RequestsOf returns everyone's requests for a title, filled or not. With an error there may be more.
func (r *Reader) RequestsOf(title *media.Title) ([]media.Request, error) {
	index := r.requestIndex()

	var requests []media.Request
	for _, k := range requestKeys(RequestType(title.Kind), title.TMDB, title.TVDB) {
		for _, request := range index.byTitle[k] {
			seen := slices.ContainsFunc(requests, func(other media.Request) bool {
				return other.ID == request.ID && other.Created == request.Created
			})
			if !seen {
				requests = append(requests, request)
			}
		}
	}
	return requests, index.failure
}

func (r *Reader) requestIndex() *requestIndex {
	return joinOnce(r, key{fact: "requests by title"}, func() *requestIndex {
		parts, failure := fromEach(r.Seerrs(), r.everyonesRequests)

		index := &requestIndex{byTitle: map[requestKey][]media.Request{}, failure: failure}
		for _, part := range parts {
			for _, request := range part.Value {
				request.By.Instance = part.From.Name
				for _, k := range requestKeys(request.Type, request.TMDBID, request.TVDBID) {
					index.byTitle[k] = append(index.byTitle[k], request)
				}
			}
		}
		return index
	})
}

// everyonesRequests fails for a user who sees only their own, which would pass for all.
func (r *Reader) everyonesRequests(from Seerr) ([]media.Request, error) {
	k := key{fact: "everyone's requests", instance: from.Name}
	return readOnce(r, k, "who requested what", func(ctx context.Context) ([]media.Request, error) {
		sight, err := from.Client.Sight(ctx)
		if err != nil {
			return nil, err
		}
		if !sight.AllRequests {
			return nil, fault.New(fault.NotPermitted, "This connection's Seerr user sees only their own requests.").
				Fix("Give that user View Requests in Seerr.")
		}
		return from.Client.AllRequests(ctx, "all")
	})
}

// KindOf is the kind of title that a type of request is for.
func KindOf(requestType media.RequestType) media.Kind {
	if requestType == media.RequestTV {
		return media.KindSeries
	}
	return media.KindMovie
}

// Seerr's filters for its list of requests. "unavailable" is the pending and approved ones,
// but for those whose whole title is available or deleted.
const (
	filterUnavailable = "unavailable"
	filterPending     = "pending"
	filterApproved    = "approved"
	filterFailed      = "failed"
)

// filteredRequests joins one list of every Seerr that can be read, each newest first.
func (r *Reader) filteredRequests(filter string) []media.Request {
	fact := filter + " requests"
	return joinOnce(r, key{fact: fact}, func() []media.Request {
		parts, _ := fromEach(r.Seerrs(), func(from Seerr) ([]media.Request, error) {
			return readOnce(r, key{fact: fact, instance: from.Name}, whatRequests, func(ctx context.Context) ([]media.Request, error) {
				return from.Client.AllRequests(ctx, filter)
			})
		})

		var requests []media.Request
		for _, part := range parts {
			requests = append(requests, part.Value...)
		}
		return requests
	})
}

// OpenRequests returns the requests that the reader's user can see and that are still on their way.
func (r *Reader) OpenRequests() []media.Request {
	return r.filteredRequests(filterUnavailable)
}

// UnfilledRequests returns the pending, approved and failed requests that still lack something, newest first.
func (r *Reader) UnfilledRequests() []media.Request {
	var pending, approved, failed []media.Request
	r.Parallel(
		func() { pending = r.filteredRequests(filterPending) },
		func() { approved = r.filteredRequests(filterApproved) },
		func() { failed = r.filteredRequests(filterFailed) },
	)

	requests := lists.Where(slices.Concat(pending, approved), media.Request.Unfilled)
	requests = append(requests, failed...)
	slices.SortStableFunc(requests, func(a, b media.Request) int { return cmp.Or(cmp.Compare(b.Created, a.Created), b.ID-a.ID) })
	return requests
}

// VisibleRequestsOf returns the requests for a title as the reader's user may see them, oldest first.
// WholeLists has only the open ones that are in that user's lists.
func (r *Reader) VisibleRequestsOf(title *media.Title, breadth Breadth) []media.Request {
	kind := RequestType(title.Kind)

	var requests []media.Request
	if breadth == OneTitle && title.TMDB != 0 {
		for _, from := range r.Seerrs() {
			known, _ := r.requestable(from, kind, title.TMDB) // A failure is listed as unchecked.
			requests = append(requests, known.Requests...)
		}
		return requests
	}

	for _, request := range slices.Backward(r.OpenRequests()) {
		sameID := request.TMDBID == title.TMDB || title.TVDB != 0 && request.TVDBID == title.TVDB
		if request.Type == kind && sameID {
			requests = append(requests, request)
		}
	}
	return requests
}

// requestable returns what a Seerr knows of a title, without the names that the reader's user may not see.
func (r *Reader) requestable(from Seerr, kind media.RequestType, tmdb int) (media.Requestable, error) {
	k := key{fact: fmt.Sprint("requestable ", kind, " ", tmdb), instance: from.Name}
	return readOnce(r, k, whatRequests, func(ctx context.Context) (media.Requestable, error) {
		title, err := from.Client.Title(ctx, kind, tmdb)
		if err == nil && !from.Client.IsOwner() {
			r.withholdNames(from, &title)
		}
		return title, err
	})
}

func (r *Reader) withholdNames(from Seerr, title *media.Requestable) {
	// A failure is listed as unchecked, and leaves the user seeing only their own.
	sight := func() media.RequestSight {
		sight, _ := readOnce(r, key{fact: "sight", instance: from.Name}, "who may see requesters", from.Client.Sight)
		return sight
	}
	withheld := media.Requester{DisplayName: "another user", Withheld: true}

	for i, request := range title.Requests {
		if request.By.ID != from.Client.User() && !sight().AllRequests {
			title.Requests[i].By = withheld
		}
	}
	for i, issue := range title.OpenIssues {
		if issue.By.ID != from.Client.User() && !sight().AllIssues {
			title.OpenIssues[i].By = withheld
		}
	}
}

// SearchSeerr returns a Seerr's best matches for a term.
func (r *Reader) SearchSeerr(from Seerr, term string) ([]media.Requestable, error) {
	return r.searchSeerr(from, term, whatOutside)
}

func (r *Reader) searchSeerr(from Seerr, term, what string) ([]media.Requestable, error) {
	return readOnce(r, key{fact: "search " + term, instance: from.Name}, what, func(ctx context.Context) ([]media.Requestable, error) {
		found, err := from.Client.Search(ctx, term, 1, "")
		return found.Titles, err
	})
}
