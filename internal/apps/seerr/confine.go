package seerr

import (
	"fmt"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// NoUser is the reason for refusing a person who has no user in Seerr.
const NoUser = "no_seerr_user"

// OnlyAs returns a client that acts as one user and returns nothing of anyone else, whatever that user's permissions.
func (c *Client) OnlyAs(user int) *Client {
	if user == 0 {
		return c.AsNobody(Because(NoUser, fault.NotPermitted, "This connection's person has no user in %s, so they cannot request, report or list anything there.", c.instance.Name).
			Fix("bosun's owner can give them one, and join it to them under people in the settings."))
	}

	other := *c
	other.user = user
	other.confined = true
	return &other
}

// AsNobody returns a client that reads only what is the same for every user. It refuses the rest with why.
func (c *Client) AsNobody(why *fault.Error) *Client {
	other := *c
	other.confined = true
	other.noUser = why
	return &other
}

// HasUser returns why the client has no user to act as, or nil.
func (c *Client) HasUser() error {
	if c.noUser == nil {
		return nil
	}
	return new(*c.noUser)
}

// permit holds a confined client to its own user's routes. Every request passes it.
func (c *Client) permit(r upstream.Request) error {
	if !c.confined {
		return nil
	}

	isRead := r.Method == "" || r.Method == http.MethodGet
	switch {
	case isRead && isImpersonal(r.Path):
		return nil
	case c.noUser != nil:
		return fault.Unsent(c.HasUser())
	case isRead && c.isOwnRead(r.Path), r.Method == http.MethodPost && (r.Path == "request" || r.Path == "issue"):
		return nil
	}
	return fault.Unsent(onlyOwn())
}

// isImpersonal reports whether a route tells of titles and settings, and of no user.
func isImpersonal(path string) bool {
	first, _, _ := strings.Cut(path, "/")

	switch first {
	case "status", "search", "movie", "tv", "genres", "person", "collection", "service":
		return true
	case "discover":
		return path != "discover/watchlist"
	}
	return path == "settings/public"
}

// isOwnRead reports whether a route is the user's own, or has an answer that its reader cuts down to that.
func (c *Client) isOwnRead(path string) bool {
	first, _, _ := strings.Cut(path, "/")
	return path == "auth/me" || first == "request" || strings.HasPrefix(path, "issue/") || path == fmt.Sprintf("user/%d/quota", c.user)
}

func onlyOwn() *fault.Error {
	return Because(PermissionDenied, fault.NotPermitted, "This connection has only its own person's requests.").Fix("Name no other user.")
}

// hides reports whether the client must not tell of something that a user has made.
func (c *Client) hides(userID int) bool {
	return c.confined && (c.noUser != nil || userID != c.user)
}

// withholdOthers takes other people's requests and issues out of a title. It keeps what a new request would clash with.
func (c *Client) withholdOthers(title *media.Requestable) {
	for _, r := range title.Requests {
		if c.hides(r.By.ID) {
			title.Withheld = append(title.Withheld, media.Request{Type: r.Type, Status: r.Status, Is4K: r.Is4K, Seasons: r.Seasons, Created: r.Created})
		}
	}

	title.Requests = slices.DeleteFunc(title.Requests, func(r media.Request) bool { return c.hides(r.By.ID) })
	title.OpenIssues = slices.DeleteFunc(title.OpenIssues, func(issue media.RequestIssue) bool { return c.hides(issue.By.ID) })
}

// confineRequest gives one answer for a request that is missing and for another's, so that ids tell nothing.
func (c *Client) confineRequest(id int, r request, err error) error {
	if !c.confined {
		return err
	}

	isOthers := err == nil && r.ID != 0 && c.hides(r.RequestedBy.requester().ID)
	failure := fault.From(err)
	if isOthers || failure != nil && (failure.Reason == RequestNotFound || failure.Reason == PermissionDenied) {
		return Because(RequestNotFound, fault.InvalidInput, "This connection's person has no request %d.", id).Fix("List requests with seerr_list_requests.")
	}
	return err
}
