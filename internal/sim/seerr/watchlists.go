package seerr

import (
	"maps"
	"slices"

	"bosun/internal/sim/rest"
)

// ViewWatchlists is the right to read other users' watchlists, which ManageRequests gives too.
const ViewWatchlists Permission = 1 << 27

const watchlistPage = 20

// watchlists has each user's titles, by the user's id.
type watchlists struct {
	own, onPlex map[int][]Title
	untitled    map[Title]bool
}

func newWatchlists() watchlists {
	return watchlists{own: map[int][]Title{}, onPlex: map[int][]Title{}, untitled: map[Title]bool{}}
}

// Watchlist puts titles on the list that Seerr keeps for a user.
func (a *App) Watchlist(userID int, titles ...Title) {
	a.locked(func() { a.watchlists.own[userID] = append(a.watchlists.own[userID], titles...) })
}

// WatchlistUntitled is Watchlist by a client that gives no name, which Seerr then never fills in.
func (a *App) WatchlistUntitled(userID int, title Title) {
	a.Watchlist(userID, title)
	a.locked(func() { a.watchlists.untitled[title] = true })
}

// PlexWatchlist puts titles on a user's Plex watchlist, which Seerr shows only while its own list for them is empty.
func (a *App) PlexWatchlist(userID int, titles ...Title) {
	a.locked(func() { a.watchlists.onPlex[userID] = append(a.watchlists.onPlex[userID], titles...) })
}

// Grant gives a user more rights.
func (a *App) Grant(userID int, rights Permission) {
	a.locked(func() { a.users[userID].Permissions |= rights })
}

func (a *App) listUsers(c *call) reply {
	ids := slices.Sorted(maps.Keys(a.users))
	take := c.count("take", 10)
	skip := c.count("skip", 0)

	return ok(object{
		"pageInfo": object{"pages": (len(ids) + take - 1) / take, "pageSize": take, "results": len(ids), "page": (skip+take-1)/take + 1},
		"results":  rest.Page(ids, skip, take, func(id int) object { return a.renderUser(id, false).(object) }),
	})
}

func (a *App) getWatchlist(c *call) reply {
	id := c.number("userId")
	if id != c.user.ID && !c.user.can(ManageRequests|ViewWatchlists) {
		return refuse(403, "You do not have permission to view this user's Watchlist.")
	}
	if a.users[id] == nil {
		return reply{} // Seerr never answers.
	}

	titles := a.watchlists.own[id]
	fromPlex := len(titles) == 0
	if fromPlex {
		titles = a.watchlists.onPlex[id]
	}

	render := func(title Title) object {
		found, _ := a.lookUp(title)
		row := object{"id": title.TMDB, "ratingKey": "", "title": found.Name, "mediaType": rest.If(title.TV, "tv", "movie"), "tmdbId": title.TMDB}
		if !fromPlex {
			row["createdAt"] = stamp(a.Now())
			row["updatedAt"] = stamp(a.Now())
			row["requestedBy"] = a.renderUser(id, false)
			row["media"] = a.renderRecordWithSeasons(a.track(title))
			row["title"] = rest.If(a.watchlists.untitled[title], "", found.Name)
		}
		return row
	}

	page := c.count("page", 1)
	return ok(object{
		"page":         page,
		"totalPages":   max((len(titles)+watchlistPage-1)/watchlistPage, 1),
		"totalResults": len(titles),
		"results":      rest.Page(titles, (page-1)*watchlistPage, watchlistPage, render),
	})
}
