package plex

import (
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
)

// playlist is shown to its user alone.
type playlist struct {
	id    int
	user  *shelf.User
	name  string
	items []int
	smart bool
}

// MakePlaylist gives a user a playlist of films and episodes. A series stands for all of its episodes.
func (a *App) MakePlaylist(user, name string, items ...string) {
	a.Locked(func(w *world) {
		list := playlist{id: 9_000_000 + len(a.playlists), user: userNamed(w, user), name: name}
		for _, item := range items {
			for _, leaf := range w.Named(item).Leaves() {
				list.items = append(list.items, leaf.ID)
			}
		}
		a.playlists = append(a.playlists, list)
	})
}

func (a *App) playlistsOf(user *shelf.User) []playlist {
	return slices.DeleteFunc(slices.Clone(a.playlists), func(list playlist) bool { return list.user != user })
}

func (a *App) listPlaylists(w *world, r *http.Request) (int, any) {
	return paged(r, a.playlistsOf(a.viewer(w, r)), describePlaylist)
}

func describePlaylist(list playlist) object {
	id := strconv.Itoa(list.id)
	return object{
		"ratingKey": id, "key": "/playlists/" + id + "/items", "type": "playlist", "title": list.name,
		"playlistType": "video", "smart": list.smart, "leafCount": len(list.items),
	}
}

func (a *App) playlistItems(w *world, r *http.Request) (int, any) {
	user := a.viewer(w, r)
	for _, list := range a.playlistsOf(user) {
		if strconv.Itoa(list.id) != r.PathValue("id") {
			continue
		}

		var found []*shelf.Item
		for _, id := range list.items {
			if item := w.Item(id); item != nil && a.shows(user, item) {
				found = append(found, item)
			}
		}
		return paged(r, found, a.listed(w, r))
	}
	return refusal(http.StatusNotFound)
}

// MakeSmartPlaylist gives a user a playlist whose rules select nothing.
func (a *App) MakeSmartPlaylist(user, name string) {
	a.MakePlaylist(user, name)
	a.Locked(func(*world) { a.playlists[len(a.playlists)-1].smart = true })
}

// Playlists returns a user's, oldest first.
func (a *App) Playlists(user string) (owned []shelf.Playlist) {
	a.Locked(func(w *world) {
		for _, list := range a.playlistsOf(userNamed(w, user)) {
			shown := shelf.Playlist{Name: list.name}
			for _, id := range list.items {
				shown.Items = append(shown.Items, w.Item(id).Label())
			}
			owned = append(owned, shown)
		}
	})
	return owned
}

// itemsAt returns the ids of the films and episodes that a request's uri names on this server.
func (a *App) itemsAt(w *world, r *http.Request) (ids []int) {
	listed, isHere := strings.CutPrefix(r.URL.Query().Get("uri"), "server://"+host.PlexServerID+"/"+libraryProvider+"/library/metadata/")
	if !isHere {
		return nil
	}

	r.SetPathValue("ids", listed)
	for _, item := range a.items(w, r) {
		for _, leaf := range item.Leaves() {
			ids = append(ids, leaf.ID)
		}
	}
	return ids
}

// createPlaylist makes a second one of a name that is in use.
func (a *App) createPlaylist(w *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	list := playlist{id: 9_000_000 + len(a.playlists), user: a.viewer(w, r), name: query.Get("title"), items: a.itemsAt(w, r)}
	if list.items == nil || query.Get("type") != "video" {
		return refusal(http.StatusBadRequest)
	}

	a.playlists = append(a.playlists, list)
	return paged(r, []playlist{list}, describePlaylist)
}

// addToPlaylist does not look for what the playlist has already.
func (a *App) addToPlaylist(w *world, r *http.Request) (int, any) {
	at := slices.IndexFunc(a.playlists, func(list playlist) bool {
		return list.user == a.viewer(w, r) && strconv.Itoa(list.id) == r.PathValue("id")
	})
	if at < 0 {
		return refusal(http.StatusNotFound)
	}

	ids := a.itemsAt(w, r)
	if ids == nil {
		return refusal(http.StatusBadRequest)
	}

	a.playlists[at].items = append(a.playlists[at].items, ids...)
	return paged(r, a.playlists[at:at+1], describePlaylist)
}
