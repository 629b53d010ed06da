package facts

import (
	"context"
	"fmt"
	"slices"
	"time"

	"bosun/internal/media"
)

// Seerr answers an approval before it has called Sonarr or Radarr. These bound the wait for how that went.
const (
	handOffLooks = 12
	handOffPause = 250 * time.Millisecond
)

// Decider is the acting user of a Seerr.
type Decider struct {
	media.Requester
	// MayDecide is whether they may approve, decline and retry requests.
	MayDecide bool
}

// Decider returns who the reader's user is in a Seerr.
func (r *Reader) Decider(from Seerr) (Decider, error) {
	return readOnce(r, key{fact: "decider", instance: from.Name}, "who may decide requests", func(ctx context.Context) (Decider, error) {
		user, may, err := from.Client.MayDecide(ctx)
		return Decider{Requester: user, MayDecide: may}, err
	})
}

// RequestsIn lists the ids of a Seerr's pending or failed requests, oldest first.
func (r *Reader) RequestsIn(from Seerr, state media.RequestLabel) ([]int, error) {
	all, err := readOnce(r, key{fact: string(state) + " requests", instance: from.Name}, whatRequests, func(ctx context.Context) ([]media.Request, error) {
		return from.Client.AllRequests(ctx, string(state))
	})

	var ids []int
	for _, request := range all {
		ids = append(ids, request.ID)
	}
	slices.Sort(ids)
	return ids, err
}

// RequestCase is a request with all that bears on deciding it.
type RequestCase struct {
	// Request has no ID if it could not be read. Err is why it, its title or Seerr's servers could not.
	Request media.Request
	Err     error

	Title media.Requestable
	// Service is where it goes, if Routed.
	Service media.RequestService
	Routed  bool
}

// RequestCases reads some requests, in their order.
func (r *Reader) RequestCases(from Seerr, ids []int) []RequestCase {
	return readEach(r, ids, func(id int) RequestCase {
		request, err := readOnce(r, key{fact: fmt.Sprint("request ", id), instance: from.Name}, whatRequests, func(ctx context.Context) (media.Request, error) {
			return from.Client.Request(ctx, id)
		})
		if err != nil {
			return RequestCase{Err: err}
		}

		services, err := r.requestServices(from, request.Type)
		if err != nil {
			return RequestCase{Request: request, Err: err}
		}

		found := RequestCase{Request: request}
		found.Service, found.Routed = media.ServiceTaking(services, request.ServerID, request.Is4K)
		found.Title, found.Err = r.requestable(from, request.Type, request.TMDBID)
		return found
	})
}

// AwaitHandOff reads a request that was just approved until Seerr has handed it on, has failed to, or has had a few seconds.
// For a title that was in Sonarr or Radarr before, only a failure shows, so that takes all of the time.
func (r *Reader) AwaitHandOff(from Seerr, before media.Request) (media.Request, error) {
	for look := 1; ; look++ {
		now, err := from.Client.Request(r.ctx, before.ID)
		arrived := now.InService && !before.InService
		if err != nil || now.Status.Label != media.RequestApproved || arrived || look == handOffLooks {
			return now, err
		}
		r.sleep(handOffPause)
	}
}
