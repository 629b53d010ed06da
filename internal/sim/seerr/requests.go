package seerr

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"bosun/internal/sim/rest"
)

func (a *App) listParameters() []string {
	return strings.Fields("take skip filter sort requestedBy " + [...]string{"sortDirection mediaType", "sortDirection", ""}[a.settings.Flavour])
}

// passes is the list's filter. Blocklisted titles pass none.
func (a *App) passes(r *Request, filter string) bool {
	status, stock := a.requestCode(r.Status), a.records[r.Title].in(r.Is4K)
	if stock != Deleted || a.settings.Flavour == Jellyseerr {
		stock = a.mediaCode(stock)
	}
	switch filter {
	case "pending":
		return status == Pending && stock != Blocklisted
	case "approved":
		return status == Approved && stock != Blocklisted
	case "failed":
		return status == Failed && stock != Blocklisted
	case "completed":
		return status == Completed && stock != Blocklisted
	case "processing":
		return status == Approved && stock < Available
	case "unavailable":
		return status <= Approved && stock < Available
	case "available":
		return status == a.requestCode(Completed) && stock == Available
	case "deleted":
		return status == Completed && stock == Deleted
	}
	return stock != Blocklisted
}

func (a *App) listRequests(c *call) reply {
	filters := strings.Fields("all approved available pending processing unavailable failed" + rest.If(a.settings.Flavour == Jellyseerr, "", " deleted completed"))
	for name, allowed := range map[string][]string{
		"filter": filters, "sort": {"added", "modified"}, "sortDirection": {"asc", "desc"}, "mediaType": {"movie", "tv", "all"},
	} {
		if c.query.Has(name) && !slices.Contains(allowed, c.query.Get(name)) {
			return notAllowed("query."+name, allowed...)
		}
	}
	by, kind := c.count("requestedBy", 0), cmp.Or(c.query.Get("mediaType"), "all")
	if !c.user.can(ManageRequests | ViewRequests) {
		if by != 0 && by != c.user.ID {
			return refuse(403, "You do not have permission to view this user's requests.")
		}
		by = c.user.ID
	}
	rows := slices.DeleteFunc(slices.Clone(a.requests), func(r *Request) bool {
		return by != 0 && r.By != by || kind != "all" && r.Title.TV != (kind == "tv") || !a.passes(r, c.query.Get("filter"))
	})
	// On SQLite a request's updatedAt never moves.
	if c.query.Get("sort") == "modified" {
		slices.SortStableFunc(rows, func(x, y *Request) int { return x.Created.Compare(y.Created) })
	}
	if c.query.Get("sortDirection") != "asc" {
		slices.Reverse(rows)
	}
	take, skip := c.count("take", 10), c.count("skip", 0)
	out := object{
		"pageInfo": object{"pages": (len(rows) + take - 1) / take, "pageSize": take, "results": len(rows), "page": (skip+take-1)/take + 1},
		"results":  rest.Page(rows, skip, take, func(r *Request) object { return a.renderRow(r, c.user) }),
	}
	if a.settings.Flavour == Seerr {
		out["serviceErrors"] = object{"radarr": a.serviceErrors(false), "sonarr": a.serviceErrors(true)}
	}
	return ok(out)
}

func (a *App) renderRow(r *Request, reader *User) object {
	row := a.renderRequest(r, false)
	if a.settings.Flavour == Overseerr {
		return row
	}
	if reader.can(ManageRequests) {
		row["canRemove"] = a.records[r.Title].libraryID != 0
	}
	if r.ServerID != nil && r.ProfileID != nil {
		if profiles, _ := a.library(r.Title.TV).Choices(); profiles[*r.ProfileID] != "" {
			row["profileName"] = profiles[*r.ProfileID]
		}
	}
	return row
}

var noSuchRequest = refuse(404, "Request not found.")

func (a *App) getRequest(c *call) reply {
	r := a.request(c.number("request"))
	if r == nil {
		return noSuchRequest
	}
	if r.By != c.user.ID && !c.user.can(ManageRequests|ViewRequests) {
		return refuse(403, "You do not have permission to view this request.")
	}
	return ok(a.renderRequest(r, true))
}

func (a *App) deleteRequest(c *call) reply {
	r := a.request(c.number("request"))
	if r == nil {
		return noSuchRequest
	}
	if !c.user.can(ManageRequests) && (r.By != c.user.ID || r.Status != Pending) {
		return refuse(401, "You do not have permission to delete this request.")
	}
	a.remove(r.ID)
	return reply{status: http.StatusNoContent}
}

// judgeRequest never looks at the request's present state.
func (a *App) judgeRequest(c *call) reply {
	status := map[string]RequestStatus{"approve": Approved, "retry": Approved, "decline": Declined}[c.PathValue("verdict")]
	r := a.request(c.number("request"))
	switch {
	case status == 0:
		return notAllowed("params.status", "approve", "decline")
	case !c.user.can(ManageRequests):
		return noRight
	case r == nil:
		return noSuchRequest
	}
	r.Status, r.modifiedBy = status, c.user.ID
	out := a.renderRequest(r, true)
	a.act(r)
	out["status"] = r.Status
	return ok(out)
}
