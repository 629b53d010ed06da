// Package tracearr simulates Tracearr watching the simulated Plex: its streams,
// history and users are those of that [shelf.Shelf], and ending a stream here
// ends it there. The guest has two violations, a high one that is open and a low
// one that is acknowledged. Of version 2 of the API it has a title's watchers,
// the history and the users. All of its data is authored.
package tracearr

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// Key is the API key.
const Key = "trr_pub_" + host.SecretPassword

const (
	serverName = "Living room"
	day        = 24 * time.Hour
)

type (
	object = shelf.Object
	world  = shelf.World
)

// App is a simulated Tracearr.
type App struct {
	*host.Server

	// plex guards the settings too.
	plex     *shelf.Shelf
	settings Settings
}

// New returns an app that is not listening yet.
func New(config host.Config, plex *shelf.Shelf) *App {
	a := &App{plex: plex, settings: Settings{ServerName: serverName}}
	a.Server = plex.Serve("tracearr", config, nil, guard, func() map[string]shelf.Handler {
		return map[string]shelf.Handler{
			"GET /api/v1/public/health":                  a.health,
			"GET /api/v1/public/stats":                   a.stats,
			"GET /api/v1/public/activity":                a.activity,
			"GET /api/v1/public/streams":                 streams,
			"POST /api/v1/public/streams/{id}/terminate": terminate,
			"GET /api/v1/public/history":                 a.history,
			"GET /api/v1/public/users":                   a.users,
			"GET /api/v1/public/violations":              a.violations,
			"GET /api/v2/public/media/{ref}/watchers":    a.inVersion2(watchers),
			"GET /api/v2/public/history":                 a.inVersion2(a.plays),
			"GET /api/v2/public/users":                   a.inVersion2(identities),
		}
	})
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"TRACEARR_URL=" + a.URL, "TRACEARR_API_KEY=" + Key} }

func guard(_ *world, r *http.Request) (int, any) {
	if r.Header.Get("Authorization") != "Bearer "+Key {
		return refusal(http.StatusUnauthorized, "Invalid API key")
	}
	return 0, nil
}

func refusal(status int, message string) (int, any) {
	return status, object{"statusCode": status, "error": http.StatusText(status), "message": message}
}

// Each kind of thing has its own range of ids.
const (
	serverIDs = iota
	userIDs
	streamIDs
	otherIDs
)

func uuid(kind, id int) string { return fmt.Sprintf("7ace0a44-0000-4000-8%03d-%012d", kind, id) }

func paged[T any](r *http.Request, records []T, render func(T) object) (int, any) {
	page, size := rest.Int(r.URL.Query().Get("page"), 1), rest.Int(r.URL.Query().Get("pageSize"), 25)
	if page < 1 || size < 1 || size > 100 {
		return refusal(http.StatusBadRequest, "Invalid query parameters")
	}
	return http.StatusOK, object{"data": rest.Page(records, (page-1)*size, size, render), "meta": object{"total": len(records), "page": page, "pageSize": size}}
}

func (a *App) health(w *world, _ *http.Request) (int, any) {
	return http.StatusOK, object{"status": "ok", "version": "2.0.0", "timestamp": a.Now(), "servers": []object{
		{"id": uuid(serverIDs, 1), "name": a.settings.ServerName, "type": "plex", "online": !a.settings.Offline, "activeStreams": len(w.Streams)},
	}}
}

func playsSince(w *world, start time.Time) []shelf.Play {
	return slices.DeleteFunc(slices.Clone(w.History), func(p shelf.Play) bool { return p.At.Before(start) })
}

func (a *App) stats(w *world, _ *http.Request) (int, any) {
	return http.StatusOK, object{
		"activeStreams": len(w.Streams), "totalUsers": len(w.Users), "totalSessions": len(playsSince(w, a.Now().Add(-30*day))),
		"recentViolations": 1, "timestamp": a.Now(),
	}
}

func (a *App) activity(w *world, r *http.Request) (int, any) {
	period := r.URL.Query().Get("period")
	days := map[string]time.Duration{"week": 7, "month": 30, "year": 365}[period]
	if days == 0 {
		return refusal(http.StatusBadRequest, "Invalid query parameters")
	}
	start := a.Now().Add(-days * day)
	plays := playsSince(w, start)
	byDate, byWeekday := map[string]int{}, [7]int{}
	for _, play := range plays {
		byDate[play.At.Format(time.DateOnly)]++
		byWeekday[play.At.Weekday()]++
	}
	var daily, concurrent, weekdays []object
	for date, count := range byDate {
		daily = append(daily, object{"date": date, "count": count})
		concurrent = append(concurrent, object{"date": date, "total": count, "direct": count, "directStream": 0, "transcode": 0})
	}
	for weekday, count := range byWeekday {
		weekdays = append(weekdays, object{"day": weekday, "name": time.Weekday(weekday).String()[:3], "count": count})
	}
	return http.StatusOK, object{
		"period": period, "range": object{"start": start, "end": a.Now()}, "plays": daily, "concurrent": concurrent,
		"byDayOfWeek": weekdays, "byHourOfDay": []object{}, "platforms": []object{{"platform": "Android", "count": len(plays)}},
		"quality": object{
			"directPlay": len(plays), "directStream": 0, "transcode": 0, "total": len(plays),
			"directPlayPercent": 100, "directStreamPercent": 0, "transcodePercent": 0,
		},
	}
}

const avatar = "https://" + host.SecretHost + ".example/avatar"

func person(user *shelf.User) object {
	return object{"id": uuid(userIDs, user.ID), "username": user.Name, "thumbUrl": avatar, "avatarUrl": avatar}
}

func (a *App) users(w *world, r *http.Request) (int, any) {
	return paged(r, w.Users, func(user *shelf.User) object {
		record := person(user)
		maps.Copy(record, object{
			"displayName": host.SecretUsername, "role": "member", "trustScore": 100, "totalViolations": 0,
			"serverId": uuid(serverIDs, 1), "serverName": serverName, "lastActivityAt": nil, "createdAt": a.Now().Add(-400 * day),
		})
		plays := slices.DeleteFunc(slices.Clone(w.History), func(p shelf.Play) bool { return p.User != user })
		if record["sessionCount"] = len(plays); len(plays) > 0 {
			record["lastActivityAt"] = slices.MaxFunc(plays, func(a, b shelf.Play) int { return a.At.Compare(b.At) }).At
		}
		switch user.Name {
		case shelf.Owner:
			record["role"] = "owner"
		case shelf.Guest:
			record["trustScore"], record["totalViolations"] = 75, 2
		}
		return record
	})
}

func (a *App) violations(w *world, r *http.Request) (int, any) {
	type violation struct {
		days                 time.Duration
		severity, kind, rule string
	}
	severity := r.URL.Query().Get("severity")
	all := slices.DeleteFunc([]violation{{2, "high", "impossible_travel", "Impossible travel"}, {20, "low", "concurrent_streams", "Too many streams"}},
		func(v violation) bool { return severity != "" && v.severity != severity })
	return paged(r, all, func(v violation) object {
		return object{
			"id": uuid(otherIDs, int(v.days)), "serverId": uuid(serverIDs, 1), "serverName": serverName, "severity": v.severity,
			"acknowledged": v.severity == "low", "createdAt": a.Now().Add(-v.days * day), "user": person(w.Users[1]),
			"rule": object{"id": uuid(otherIDs, 0), "type": v.kind, "name": v.rule}, "data": object{"ipAddress": host.SecretHost},
		}
	})
}
