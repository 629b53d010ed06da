package plex

import (
	"net/http"
	"slices"
	"strconv"

	"bosun/internal/sim/shelf"
)

// playlist is shown to its user alone.
type playlist struct {
	id    int
	user  *shelf.User
	name  string
	items []int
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
	return paged(r, a.playlistsOf(a.viewer(w, r)), func(list playlist) object {
		id := strconv.Itoa(list.id)
		return object{
			"ratingKey": id, "key": "/playlists/" + id + "/items", "type": "playlist", "title": list.name,
			"playlistType": "video", "smart": false, "leafCount": len(list.items),
		}
	})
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
