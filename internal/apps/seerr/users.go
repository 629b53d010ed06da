package seerr

import (
	"context"
	"fmt"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type user struct {
	ID               int           `json:"id"`
	Username         string        `json:"username"`
	DisplayName      string        `json:"displayName"`
	JellyfinID       string        `json:"jellyfinUserId"`
	JellyfinUsername string        `json:"jellyfinUsername"`
	PlexID           upstream.Text `json:"plexId"`
	PlexUsername     string        `json:"plexUsername"`
}

func (u *user) requester() media.Requester {
	if u == nil {
		return media.Requester{DisplayName: "Unknown"}
	}

	requester := media.Requester{ID: u.ID, DisplayName: u.shownName()}
	if u.PlexID != "" {
		requester.Accounts = append(requester.Accounts, media.AccountKey(u.PlexID))
		requester.UniqueName = u.PlexUsername
	}
	// Seerr keeps an Emby account under the same name.
	if u.JellyfinID != "" {
		id := strings.ToLower(strings.ReplaceAll(u.JellyfinID, "-", ""))
		requester.Accounts = append(requester.Accounts, media.AccountKey(id))
	}
	return requester
}

// shownName skips any name that could hold an email address: displayName falls back to one, and usernames can be one.
func (u *user) shownName() string {
	for _, name := range []string{u.Username, u.JellyfinUsername, u.PlexUsername, u.DisplayName} {
		if shown := redact.Label(name); shown != "" && strings.LastIndex(name, "@") < 1 {
			return shown
		}
	}
	return fmt.Sprintf("User #%d", u.ID)
}

// The permission bits.
const (
	admin              = 1 << 1
	manageRequests     = 1 << 4
	requestAny         = 1 << 5
	autoApprove        = 1 << 7
	autoApproveMovie   = 1 << 8
	autoApproveTV      = 1 << 9
	request4K          = 1 << 10
	request4KMovie     = 1 << 11
	request4KTV        = 1 << 12
	requestAdvanced    = 1 << 13
	requestView        = 1 << 14
	autoApprove4K      = 1 << 15
	autoApprove4KMovie = 1 << 16
	autoApprove4KTV    = 1 << 17
	requestMovie       = 1 << 18
	requestTV          = 1 << 19
	manageIssues       = 1 << 20
	viewIssues         = 1 << 21
	createIssues       = 1 << 22
)

type account struct {
	user
	Permissions int64 `json:"permissions"`
}

// can reports whether the user has any of the permissions.
func (a account) can(permissions int64) bool { return a.Permissions&(admin|permissions) != 0 }

func (c *Client) me(ctx context.Context) (me account, err error) {
	if err = c.get(ctx, "auth/me", &me); err == nil && me.ID == 0 {
		err = c.misshapen("auth/me")
	}
	return me, err
}

// Rights reads whether the acting user may file such a request, and whether it would wait for approval.
func (c *Client) Rights(ctx context.Context, kind media.RequestType, is4K bool) (media.RequestRights, error) {
	me, err := c.me(ctx)
	if err != nil {
		return media.RequestRights{}, err
	}

	rights := media.RequestRights{User: me.requester(), MayRoute: me.can(manageRequests | requestAdvanced)}
	rights.May4K, _ = me.mayRequest(kind, true)
	rights.MayRequest, rights.AutoApproved = me.mayRequest(kind, is4K)
	return rights, nil
}

func (a account) mayRequest(kind media.RequestType, is4K bool) (may, autoApproved bool) {
	isShow := kind == media.RequestTV

	switch {
	case isShow && is4K:
		return a.can(request4K | request4KTV), a.can(manageRequests | autoApprove4K | autoApprove4KTV)
	case isShow:
		return a.can(requestAny | requestTV), a.can(manageRequests | autoApprove | autoApproveTV)
	case is4K:
		return a.can(request4K | request4KMovie), a.can(manageRequests | autoApprove4K | autoApprove4KMovie)
	}
	return a.can(requestAny | requestMovie), a.can(manageRequests | autoApprove | autoApproveMovie)
}

// Quota reads a user's allowance of movies, or of seasons. Another user's needs the right to manage users.
func (c *Client) Quota(ctx context.Context, userID int, kind media.RequestType) (media.RequestQuota, error) {
	var quotas map[media.RequestType]*struct {
		Limit      int  `json:"limit"`
		Used       int  `json:"used"`
		Days       int  `json:"days"`
		Restricted bool `json:"restricted"`
	}
	path := fmt.Sprintf("user/%d/quota", userID)
	if err := c.get(ctx, path, &quotas); err != nil {
		return media.RequestQuota{}, err
	}
	q := quotas[kind]
	if q == nil {
		return media.RequestQuota{}, c.misshapen(path)
	}
	return media.RequestQuota{Limit: q.Limit, Used: q.Used, Remaining: max(0, q.Limit-q.Used), Days: q.Days, Restricted: q.Restricted}, nil
}

// Sight reads whose requests and issues the user may see. Seerr holds its lists to that, but not a title's details.
func (c *Client) Sight(ctx context.Context) (media.RequestSight, error) {
	me, err := c.me(ctx)
	if err != nil {
		return media.RequestSight{}, err
	}
	if c.confined {
		return media.RequestSight{}, nil
	}
	return media.RequestSight{AllRequests: me.can(manageRequests | requestView), AllIssues: me.can(manageIssues | viewIssues)}, nil
}

// MayDecide reads who the acting user is, and whether they may approve, decline and retry requests.
func (c *Client) MayDecide(ctx context.Context) (media.Requester, bool, error) {
	me, err := c.me(ctx)
	return me.requester(), me.can(manageRequests), err
}
