package seerr

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type request struct {
	ID          int               `json:"id"`
	Type        media.RequestType `json:"type"`
	Status      int               `json:"status"`
	Is4K        bool              `json:"is4k"`
	ServerID    *int              `json:"serverId"`
	ProfileName string            `json:"profileName"`
	ProfileID   int               `json:"profileId"`
	RootFolder  string            `json:"rootFolder"`
	RequestedBy *user             `json:"requestedBy"`
	CreatedAt   media.Time        `json:"createdAt"`
	UpdatedAt   media.Time        `json:"updatedAt"`
	Seasons     []struct {
		Number int `json:"seasonNumber"`
	} `json:"seasons"`
	Media struct {
		stock
		Type             media.RequestType `json:"mediaType"`
		TMDBID           int               `json:"tmdbId"`
		TVDBID           int               `json:"tvdbId"`
		Seasons          []seasonStock     `json:"seasons"`
		LastSeasonChange media.Time        `json:"lastSeasonChange"`
		IDInService      int               `json:"externalServiceId"`
		IDInService4K    int               `json:"externalServiceId4k"`
	} `json:"media"`
}

func (l labeller) request(r request) media.Request {
	out := media.Request{
		ID: r.ID, Type: media.RequestMovie, TMDBID: r.Media.TMDBID, TVDBID: r.Media.TVDBID, Status: requestState(r.Status), Stock: l.stock(r.Media.stock),
		Is4K: r.Is4K, By: r.RequestedBy.requester(), ServerID: r.ServerID, ProfileName: redact.Label(r.ProfileName), Created: r.CreatedAt, Updated: r.UpdatedAt,
	}
	out.ProfileID = r.ProfileID
	out.RootFolder = redact.Plain(r.RootFolder, redact.TitleCap)
	if cmp.Or(r.Type, r.Media.Type) == media.RequestTV {
		out.Type = media.RequestTV
		out.SeasonStock = l.seasons(r.Media.Seasons)
		out.LastSeasonArrived = r.Media.LastSeasonChange
	}

	out.InService = r.Media.IDInService != 0
	if r.Is4K {
		out.InService = r.Media.IDInService4K != 0
	}

	for _, season := range r.Seasons {
		out.Seasons = append(out.Seasons, season.Number)
	}
	slices.Sort(out.Seasons)
	out.Seasons = slices.Compact(out.Seasons)
	return out
}

func (c *Client) Request(ctx context.Context, id int) (media.Request, error) {
	var r request
	path := fmt.Sprintf("request/%d", id)
	err := c.get(ctx, path, &r)
	if err := c.confineRequest(id, r, err); err != nil {
		return media.Request{}, err
	}
	if r.ID == 0 {
		return media.Request{}, c.misshapen(path)
	}
	return c.labeller(ctx).request(r), nil
}

// Requests reads one page. A user who may not see other people's requests gets
// only their own, and requests for blocklisted titles are in no list.
func (c *Client) Requests(ctx context.Context, q media.RequestQuery) (media.Page[media.Request], error) {
	if c.noUser == nil && q.By != 0 && c.hides(q.By) {
		return media.Page[media.Request]{}, onlyOwn()
	}
	if c.confined {
		q.By = c.user
	}

	values := url.Values{
		"take": {strconv.Itoa(q.Take)}, "skip": {strconv.Itoa(q.Skip)}, "filter": {cmp.Or(q.Filter, "all")}, "sort": {cmp.Or(q.Sort, "added")},
	}
	// Older servers refuse these two even with their default values.
	if q.Ascending {
		values.Set("sortDirection", "asc")
	}
	if q.Type != "" {
		values.Set("mediaType", string(q.Type))
	}
	if q.By != 0 {
		values.Set("requestedBy", strconv.Itoa(q.By))
	}
	var answer struct {
		PageInfo struct {
			Results int `json:"results"`
		} `json:"pageInfo"`
		Results []request `json:"results"`
	}
	var page media.Page[media.Request]
	if err := c.do(ctx, upstream.Request{Path: "request", Query: values}, &answer); err != nil {
		return page, err
	}
	if answer.Results == nil {
		return page, c.misshapen("request")
	}
	labels := c.labeller(ctx)
	for _, r := range answer.Results {
		if c.hides(r.RequestedBy.requester().ID) {
			return media.Page[media.Request]{}, Because(UnsupportedFilter, fault.Unsupported, "This server cannot list one user's requests alone.").Fix("Seerr's admin must update it.")
		}
		page.Records = append(page.Records, labels.request(r))
	}
	page.Total = answer.PageInfo.Results
	return page, nil
}

const (
	walkPageSize = 250
	maxWalked    = 100_000
)

// AllRequests reads every page of a filter, newest first. A list that cannot be finished is an error, never a shorter list.
func (c *Client) AllRequests(ctx context.Context, filter string) ([]media.Request, error) {
	var all []media.Request
	// A request filed meanwhile pushes a row onto the next page too.
	seen := map[int]bool{}
	for skip := 0; skip < maxWalked; {
		page, err := c.Requests(ctx, media.RequestQuery{Filter: filter, Take: walkPageSize, Skip: skip})
		if err != nil {
			return nil, err
		}
		before := len(all)
		for _, r := range page.Records {
			if !seen[r.ID] {
				seen[r.ID], all = true, append(all, r)
			}
		}
		if skip += len(page.Records); skip >= page.Total {
			return all, nil
		}
		if len(all) == before {
			break
		}
	}
	return nil, fault.New(fault.Unexpected, "%s's list of requests could not be read to its end.", c.instance.Name).Fix("Try again, or with a narrower filter.")
}

// File posts a request. The Stock that comes back is from before the hand-off.
func (c *Client) File(ctx context.Context, body media.NewRequest) (media.Request, error) {
	var filed request
	var status int
	err := c.do(ctx, upstream.Request{Method: http.MethodPost, Path: "request", Body: body, Seen: func(s int, _ http.Header) { status = s }}, &filed)
	switch {
	case err != nil:
		return media.Request{}, err
	case status == http.StatusAccepted:
		return media.Request{}, Because(NoSeasonsAvailable, fault.Conflict, "Every one of those seasons is already requested or owned, so nothing was filed.").
			Fix("See seerr_get_media for the latest request, or ask for other seasons.")
	case filed.ID == 0:
		return media.Request{}, Because(RequestNotCreated, fault.Rejection, "Seerr answered with success but kept no request.").
			Fix("The show may lack a TVDB id on TMDB, without which Seerr drops it. Add the id there, or have the show added to Sonarr directly.")
	}
	return c.labeller(ctx).request(filed), nil
}

// Decide approves, declines or retries a request. Seerr does so whatever state the request is in,
// and answers before it has handed an approved one on.
func (c *Client) Decide(ctx context.Context, id int, verdict media.Verdict) error {
	var decided request
	path := fmt.Sprintf("request/%d/%s", id, verdict)
	if err := c.do(ctx, upstream.Request{Method: http.MethodPost, Path: path}, &decided); err != nil {
		return err
	}
	if decided.Status == 0 {
		return c.misshapen(path)
	}
	return nil
}
