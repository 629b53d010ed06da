package seerr

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps/seerr"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// forecast is what was read to tell what Seerr will make of a request.
type forecast struct {
	rights   reading[media.RequestRights]
	quota    reading[media.RequestQuota]
	services reading[[]media.RequestService]
	// unread has a notice for each of those that failed.
	unread []string
}

// reading is the outcome of a read that may fail alone.
type reading[T any] struct {
	value T
	err   error
}

func (r *reading[T]) set(value T, err error) error {
	r.value = value
	r.err = err
	return err
}

// outlook is the forecast as a preview shows it.
type outlook struct {
	ActingAs *media.Requester `json:"actingAs,omitzero"`
	// WillWait is whether the request will wait for approval.
	WillWait *bool  `json:"needsApproval,omitzero"`
	Quota    *quota `json:"quota,omitzero"`
}

type quota struct {
	Unlimited bool   `json:"unlimited"`
	Remaining *int   `json:"remaining,omitzero"`
	Limit     int    `json:"limit,omitzero"`
	Unit      string `json:"unit,omitzero"`
	Days      int    `json:"days,omitzero"`
}

func (f *filing) lookAhead(ctx context.Context) {
	kind := f.in.MediaType
	ahead := &f.forecast

	ahead.unread, _ = readAll(
		leg{what: "the user's permissions", read: func() error { return ahead.rights.set(f.client.Rights(ctx, kind, f.in.Is4K)) }},
		leg{what: "the user's quota", read: func() error { return ahead.quota.set(f.client.Quota(ctx, f.client.User(), kind)) }},
		leg{what: "where Seerr would send it", read: func() error { return ahead.services.set(f.client.Services(ctx, seerr.ServiceFor(kind))) }},
	)
}

// checkRouting holds a user to the choices that Seerr's own pages give them. Its API takes any from anyone.
func (f *filing) checkRouting() error {
	in := f.in
	chooses := in.ServerID != nil || in.ProfileID != 0 || in.RootFolder != "" || in.LanguageProfileID != 0
	if !chooses || f.client.IsOwner() {
		return nil
	}

	rights := f.forecast.rights
	switch {
	case rights.err != nil:
		return rights.err
	case !rights.value.MayRoute:
		return seerr.Because(seerr.PermissionDenied, fault.NotPermitted, "Choosing a server, profile or folder needs Seerr's Advanced Requests permission, which this user lacks.").
			Fix("Leave out serverId, profileId, rootFolder and languageProfileId, or have Seerr's admin grant it under Users.")
	case in.ServerID == nil || rights.value.May4K:
		return nil
	case f.forecast.services.err != nil:
		return f.forecast.services.err
	}

	if service, _ := f.service(); service.Is4K {
		return seerr.Because(seerr.PermissionDenied, fault.NotPermitted, "Server %d is a 4K server, and this user lacks Seerr's permission for such 4K requests.", service.ID).
			Fix("Leave out serverId, or have Seerr's admin grant it under Users.")
	}
	return nil
}

func (f *filing) service() (media.RequestService, bool) {
	return media.ServiceTaking(f.forecast.services.value, f.in.ServerID, f.in.Is4K)
}

func (f *filing) outlook() *outlook {
	out := &outlook{}

	if rights := f.forecast.rights; rights.err == nil {
		out.ActingAs = &rights.value.User
		if rights.value.MayRequest {
			out.WillWait = new(!rights.value.AutoApproved)
		}
	}

	allowance := f.forecast.quota
	switch {
	case allowance.err != nil:
	case allowance.value.Limit == 0:
		out.Quota = &quota{Unlimited: true}
	default:
		out.Quota = &quota{Remaining: &allowance.value.Remaining, Limit: allowance.value.Limit, Unit: "movies", Days: allowance.value.Days}
		if f.title.Type == media.RequestTV {
			out.Quota.Unit = "seasons"
		}
	}
	return out
}

// quotaNeeded counts movies, or seasons.
func (f *filing) quotaNeeded() int {
	if f.title.Type == media.RequestMovie {
		return 1
	}

	fresh, _ := f.title.SplitSeasons(f.in.Seasons, f.in.Is4K)
	return len(fresh)
}

// duplicated returns the request for which Seerr refuses another, or nil. It looks only at a movie's oldest in that quality.
func (f *filing) duplicated() *media.Request {
	requests := f.title.EveryRequest()
	at := slices.IndexFunc(requests, func(r media.Request) bool { return r.Is4K == f.in.Is4K })
	if f.title.Type != media.RequestMovie || at < 0 || !requests[at].Open() {
		return nil
	}
	return &requests[at]
}

// refusal says why Seerr will file nothing, in the order of its own checks, or is blank. Seerr decides, so it stops nothing.
func (f *filing) refusal() string {
	rights := f.forecast.rights
	duplicated := f.duplicated()
	_, taken := f.title.SplitSeasons(f.in.Seasons, f.in.Is4K)

	switch {
	case rights.err == nil && !rights.value.MayRequest:
		return "This user lacks the permission for such a request, so Seerr will refuse it."
	case !f.forecast.quota.value.Allows(f.quotaNeeded()):
		return "It needs more than is left of this user's quota, so Seerr will refuse it."
	case f.title.Stock.Standard.Label == media.StockBlocklisted:
		return "It is blocklisted, so Seerr will refuse it."
	case duplicated != nil && duplicated.ID == 0:
		return "It is already requested, so Seerr will refuse it."
	case duplicated != nil:
		return fmt.Sprintf("It duplicates request %d, so Seerr will refuse it.", duplicated.ID)
	case f.quotaNeeded() == 0 && taken == nil:
		return "The show has no seasons yet, so Seerr will file nothing."
	case f.quotaNeeded() == 0:
		return "Every one of those seasons is already requested or owned, so Seerr will file nothing."
	}
	return ""
}

// deadEnd says why a request that Seerr accepts leads to no download, or is blank.
func (f *filing) deadEnd() string {
	_, routed := f.service()
	available := f.title.Stock.In(f.in.Is4K).Label == media.StockAvailable
	isShow := f.title.Type == media.RequestTV

	switch {
	case f.forecast.services.err == nil && !routed:
		return noServer(f.title.Type, f.in.ServerID) + ", so nothing would be downloaded."
	case available && isShow:
		return "Seerr counts the whole show as available and tells Sonarr of no request for such a show, so nothing would be downloaded."
	case available:
		return "It is already available, so nothing would be downloaded."
	case isShow && f.title.TVDBID == 0:
		return "The show has no TVDB id, so Seerr will drop the request on approving it."
	}
	return ""
}
