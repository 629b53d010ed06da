package tracearr

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// Settings are what a test may change.
type Settings struct {
	// Installed is when it began to record. Zero is before the first play.
	Installed time.Time
	// ServerName is what the owner has called the server in Tracearr.
	ServerName string
	Offline    bool
	// Version1 takes away the routes of version 2.
	Version1 bool
}

// Configure changes the settings.
func (a *App) Configure(change func(*Settings)) {
	a.plex.Locked(func(*world) { change(&a.settings) })
}

func (a *App) inVersion2(handler shelf.Handler) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		if a.settings.Version1 {
			return refusal(http.StatusNotFound, "Route GET:"+r.URL.Path+" not found")
		}
		return handler(w, r)
	}
}

// sittings lists what it has recorded, newest first.
func (a *App) sittings(w *world) []shelf.Sitting {
	sittings := slices.DeleteFunc(w.Sittings(), func(s shelf.Sitting) bool { return s.Stopped.Before(a.settings.Installed) })
	slices.Reverse(sittings)
	return sittings
}

func percentOf(s shelf.Sitting) int { return rest.If(s.Percent == 0, 95, s.Percent) }

func startOf(s shelf.Sitting) time.Time { return s.Stopped.Add(-s.Item.Runtime) }

// cursorPaged is a list of version 2. A full page has a cursor even when nothing follows.
func cursorPaged[T any](r *http.Request, records []T, render func(T) object) (int, any) {
	start := rest.Int(r.URL.Query().Get("cursor"), 0)
	size := rest.Int(r.URL.Query().Get("pageSize"), 25)
	if size < 1 || size > 100 {
		return refusal(http.StatusBadRequest, "Invalid query parameters")
	}

	rows := rest.Page(records, start, size, render)
	next := rest.If[any](len(rows) == size, strconv.Itoa(start+size), nil)
	return http.StatusOK, object{"data": rows, "meta": object{"nextCursor": next, "pageSize": size}}
}

func identities(w *world, r *http.Request) (int, any) {
	return cursorPaged(r, w.Users, func(user *shelf.User) object {
		onPlex := rest.If(user.ID == 1, 1, 7_000_000+user.ID)
		return object{
			"id": uuid(otherIDs, user.ID), "username": user.Name, "identity_name": host.SecretUsername, "email": host.SecretUsername + "@example.org",
			"accounts": []object{{
				"server_id": uuid(serverIDs, 1), "server_type": "plex", "server_user_id": uuid(userIDs, user.ID),
				"external_user_id": strconv.Itoa(onPlex), "username": user.Name, "removed_at": nil,
			}},
		}
	})
}

func (a *App) plays(w *world, r *http.Request) (int, any) {
	since, _ := time.Parse(time.RFC3339, r.URL.Query().Get("since"))
	sittings := slices.DeleteFunc(a.sittings(w), func(s shelf.Sitting) bool { return startOf(s).Before(since) })

	return cursorPaged(r, sittings, func(s shelf.Sitting) object {
		item := s.Item
		row := object{
			"server_id": uuid(serverIDs, 1), "server_name": a.settings.ServerName, "server_type": "plex", "state": "stopped",
			"media_type": "movie", "media_title": item.Name, "year": item.Year, "rating_key": strconv.Itoa(item.ID),
			"tmdb_id": rest.OrNull(item.TMDB), "imdb_id": rest.OrNull(item.IMDB), "player": host.SecretUsername + "'s TV",
			"started_at": startOf(s), "stopped_at": s.Stopped, "watched": s.Percent == 0, "percent_complete": percentOf(s),
			"user": object{"id": uuid(otherIDs, s.User.ID), "server_user_id": uuid(userIDs, s.User.ID), "username": host.SecretUsername},
		}
		rest.Fill(row, nil, "show_title season_number episode_number grandparent_rating_key")

		if item.Series != nil {
			row["media_type"] = "episode"
			row["show_title"] = item.Series.Name
			row["season_number"] = item.Season
			row["episode_number"] = item.Number
			row["grandparent_rating_key"] = strconv.Itoa(item.Series.ID)
		}
		return row
	})
}
