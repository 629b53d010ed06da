package maintainerr

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// The kinds of item, in Maintainerr's words.
const (
	Movie   = "movie"
	Show    = "show"
	Season  = "season"
	Episode = "episode"
)

// seasonIDs is added to a season's id, since the shelf has no item for one.
const seasonIDs = 9_000_000_000

// item is something on Plex. For a season, Item is its series.
type item struct {
	*shelf.Item
	kind   string
	season int
}

func itemOf(held *shelf.Item) item {
	switch held.Kind {
	case shelf.Series:
		return item{Item: held, kind: Show}
	case shelf.Episode:
		return item{Item: held, kind: Episode, season: held.Season}
	}
	return item{Item: held, kind: Movie}
}

func (i item) id() string {
	if i.kind == Season {
		return strconv.FormatInt(seasonIDs+int64(i.ID)*100+int64(i.season), 10)
	}
	return strconv.Itoa(i.ID)
}

// parents lists its season and its show.
func (i item) parents() []item {
	switch i.kind {
	case Season:
		return []item{itemOf(i.Item)}
	case Episode:
		return []item{{Item: i.Series, kind: Season, season: i.season}, itemOf(i.Series)}
	}
	return nil
}

func (i item) children() []item {
	var children []item
	for _, episode := range i.Episodes {
		season := item{Item: i.Item, kind: Season, season: episode.Season}

		switch {
		case i == season:
			children = append(children, itemOf(episode))
		case i.kind == Show && !slices.Contains(children, season):
			children = append(children, season)
		}
	}
	return children
}

// tree lists it and all below it, depth first.
func (i item) tree() []item {
	all := []item{i}
	for _, child := range i.children() {
		all = append(all, child.tree()...)
	}
	return all
}

// parts lists what in its tree is of a kind.
func (i item) parts(kind string) []item {
	return slices.DeleteFunc(i.tree(), func(part item) bool { return part.kind != kind })
}

// files lists the films or episodes that it stands for.
func (i item) files() []item { return slices.Concat(i.parts(Movie), i.parts(Episode)) }

func (i item) size() (size int64) {
	for _, file := range i.files() {
		size += file.Size
	}
	return size
}

func find(w *world, id string) (item, bool) {
	number, _ := strconv.ParseInt(id, 10, 64)
	if number >= seasonIDs {
		number = (number - seasonIDs) / 100
	}

	held := w.Item(int(number))
	if held == nil {
		return item{}, false
	}
	for _, candidate := range itemOf(held).tree() {
		if candidate.id() == id {
			return candidate, true
		}
	}
	return item{}, false
}

// named takes the shelf's names, and a season as "Signal/Noise season 1".
func named(w *world, name string) item {
	title, season, isSeason := strings.Cut(name, " season ")

	held := w.Named(title)
	if held == nil {
		panic(fmt.Sprintf("Plex has no item named %q", name))
	}
	if isSeason {
		return item{Item: held, kind: Season, season: rest.Int(season, 0)}
	}
	return itemOf(held)
}

func (i item) providerIDs() object {
	ids := object{"imdb": []string{}, "tmdb": []string{}, "tvdb": []string{}}
	if i.kind == Season {
		return ids
	}

	if i.IMDB != "" {
		ids["imdb"] = []string{i.IMDB}
	}
	if i.TMDB != 0 {
		ids["tmdb"] = []string{strconv.Itoa(i.TMDB)}
	}
	if i.TVDB != 0 {
		ids["tvdb"] = []string{strconv.Itoa(i.TVDB)}
	}
	return ids
}

func mediaData(i item) object {
	data := object{"id": i.id(), "type": i.kind, "title": i.Name, "year": i.Year, "guid": host.SecretGUID, "providerIds": i.providerIDs()}

	parents := i.parents()
	switch i.kind {
	case Season:
		data["title"] = fmt.Sprint("Season ", i.season)
		data["index"] = i.season
		delete(data, "year")
		data["parentId"] = parents[0].id()
		data["parentTitle"] = i.Name
	case Episode:
		data["index"] = i.Number
		data["parentId"] = parents[0].id()
		data["parentIndex"] = i.season
		data["parentTitle"] = fmt.Sprint("Season ", i.season)
		data["grandparentId"] = parents[1].id()
		data["grandparentTitle"] = i.Series.Name
	}
	return data
}

// connected refuses a route that needs Plex before there is a connection, and once it has been dropped.
func (a *App) connected(handle shelf.Handler) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		if a.noMediaServer {
			return refusal(http.StatusForbidden, "Forbidden resource")
		}
		if a.disconnected {
			return refusal(http.StatusServiceUnavailable, "plex adapter failed to initialize")
		}
		return handle(w, r)
	}
}

func (a *App) mediaServerStatus(*world, *http.Request) (int, any) {
	if a.plexDown {
		return http.StatusOK, nil
	}
	return http.StatusOK, object{"machineId": "simulated", "version": "1.42.1"}
}

// reach finds nothing while Plex is down, just as for an item that is gone.
func (a *App) reach(w *world, id string) (item, bool) {
	found, ok := find(w, id)
	return found, ok && !a.plexDown
}

func (a *App) metadata(w *world, r *http.Request) (int, any) {
	if found, ok := a.reach(w, r.PathValue("id")); ok {
		return http.StatusOK, mediaData(found)
	}
	return http.StatusOK, nil
}

func (a *App) listChildren(w *world, r *http.Request) (int, any) {
	if found, ok := a.reach(w, r.PathValue("id")); ok {
		return http.StatusOK, rest.Render(found.children(), nil, mediaData)
	}
	return http.StatusOK, []object{}
}
