package plex

import (
	"cmp"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// A listing has no more tags than these.
const (
	listedGenres = 2
	listedActors = 3
)

// addDescription cuts the tags short and leaves out the labels, unless it is for the item's own record.
func addDescription(record object, item *shelf.Item, whole bool) {
	about := item.About
	record["updatedAt"] = item.Added.Unix() + int64(about.Edits)
	record["summary"] = about.Overview
	if about.AgeRating != "" {
		record["contentRating"] = about.AgeRating
	}
	if about.Rating > 0 {
		record["rating"] = about.Rating
	}
	if !about.NoPoster {
		record["thumb"] = key(item) + "/thumb/1"
	}

	if !whole {
		about.Genres = rest.Window(about.Genres, 0, listedGenres)
		about.Cast = rest.Window(about.Cast, 0, listedActors)
		about.Tags = nil
	}
	for element, names := range map[string][]string{"Genre": about.Genres, "Role": about.Cast, "Director": about.Directors, "Label": about.Tags} {
		if len(names) > 0 {
			record[element] = rest.Render(names, nil, func(name string) object { return object{"tag": name} })
		}
	}
}

func credited(item *shelf.Item, role string) []string {
	return rest.If(role == "director", item.About.Directors, item.About.Cast)
}

// tagID differs by role, as Plex's does.
func tagID(role, name string) string { return strconv.Itoa(shelf.PersonID(role + name)) }

// hasPeople applies a listing's filters by director and actor.
func hasPeople(item *shelf.Item, query url.Values) bool {
	for _, role := range []string{"director", "actor"} {
		id := query.Get(role)
		if id != "" && !slices.ContainsFunc(credited(item, role), func(name string) bool { return tagID(role, name) == id }) {
			return false
		}
	}
	return true
}

// people lists the choices of a library's filter for a role.
func people(role string) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		found := libraries(w, r)
		if len(found) != 1 {
			return refusal(http.StatusNotFound)
		}

		var names []string
		for _, title := range found[0].Titles {
			names = append(names, credited(title, role)...)
		}
		slices.Sort(names)

		return container(list("Directory", rest.Render(slices.Compact(names), nil, func(name string) object {
			id := tagID(role, name)
			return object{"key": id, "title": name, "fastKey": "/library/sections/" + r.PathValue("id") + "/all?" + role + "=" + id}
		})))
	}
}

func (a *App) similar(w *world, r *http.Request) (int, any) {
	found := a.items(w, r)
	if len(found) == 0 {
		return refusal(http.StatusNotFound)
	}

	similar := slices.DeleteFunc(w.Similar(found[0]), func(item *shelf.Item) bool { return !a.shows(a.viewer(w, r), item) })
	return container(list("Metadata", rest.Page(similar, 0, rest.Int(r.URL.Query().Get("count"), len(similar)), a.listed(w, r))))
}

// continueWatching has one row for each title, the latest first.
func (a *App) continueWatching(w *world, r *http.Request) (int, any) {
	user := a.viewer(w, r)

	var items []*shelf.Item
	for _, title := range w.Titles() {
		next := rest.Find(title.Leaves(), func(leaf *shelf.Item) bool { return w.Mark(user, leaf).Percent > 0 })
		if next == nil {
			next = shelf.NextUp(title, func(episode *shelf.Item) bool { return w.Mark(user, episode).Plays > 0 })
		}
		if next != nil && a.shows(user, next) {
			items = append(items, next)
		}
	}

	last := func(item *shelf.Item) time.Time { return watchingOf(w, user, cmp.Or(item.Series, item)).last }
	slices.SortStableFunc(items, func(a, b *shelf.Item) int { return last(b).Compare(last(a)) })

	hub := list("Metadata", rest.Page(items, 0, rest.Int(r.URL.Query().Get("count"), len(items)), a.listed(w, r)))
	hub["hubIdentifier"] = "home.continue"
	hub["type"] = "mixed"
	return container(list("Hub", []object{hub}))
}

func photo(w *world, r *http.Request) (int, any) {
	id, _, _ := strings.Cut(strings.TrimPrefix(r.URL.Query().Get("url"), "/library/metadata/"), "/thumb/")
	item := w.Item(rest.Int(id, 0))
	if item == nil || item.About.NoPoster {
		return refusal(http.StatusNotFound)
	}
	return http.StatusOK, shelf.Poster(item)
}
