package seerr

import (
	"context"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
)

// bareRefusal is the reason of a refusal that explain has yet to look into.
const bareRefusal = "bare_refusal"

// explain tells apart a missing permission, an unknown user and a wrong key, to which Seerr gives one answer.
func (c *Client) explain(ctx context.Context, r upstream.Request, status int) *fault.Error {
	var failure *fault.Error

	switch {
	case !openToEveryUser(r.Path) && c.accepts(ctx, c.user):
		failure = lacksPermission()
	case c.user != 0 && c.accepts(ctx, 0):
		failure = Because(AuthFailed, fault.Authentication, "%s takes the API key, but has no user %d.", c.instance.Name, c.user).
			Fix("Correct %s or the connection's Seerr user. The id ends the address of the user's page in Seerr.", c.instance.Setting("USER_ID"))
	default:
		failure = c.rejected(status)
	}

	failure.Status = status
	return failure
}

// openToEveryUser reports whether a route lets in a user who has no permission at all.
func openToEveryUser(path string) bool {
	first, _, _ := strings.Cut(path, "/")

	switch first {
	case "auth", "search", "movie", "tv", "discover", "genres", "person", "collection":
		return true
	}
	return path == "request"
}

// accepts reports whether Seerr takes the key together with that user.
func (c *Client) accepts(ctx context.Context, user int) bool {
	var me account
	err := c.api.Do(ctx, actingAs(user, upstream.Request{Path: "auth/me"}), &me)
	return err == nil && me.ID != 0
}

func (c *Client) rejected(status int) *fault.Error {
	failure := c.api.Rejected(status)
	failure.Reason = AuthFailed
	return failure
}

func lacksPermission() *fault.Error {
	return Because(PermissionDenied, fault.NotPermitted, "The Seerr user that bosun acts as lacks the permission for that.").
		Fix("Seerr's admin can grant it under Users. 4K requests, and other people's requests, each have their own.")
}
