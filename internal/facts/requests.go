package facts

import (
	"context"
	"slices"

	"bosun/internal/apps/seerr"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Seerr is one of the Seerr instances.
type Seerr = stack.Member[*seerr.Client]

// Seerrs lists the Seerr instances, each acting as the reader's Seerr user.
func (r *Reader) Seerrs() []Seerr {
	members := stack.Having[*seerr.Client](r.stack)
	for i := range members {
		members[i].Client = members[i].Client.As(r.options.SeerrUser)
	}
	return members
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
		seesAll, err := from.Client.SeesAllRequests(ctx)
		if err != nil {
			return nil, err
		}
		if !seesAll {
			return nil, fault.New(fault.NotPermitted, "This connection's Seerr user sees only their own requests.").
				Fix("Give that user View Requests in Seerr.")
		}
		return from.Client.AllRequests(ctx, "all")
	})
}
