package plex

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

func typeName(kind shelf.Kind) string {
	return [...]string{shelf.Movie: "movie", shelf.Series: "show", shelf.Episode: "episode", shelf.Track: "artist"}[kind]
}

func key(item *shelf.Item) string { return "/library/metadata/" + strconv.Itoa(item.ID) }

// items returns those of the path's ids that exist for the token's user.
func (a *App) items(w *world, r *http.Request) (found []*shelf.Item) {
	for id := range strings.SplitSeq(r.PathValue("ids"), ",") {
		if item := w.Item(rest.Int(id, 0)); item != nil && a.shows(a.viewer(w, r), item) {
			found = append(found, item)
		}
	}
	return found
}

func (a *App) contents(w *world, r *http.Request) (int, any) {
	found, query := libraries(w, r), r.URL.Query()
	if len(found) != 1 {
		return refusal(http.StatusNotFound)
	}
	user := a.viewer(w, r)
	if slices.Contains(user.Hidden, found[0]) {
		return refusal(http.StatusForbidden)
	}

	all := found[0].Items(map[string]shelf.Kind{"": found[0].Holds, "1": shelf.Movie, "2": shelf.Series, "4": shelf.Episode}[query.Get("type")])
	all = slices.DeleteFunc(all, func(i *shelf.Item) bool { return !a.shows(user, i) || !hasPeople(i, query) })
	if query.Get("unwatched") == "0" {
		all = slices.DeleteFunc(all, func(i *shelf.Item) bool { return watchingOf(w, user, i).finished == 0 })
	}
	if query.Get("inProgress") == "1" {
		all = slices.DeleteFunc(all, func(i *shelf.Item) bool { return w.Mark(user, i).Percent == 0 })
	}

	switch query.Get("sort") {
	case "addedAt:desc":
		slices.SortStableFunc(all, func(a, b *shelf.Item) int { return b.Added.Compare(a.Added) })
	case "lastViewedAt:desc":
		last := make(map[*shelf.Item]time.Time, len(all))
		for _, item := range all {
			last[item] = watchingOf(w, user, item).last
		}
		slices.SortStableFunc(all, func(a, b *shelf.Item) int { return last[b].Compare(last[a]) })
	}
	return paged(r, all, a.listed(w, r))
}

func (a *App) records(w *world, r *http.Request) (int, any) {
	found := a.items(w, r)
	if len(found) == 0 {
		return refusal(http.StatusNotFound)
	}
	render := a.rendered(w, r, true)
	return paged(r, found, func(item *shelf.Item) object {
		record := render(item)
		record["librarySectionID"] = item.Library.ID
		if item.Kind == shelf.Series {
			record["Location"] = []object{{"path": item.Path}}
		}
		return record
	})
}

func (a *App) leaves(w *world, r *http.Request) (int, any) {
	found := a.items(w, r)
	if len(found) == 0 {
		return refusal(http.StatusNotFound)
	}
	return paged(r, found[0].Episodes, a.listed(w, r))
}

func (a *App) search(w *world, r *http.Request) (int, any) {
	text, render := strings.ToLower(r.URL.Query().Get("query")), a.listed(w, r)
	if text == "" {
		return refusal(http.StatusBadRequest)
	}
	var hubs []object
	for _, kind := range []shelf.Kind{shelf.Episode, shelf.Series, shelf.Movie} {
		var hits []*shelf.Item
		for _, library := range w.Libraries {
			hits = append(hits, library.Items(kind)...)
		}
		hits = slices.DeleteFunc(hits, func(i *shelf.Item) bool { return !strings.Contains(strings.ToLower(i.Name), text) })
		slices.SortStableFunc(hits, func(a, b *shelf.Item) int { return len(a.Name) - len(b.Name) })
		hub := list("Metadata", rest.Page(hits, 0, rest.Int(r.URL.Query().Get("limit"), 3), func(item *shelf.Item) object {
			hit := render(item)
			hit["librarySectionID"], hit["score"] = item.Library.ID, fmt.Sprintf("%.5f", float64(len(text))/float64(len(item.Name)))
			return hit
		}))
		hub["type"], hub["hubIdentifier"] = typeName(kind), typeName(kind)
		hubs = append(hubs, hub)
	}
	return container(list("Hub", hubs))
}

