package jellyfin

import (
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/shelf"
)

// updateUserData takes the body for a whole record, so a mark or a favourite that it leaves out is cleared. It takes no count or date.
func (e *Emby) updateUserData(w *world, r *http.Request) (int, any) {
	var body struct {
		Played, IsFavorite    bool
		PlaybackPositionTicks int64
	}
	if json.UnmarshalRead(r.Body, &body) != nil {
		return http.StatusBadRequest, nil
	}

	user := userOf(w, r.URL.Query().Get("userId"))
	status, _ := e.state.changingRecord(func(_ *world, _ *http.Request, record *userRecord, item *shelf.Item) {
		record.played = body.Played
		record.percent = item.PercentAt(time.Duration(body.PlaybackPositionTicks * 100))
		e.state.favourites[userItem{user: user.ID, item: item.ID}] = body.IsFavorite
	})(w, r)
	return status, nil
}

// createPlaylist reads only the query, and makes a private one.
func (e *Emby) createPlaylist(w *world, r *http.Request) (int, any) {
	query := r.URL.Query()
	list := playlist{name: query.Get("name"), owner: userOf(w, query.Get("userId"))}
	if list.owner == nil {
		return http.StatusBadRequest, processingError
	}

	list.add(w, values(r, "ids"))
	e.state.playlists = append(e.state.playlists, list)
	return http.StatusOK, object{"Id": guid(playlistIDs, len(e.state.playlists)), "Name": list.name, "ItemAddedCount": len(list.items)}
}

func (e *Emby) addToPlaylist(w *world, r *http.Request) (int, any) {
	status, body := e.state.addToPlaylist(w, r)
	if status != http.StatusNoContent {
		return status, body
	}
	return http.StatusOK, object{"Id": r.PathValue("id"), "ItemAddedCount": len(values(r, "ids"))}
}
