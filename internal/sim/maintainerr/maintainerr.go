// Package maintainerr simulates Maintainerr 3 working on the simulated Plex,
// whose ids it uses. All of its data is authored.
//
//	collection 1, rule 11  "Leaving soon": deletes after 30 days the films that nobody has played.
//	                       Ebb/Flow joined 25 days ago, Die Straße 10, and Alice in Wonderland 40,
//	                       which has since been excluded from every rule. Sintel is excluded from this one.
//	collection 2, rule 12  "Stale series": inactive, would unmonitor after 60 days; has Biały Młyn.
//
// A rule runs at the next step, and only Handle deletes. It keeps Maintainerr's traps: JSON labelled
// as HTML, a failure that is a success with code 0, a success that stores nothing, an empty success
// for an unknown item, excluded items that stay listed until a run, and a season that is deleted
// with the episodes that are excluded in it.
package maintainerr

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

const (
	day = 24 * time.Hour

	currentVersion = "3.24.0"
	oldVersion     = "3.22.0"

	// description is that of every rule and collection.
	description = "Clears out what nobody watches."
)

type (
	object = shelf.Object
	world  = shelf.World
)

// App is a simulated Maintainerr. Its state is guarded by Plex's shelf.
type App struct {
	*host.Server
	plex    *shelf.Shelf
	started time.Time
	// pending lets Step know, without the shelf, that no rule is queued.
	pending atomic.Bool

	version            string
	handling, plexDown bool
	// disconnected is set once a run has found Plex down.
	disconnected bool
	// noMediaServer is set before one has been chosen.
	noMediaServer bool
	// zone is where its days begin.
	zone *time.Location
	// queue holds the ids of the rule that is running and of those that wait.
	queue []int

	collections   []*collection
	exclusions    []exclusion
	lastExclusion int
	lastMember    int
}

// collection stands for its rule too, whose id is ten more.
type collection struct {
	id, action, afterDays int
	title, rule, kind     string
	library               *shelf.Library
	active                bool
	members               []*member
}

func (c *collection) ruleID() int { return c.id + 10 }

type member struct {
	id     int
	item   item
	joined time.Time
}

func (a *App) join(c *collection, i item, at time.Time) {
	a.lastMember++
	c.members = append(c.members, &member{id: a.lastMember, item: i, joined: at.Truncate(day)})
}

// stamp writes a time as JavaScript does.
func stamp(at time.Time) string { return at.UTC().Format("2006-01-02T15:04:05.000Z") }

// New returns an app that is not listening yet.
func New(config host.Config, plex *shelf.Shelf) *App {
	a := &App{plex: plex, version: currentVersion, zone: time.UTC}
	a.Server = plex.Serve("maintainerr", config, nil, a.seed, func() map[string]shelf.Handler {
		return map[string]shelf.Handler{
			"GET /api/app/status":                                 a.status,
			"GET /api/tasks/Collection%20Handler/status":          a.handlerStatus,
			"GET /api/media-server":                               a.connected(a.mediaServerStatus),
			"GET /api/media-server/meta/{id}":                     a.connected(a.metadata),
			"GET /api/media-server/meta/{id}/children":            a.connected(a.listChildren),
			"DELETE /api/collections/media":                       a.removeMember,
			"GET /api/collections":                                a.listCollections,
			"GET /api/collections/media":                          a.listMembers,
			"GET /api/collections/media/{id}/content/{page}":      a.pageMembers,
			"GET /api/collections/exclusions/{id}/content/{page}": a.pageExclusions,
			"POST /api/collections/media/postpone":                a.postpone,
			"GET /api/rules":                                      a.listRules,
			"GET /api/rules/execute/status":                       a.runs,
			"POST /api/rules/{id}/execute":                        a.execute,
			"GET /api/rules/exclusion":                            a.listExclusions,
			"POST /api/rules/exclusion":                           a.exclude,
			"DELETE /api/rules/exclusion/{id}":                    a.removeExclusion,
		}
	})
	a.started = a.Now()
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"MAINTAINERR_URL=" + a.URL} }

// seed runs before every handler and refuses nothing, since Maintainerr has no sign-in.
func (a *App) seed(w *world, _ *http.Request) (int, any) {
	if a.collections != nil {
		return 0, nil
	}
	films := &collection{id: 1, kind: Movie, afterDays: 30, title: "Leaving soon", rule: "Films nobody has played", library: w.Libraries[0], active: true}
	series := &collection{id: 2, kind: Show, action: Unmonitor, afterDays: 60, title: "Stale series", rule: "Series nobody has played", library: w.Libraries[1]}
	a.collections = []*collection{films, series}
	join := func(c *collection, name string, days time.Duration) {
		if item := w.Named(name); item != nil {
			a.join(c, itemOf(item), a.started.Add(-days*day))
		}
	}
	join(films, "Ebb/Flow", 25)
	join(films, "Alice in Wonderland", 40)
	join(films, "Die Straße", 10)
	join(series, "Biały Młyn", 5)
	exclude := func(name string, rule int) {
		if item := w.Named(name); item != nil {
			a.addExclusions(itemOf(item), "", rule)
		}
	}
	exclude("Alice in Wonderland", 0)
	exclude("Sintel", films.ruleID())
	return 0, nil
}