// listed renders items as a listing has them.
func (a *App) listed(w *world, r *http.Request) func(*shelf.Item) object {
	return a.rendered(w, r, false)
}

// rendered gives every tag if whole is set.
func (a *App) rendered(w *world, r *http.Request, whole bool) func(*shelf.Item) object {
	user, query := a.viewer(w, r), r.URL.Query()
	guids, excluded := query.Get("includeGuids") == "1", strings.Split(query.Get("excludeFields")+","+query.Get("excludeElements"), ",")
	return func(item *shelf.Item) object {
		record := describe(item)
		addDescription(record, item, whole)
		if ids := providerIDs(item); guids && ids != nil && strings.HasPrefix(record["guid"].(string), "plex:") {
			record["Guid"] = ids
		}
		addWatching(record, w, user, item)
		if a.trash[item.ID] {
			record["deletedAt"] = item.Added.Unix() + 1
		}
		for _, name := range excluded {
			delete(record, name)
		}
		return record
	}
}

func describe(item *shelf.Item) object {
	record := object{
		"ratingKey": strconv.Itoa(item.ID), "key": key(item), "guid": agentGUID(item), "type": typeName(item.Kind),
		"title": item.Name, "year": item.Year, "addedAt": item.Added.Unix(), "duration": item.Runtime.Milliseconds(),
	}
	if item.Kind == shelf.Series {
		record["key"], record["leafCount"] = key(item)+"/children", len(item.Episodes)
		return record
	}
	record["Media"] = []object{{"id": item.ID, "bitrate": shelf.SourceKbps, "videoCodec": "hevc", "audioCodec": "eac3", "container": "mkv", "Part": []object{
		{"id": item.ID, "key": fmt.Sprintf("/library/parts/%d/1/file.mkv", item.ID), "file": item.Path, "size": item.Size},
	}}}
	if series := item.Series; series != nil {
		record["grandparentRatingKey"], record["grandparentKey"], record["grandparentTitle"] = strconv.Itoa(series.ID), key(series), series.Name
		record["parentIndex"], record["index"] = item.Season, item.Number
	}
	return record
}

func agentGUID(item *shelf.Item) string {
	switch {
	case item.Kind != shelf.Episode && item.TMDB == 0 && item.TVDB == 0:
		return fmt.Sprintf("local://%d", item.ID)
	case item.Kind == shelf.Movie && item.Year < 1925:
		return fmt.Sprintf("com.plexapp.agents.themoviedb://%d?lang=en", item.TMDB)
	}
	return fmt.Sprintf("plex://%s/%024x", typeName(item.Kind), item.ID)
}

func providerIDs(item *shelf.Item) (ids []object) {
	if item.IMDB != "" {
		ids = append(ids, object{"id": "imdb://" + item.IMDB})
	}
	if item.TMDB != 0 {
		ids = append(ids, object{"id": fmt.Sprint("tmdb://", item.TMDB)})
	}
	if item.TVDB != 0 {
		ids = append(ids, object{"id": fmt.Sprint("tvdb://", item.TVDB)})
	}
	return ids
}

// watching is a user's state of an item, summed over its episodes.
type watching struct {
	plays, finished int
	last            time.Time
}

func watchingOf(w *world, user *shelf.User, item *shelf.Item) watching {
	var sum watching
	for _, leaf := range item.Leaves() {
		mark := w.Mark(user, leaf)
		sum.plays += mark.Plays
		sum.finished += min(mark.Plays, 1)
		if mark.At.After(sum.last) {
			sum.last = mark.At
		}
	}
	return sum
}

// addWatching leaves out what is zero, except a series' count.
func addWatching(record object, w *world, user *shelf.User, item *shelf.Item) {
	sum := watchingOf(w, user, item)
	if sum.plays > 0 {
		record["viewCount"] = sum.plays
	}
	if !sum.last.IsZero() {
		record["lastViewedAt"] = sum.last.Unix()
	}
	if item.Kind == shelf.Series {
		record["viewedLeafCount"] = sum.finished
	} else if percent := w.Mark(user, item).Percent; percent > 0 {
		record["viewOffset"] = offset(item, percent)
	}
}

func offset(item *shelf.Item, percent int) int64 {
	return item.Runtime.Milliseconds() * int64(percent) / 100
}
