package jellyfin

import (
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// Publish shows a user's playlist to everyone.
func (a *App) Publish(user, name string) {
	a.Locked(func(*world) {
		for i, list := range a.state.playlists {
			if list.owner.Name == user && list.name == name {
				a.state.playlists[i].public = true
			}
		}
	})
}

// Playlists returns those that a user owns, oldest first.
func (a *App) Playlists(user string) (owned []shelf.Playlist) {
	a.Locked(func(*world) {
		for _, list := range a.state.playlists {
			if list.owner.Name != user {
				continue
			}

			shown := shelf.Playlist{Name: list.name, Public: list.public}
			for _, item := range list.items {
				shown.Items = append(shown.Items, item.Label())
			}
			owned = append(owned, shown)
		}
	})
	return owned
}

func (p *playlist) opensFor(user *shelf.User) bool { return p.public || p.owner == user }

// playlistOf is nil for one that the user cannot open.
func (s *state) playlistOf(id string, user *shelf.User) *playlist {
	number := numberOf(playlistIDs, id)
	if number < 1 || number > len(s.playlists) || !s.playlists[number-1].opensFor(user) {
		return nil
	}
	return &s.playlists[number-1]
}

// add passes over what is unknown, and what the playlist has already.
func (p *playlist) add(w *world, ids []string) {
	for _, id := range ids {
		item := w.Item(numberOf(itemIDs, id))
		if item == nil {
			continue
		}

		for _, leaf := range item.Leaves() {
			if !slices.ContainsFunc(p.items, func(member *shelf.Item) bool { return member.ID == leaf.ID }) {
				p.items = append(p.items, leaf)
			}
		}
	}
}

// createPlaylist makes a public one unless it is told otherwise, and a second one of a name that is in use.
func (s *state) createPlaylist(w *world, r *http.Request) (int, any) {
	body := struct {
		Name     string
		IDs      []string `json:"Ids"`
		UserID   string   `json:"UserId"`
		IsPublic bool
	}{IsPublic: true}
	if json.UnmarshalRead(r.Body, &body) != nil {
		return http.StatusBadRequest, nil
	}

	list := playlist{name: body.Name, owner: userOf(w, body.UserID), public: body.IsPublic}
	if list.owner == nil {
		return http.StatusBadRequest, processingError
	}

	list.add(w, body.IDs)
	s.playlists = append(s.playlists, list)
	return http.StatusOK, object{"Id": guid(playlistIDs, len(s.playlists))}
}

func (s *state) addToPlaylist(w *world, r *http.Request) (int, any) {
	user := userOf(w, r.URL.Query().Get("userId"))
	if user == nil {
		return http.StatusBadRequest, processingError
	}

	list := s.playlistOf(r.PathValue("id"), user)
	switch {
	case list == nil:
		return notFound()
	case list.owner != user:
		return http.StatusForbidden, nil
	}

	list.add(w, values(r, "ids"))
	return http.StatusNoContent, nil
}

// listPlaylists counts everyone's playlists, and shows the user's own and the public ones.
func (s *state) listPlaylists(user *shelf.User) (int, any) {
	shown := []object{}
	for i, list := range s.playlists {
		if user == nil || list.opensFor(user) {
			shown = append(shown, object{"Id": guid(playlistIDs, i+1), "Name": list.name, "Type": "Playlist", "IsFolder": true})
		}
	}
	return http.StatusOK, object{"StartIndex": 0, "TotalRecordCount": len(s.playlists), "Items": shown}
}

func (s *state) playlistItems(w *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	user := userOf(w, query.Get("userId"))
	if user == nil {
		return http.StatusBadRequest, processingError
	}
	list := s.playlistOf(r.PathValue("id"), user)
	if list == nil {
		return notFound()
	}

	items := slices.DeleteFunc(slices.Clone(list.items), func(item *shelf.Item) bool {
		return w.Item(item.ID) == nil || s.hides(user, item)
	})
	start := rest.Int(query.Get("startIndex"), 0)
	return http.StatusOK, object{
		"StartIndex": start, "TotalRecordCount": len(items),
		"Items": rest.Page(items, start, rest.Int(query.Get("limit"), len(items)), func(item *shelf.Item) object {
			record := s.describe(item, values(r, "fields"))
			if query.Get("enableUserData") != "false" {
				record["UserData"] = s.userData(w, user, item)
			}
			return record
		}),
	}
}