// collection returns an empty one for an unknown id.
func (a *App) collection(id int) *collection {
	return cmp.Or(rest.Find(a.collections, func(c *collection) bool { return c.id == id }), &collection{})
}

func (c *collection) member(mediaID string) *member {
	return rest.Find(c.members, func(m *member) bool { return m.item.id() == mediaID })
}

func refusal(status int, message string) (int, any) {
	return status, object{"statusCode": status, "error": http.StatusText(status), "message": message}
}

func (a *App) status(*world, *http.Request) (int, any) {
	text := fmt.Sprintf(`{"status":1,"version":%q,"commitTag":"latest","updateAvailable":false}`, a.version)
	return http.StatusOK, shelf.Raw{ContentType: "text/html; charset=utf-8", Text: text}
}

func (a *App) listCollections(*world, *http.Request) (int, any) {
	if a.disconnected {
		return http.StatusOK, nil
	}
	return http.StatusOK, rest.Render(a.collections, nil, collectionRow)
}

func collectionRow(c *collection) object {
	var size int64
	for _, m := range c.members {
		size += m.item.size()
	}

	return object{
		"id": c.id, "title": c.title, "type": c.kind, "libraryId": strconv.Itoa(c.library.ID), "isActive": c.active,
		"arrAction": c.action, "deleteAfterDays": rest.OrNull(c.afterDays), "mediaCount": len(c.members), "totalSizeBytes": rest.OrNull(size),
		"description": description, "media": rest.Page(c.members, 0, 2, c.memberRow),
	}
}

// memberRow has the series' ids for a season or an episode.
func (c *collection) memberRow(m *member) object {
	title := m.item.Item
	if m.item.kind == Episode {
		title = title.Series
	}

	return object{
		"id": m.id, "collectionId": c.id, "mediaServerId": m.item.id(), "tmdbId": rest.OrNull(title.TMDB), "tvdbId": rest.OrNull(title.TVDB),
		"addDate": stamp(m.joined), "isManual": false, "sizeBytes": m.item.size(),
	}
}

func (a *App) removeMember(_ *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	c := a.collection(rest.Int(query.Get("collectionId"), 0))
	if c.id == 0 {
		return http.StatusOK, nil
	}

	c.members = slices.DeleteFunc(c.members, func(m *member) bool { return m.item.id() == query.Get("mediaId") })
	return http.StatusOK, collectionRow(c)
}

func (a *App) listMembers(_ *world, r *http.Request) (int, any) {
	c := a.collection(rest.Int(r.URL.Query().Get("collectionId"), 0))
	return http.StatusOK, rest.Render(c.members, nil, c.memberRow)
}

// hydrated is a page of rows with their items' metadata. It drops the rows whose item Plex does not send.
func hydrated[T any](a *App, w *world, r *http.Request, records []T, render func(T) object) (int, any) {
	if a.disconnected {
		return http.StatusOK, nil
	}

	size := rest.Int(r.URL.Query().Get("size"), 25)
	rows := slices.DeleteFunc(rest.Page(records, (rest.Int(r.PathValue("page"), 1)-1)*size, size, render), func(row object) bool {
		i, found := a.reach(w, row["mediaServerId"].(string))
		if found {
			row["mediaData"] = mediaData(i)
		}
		return !found
	})
	return http.StatusOK, object{"totalSize": len(records), "items": rows}
}

func (a *App) pageMembers(w *world, r *http.Request) (int, any) {
	c := a.collection(rest.Int(r.PathValue("id"), 0))
	query := r.URL.Query()
	soonestFirst := query.Get("sort") == "deleteSoonest" && query.Get("sortOrder") == "asc"

	members := slices.Clone(c.members)
	slices.SortStableFunc(members, func(a, b *member) int { return a.joined.Compare(b.joined) })
	if !soonestFirst {
		slices.Reverse(members)
	}
	return hydrated(a, w, r, members, c.memberRow)
}

type mediaBody struct {
	CollectionID int    `json:"collectionId"`
	MediaID      string `json:"mediaId"`
	RuleID       int    `json:"ruleGroupId"`
	Days         *int   `json:"days"`
}

func (a *App) postpone(_ *world, r *http.Request) (int, any) {
	var body mediaBody
	if json.UnmarshalRead(r.Body, &body) != nil || body.Days != nil && (*body.Days < 1 || *body.Days > 3650) {
		return refusal(http.StatusBadRequest, "Validation failed")
	}
	if a.locked() {
		return busy()
	}
	c := a.collection(body.CollectionID)
	m := c.member(body.MediaID)
	if m == nil {
		return refusal(http.StatusNotFound, "Media not found in collection")
	}
	joined := a.Now()
	if body.Days != nil {
		if joined = joined.AddDate(0, 0, -c.afterDays); m.joined.After(joined) {
			joined = m.joined
		}
		joined = joined.AddDate(0, 0, *body.Days)
	}
	year, month, date := joined.In(a.zone).Date()
	m.joined = time.Date(year, month, date, 0, 0, 0, 0, a.zone).UTC()
	return http.StatusCreated, object{
		"collectionId": c.id, "mediaServerId": body.MediaID, "addDate": stamp(m.joined),
		"deleteAfterDays": c.afterDays, "deletionDate": stamp(m.joined.AddDate(0, 0, c.afterDays)),
	}
}
