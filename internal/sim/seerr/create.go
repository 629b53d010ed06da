package seerr

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

type order struct {
	MediaType         string  `json:"mediaType"`
	MediaID           int     `json:"mediaId"`
	Is4K              *bool   `json:"is4k"`
	Seasons           any     `json:"seasons"`
	ServerID          *int    `json:"serverId"`
	ProfileID         *int    `json:"profileId"`
	LanguageProfileID *int    `json:"languageProfileId"`
	RootFolder        *string `json:"rootFolder"`
	UserID            int     `json:"userId"`
}

func readOrder(body []byte) (in order, refusal reply) {
	var fields object
	_ = json.Unmarshal(body, &fields) // Then it has no mediaType.
	if kind := fields["mediaType"]; kind != "movie" && kind != "tv" {
		return in, notAllowed("body.mediaType", "movie", "tv")
	}
	for _, name := range []string{"mediaId", "serverId", "profileId", "languageProfileId"} {
		value, given := fields[name]
		if _, isNumber := value.(float64); !isNumber && (given || name == "mediaId") {
			return in, invalid(400, ".body."+name, "request.body.%s should be number", name)
		}
	}
	if err := json.Unmarshal(body, &in); err != nil {
		return in, invalid(400, ".body", "request.body is not valid")
	}
	if _, isList := in.Seasons.([]any); in.Seasons != nil && in.Seasons != "all" && !isList {
		return in, invalid(400, ".body.seasons", "request.body.seasons should match exactly one schema in oneOf")
	}
	return in, reply{}
}

// create keeps the order of Seerr's checks, and all that they let through.
func (a *App) create(c *call) reply {
	in, refusal := readOrder(c.body)
	if refusal.status != 0 {
		return refusal
	}
	tv, is4K, by := in.MediaType == "tv", in.Is4K != nil && *in.Is4K, a.users[cmp.Or(in.UserID, c.user.ID)]
	switch {
	case in.UserID != 0 && (!c.user.can(ManageUsers) || !c.user.can(ManageRequests)):
		return refuse(403, "You do not have permission to modify the request user.")
	case by == nil:
		return refuse(500, noSuchUser(in.UserID))
	case !by.mayRequest(tv, is4K):
		return refuse(403, fmt.Sprintf("You do not have permission to make %s%s requests.", rest.If(is4K, "4K ", ""), rest.If(tv, "series", "movie")))
	}
	limit, used := a.quota(by, tv)
	overQuota := refuse(403, rest.If(tv, "Series", "Movie")+" Quota exceeded.")
	if limit > 0 && used >= limit {
		return overQuota
	}
	title := Title{tv, in.MediaID}
	found, known := a.lookUp(title)
	if !known {
		return refuse(500, "[TMDB] Failed to fetch "+rest.If(tv, "TV show", "movie")+" details: Request failed with status code 404")
	}
	m := cmp.Or(a.tracked(title), &record{})
	if m.Standard == Blocklisted && a.settings.Flavour != Overseerr {
		return refuse(403, rest.If(a.settings.Flavour == Seerr, "This media is blocklisted.", "This media is blacklisted."))
	}
	// Without is4k the database compares with null, and finds nothing.
	earlier := slices.DeleteFunc(a.requestsFor(title), func(r *Request) bool { return in.Is4K == nil || r.Is4K != is4K })
	r := &Request{
		Title: title, Status: Pending, Is4K: is4K, By: by.ID, Created: a.Now(),
		ServerID: in.ServerID, ProfileID: in.ProfileID, LanguageProfileID: in.LanguageProfileID, RootFolder: in.RootFolder,
	}
	switch {
	case !tv && len(earlier) > 0 && a.blocks(earlier[0]):
		return refuse(409, "Request for this media already exists.")
	case tv && in.Seasons == nil:
		return refuse(500, "Cannot read properties of undefined (reading 'filter')")
	case tv:
		r.Seasons = slices.DeleteFunc(a.wantedSeasons(in.Seasons, found), func(n int) bool {
			stock := m.Seasons[n].in(is4K)
			return stock != Unknown && stock != Deleted || slices.ContainsFunc(earlier, func(r *Request) bool { return a.blocks(r) && slices.Contains(r.Seasons, n) })
		})
		if len(r.Seasons) == 0 {
			return refuse(http.StatusAccepted, "No seasons available to request")
		}
		if limit > 0 && len(r.Seasons) > limit-used {
			return overQuota
		}
	}
	if c.user.autoApproved(tv, is4K) {
		r.Status, r.modifiedBy = Approved, c.user.ID
	}
	return reply{http.StatusCreated, a.file(r)}
}

