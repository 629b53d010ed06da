package seerr

import (
	"bytes"
	"net/http"
	"strings"

	"github.com/go-json-experiment/json"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
)

// The reasons that this adapter puts in a fault.Error. They are public interface.
const (
	AuthFailed          = "auth_failed"
	CSRFEnabled         = "csrf_enabled"
	DuplicateRequest    = "duplicate_request"
	MediaBlocklisted    = "media_blocklisted"
	MediaNotFound       = "media_not_found"
	MetadataUnavailable = "metadata_unavailable"
	NoSeasonsAvailable  = "no_seasons_available"
	PermissionDenied    = "permission_denied"
	QuotaExceeded       = "quota_exceeded"
	RequestNotCreated   = "request_not_created"
	RequestNotFound     = "request_not_found"
	SeasonNotFound      = "season_not_found"
	UnsupportedFilter   = "unsupported_filter"
)

// Because returns a failure that carries a reason.
func Because(reason string, code fault.Code, format string, args ...any) *fault.Error {
	failure := fault.New(code, format, args...)
	failure.Reason = reason
	return failure
}

func (c *Client) misshapen(path string) *fault.Error {
	return fault.New(fault.Unexpected, "%s sent an answer for %s that does not have the expected shape.", c.instance.Name, path).
		Fix("Check that %s is Seerr's own address.", c.instance.Setting("URL"))
}

// refusal tells refusals apart by their message, which is matched and never repeated.
func (c *Client) refusal(r upstream.Request, status int, body []byte) *fault.Error {
	var answer struct {
		Message string `json:"message"`
		Error   string `json:"error"`
	}
	_ = json.Unmarshal(body, &answer) // Any other body says nothing.
	says := func(words string) bool { return strings.Contains(strings.ToLower(answer.Message), words) }
	lookupFailed := status == http.StatusInternalServerError || status == http.StatusNotFound
	switch {
	case status == http.StatusUnauthorized && says("you do not have permission"):
		return lacksPermission()
	case status == http.StatusForbidden && answer.Message == "" && answer.Error != "":
		failure := c.rejected(status)
		failure.Reason = bareRefusal
		return failure
	case status == http.StatusUnauthorized, status == http.StatusForbidden && answer.Message == "":
		return c.rejected(status)
	case status == http.StatusForbidden:
		return forbidden(says)
	case bytes.HasPrefix(bytes.TrimSpace(body), []byte("<")):
		return nil // A proxy's page, not Seerr's verdict.
	case lookupFailed && says("unable to retrieve") && isList(r.Path):
		return Because(MetadataUnavailable, fault.Unexpected, "%s could not get %s from TMDB.", c.instance.Name, r.Path).
			Fix("Try again later. If it lasts, check that Seerr can reach TMDB. An id that TMDB lacks looks the same.")
	case lookupFailed && says("issue not found"), status == http.StatusNotFound && says("media does not exist"):
		return fault.New(fault.StaleReference, "%s no longer has that issue or title.", c.instance.Name).Fix("Look the title up again.")
	case lookupFailed && (says("unable to retrieve movie") || says("unable to retrieve series")):
		return Because(MediaNotFound, fault.InvalidInput, "Seerr found no title at %s.", r.Path).
			Fix("Search again with seerr_search_media, and check mediaType: movies and shows are numbered apart. A TMDB outage looks the same.")
	case lookupFailed && says("unable to retrieve season"):
		return Because(SeasonNotFound, fault.InvalidInput, "Seerr found no season at %s.", r.Path).
			Fix("List the show's seasons with seerr_get_media. A TMDB outage looks the same.")
	case status == http.StatusNotFound && says("request not found"):
		id, _, _ := strings.Cut(strings.TrimPrefix(r.Path, "request/"), "/")
		return Because(RequestNotFound, fault.InvalidInput, "Seerr has no request %s.", id).
			Fix("List requests with seerr_list_requests.")
	case status == http.StatusBadRequest && r.Path == "request" && r.Method == "":
		return Because(UnsupportedFilter, fault.Unsupported, "This server is too old for one of the list's options.").
			Fix("Drop mediaType, sortDirection asc, or the filter completed or deleted.")
	case status == http.StatusConflict:
		return Because(DuplicateRequest, fault.Conflict, "That title is already requested in that quality, so nothing was filed.").
			Fix("Track that request with seerr_request_status; seerr_get_media shows the latest.")
	}
	return nil
}

// isList reports whether a route passes on one of TMDB's lists.
func isList(path string) bool {
	first, _, _ := strings.Cut(path, "/")

	switch first {
	case "discover", "genres", "person", "collection":
		return true
	}
	return strings.HasSuffix(path, "/similar") || strings.HasSuffix(path, "/recommendations")
}

func forbidden(says func(string) bool) *fault.Error {
	switch {
	case says("quota"):
		return Because(QuotaExceeded, fault.Rejection, "That would exceed the user's request quota, so nothing was filed.").
			Fix("Wait for the quota to renew, ask for fewer seasons, or have Seerr's admin raise it. A preview shows what is left.")
	case says("blocklisted"), says("blacklisted"):
		return Because(MediaBlocklisted, fault.Rejection, "That title is on Seerr's blocklist, so nothing was filed.").
			Fix("Seerr's admin can take it off the blocklist.")
	case says("csrf"):
		return Because(CSRFEnabled, fault.NotPermitted, "Seerr's CSRF protection refuses every change made with an API key, so nothing was filed.").
			Fix("Seerr's admin must turn off CSRF protection in its settings, and restart it.")
	}
	return lacksPermission()
}