func (a *App) blocks(r *Request) bool {
	return r.open() || a.requestCode(r.Status) == Approved
}

func (a *App) wantedSeasons(given any, show pvr.DeskTitle) (seasons []int) {
	flavour := a.settings.Flavour
	list, _ := given.([]any)
	for _, item := range list {
		number, _ := item.(float64)
		seasons = append(seasons, int(number))
	}
	for _, s := range show.Seasons {
		if given == "all" && (s.Number > 0 || flavour == Jellyseerr) {
			seasons = append(seasons, s.Number)
		}
	}
	return slices.DeleteFunc(seasons, func(n int) bool { return n == 0 && !a.settings.Specials && flavour != Overseerr })
}

// file stores a request and acts on it. The answer has the title as it was before that.
func (a *App) file(r *Request) object {
	wasTracked := a.records[r.Title] != nil
	earlier := rest.Render(a.requestsFor(r.Title), nil, func(other *Request) object { return a.renderRequest(other, false) })
	a.store(r)

	// Only a title that Seerr had to load comes with its seasons and its requests.
	out := a.renderRequest(r, true)
	info := out["media"].(object)
	if wasTracked {
		info["requests"] = earlier
	} else {
		delete(info, "seasons")
	}

	delete(out, "seasonCount")
	if !r.Title.TV {
		delete(out, "seasons")
	}
	if r.modifiedBy == 0 {
		delete(out, "modifiedBy")
	}
	a.act(r)
	if out["status"] = r.Status; a.request(r.ID) == nil {
		delete(out, "id")
	}
	return out
}

func (a *App) store(r *Request) {
	a.last.request++
	r.ID, a.requests = a.last.request, append(a.requests, r)
	if m := a.track(r.Title); m.in(r.Is4K) == Unknown && !m.pinned {
		m.set(r.Is4K, Requested)
	}
}

// moveStatus lets the title's status follow a request's.
func (a *App) moveStatus(r *Request) {
	m := a.records[r.Title]
	stock := m.in(r.Is4K)
	waiting := slices.ContainsFunc(a.requestsFor(r.Title), func(other *Request) bool { return other.Status == Pending && other.Is4K == r.Is4K })
	switch {
	case m.pinned || stock == Blocklisted:
	case (r.Status == Approved || r.Status == Failed) && stock != Available && stock != Partial:
		m.set(r.Is4K, Processing)
	case r.Status == Declined && rest.If(r.Title.TV, stock == Requested && !waiting, stock != Deleted):
		m.set(r.Is4K, Unknown)
	}
}

// act follows a change of state: an approved request goes to its server, if it has one.
func (a *App) act(r *Request) {
	a.moveStatus(r)
	m, server := a.records[r.Title], a.settings.server(r.Title.TV, r.Is4K, r.ServerID)
	switch {
	case r.Status != Approved || server == nil || m.in(r.Is4K) == Available || server.Health == Hanging:
	case r.Title.TV && m.tvdb == 0:
		delete(a.records, r.Title)
		a.requests = slices.DeleteFunc(a.requests, func(other *Request) bool { return other.Title == r.Title })
	case server.Health != Up || !a.library(r.Title.TV).Accept(r.Title.TMDB, *cmp.Or(r.ProfileID, &server.ProfileID), *cmp.Or(r.RootFolder, &server.Root), r.Seasons):
		r.Status = Failed
	default:
		a.handedOn++
		found, _ := a.lookUp(r.Title)
		if r.Is4K {
			m.libraryID4K = found.LibraryID
			m.server4K = server.ID
		} else {
			m.libraryID = found.LibraryID
		}
	}
}
