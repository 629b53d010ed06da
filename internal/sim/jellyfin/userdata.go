package jellyfin

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// userRecord is one user's state of one item.
type userRecord struct {
	played, favourite bool
	plays, percent    int
	at                time.Time
}

// record is empty for no user. Starting an item clears its played mark.
func (s *state) record(w *world, user *shelf.User, item *shelf.Item) userRecord {
	if user == nil {
		return userRecord{}
	}

	key := userItem{user.ID, item.ID}
	mark := w.Mark(user, item)
	if isVersion(item) {
		mark = s.versionMarks[key]
	}

	record := userRecord{favourite: s.favourites[key], plays: mark.Plays, percent: mark.Percent, at: mark.At}
	if restarted := s.restarted[key]; restarted.After(mark.At) {
		record.plays++
		record.percent = 0
		record.at = restarted
		return record
	}
	record.played = mark.Plays > 0 && mark.Percent == 0
	return record
}

func (r userRecord) passes(filters []string) bool {
	switch {
	case slices.Contains(filters, "IsPlayed") && !r.played:
	case slices.Contains(filters, "IsUnplayed") && r.played:
	case slices.Contains(filters, "IsResumable") && r.percent == 0:
	case slices.Contains(filters, "IsFavorite") && !r.favourite:
	default:
		return true
	}
	return false
}

// userItemData answers 404 for an item that the user may not open, as for one that is not there.
func (s *state) userItemData(w *world, r *http.Request) (int, any) {
	user := userOf(w, r.URL.Query().Get("userId"))
	item := w.Item(numberOf(itemIDs, r.PathValue("id")))
	if user == nil || item == nil || !s.opens(user, item) {
		return notFound()
	}
	return http.StatusOK, s.userData(w, user, item)
}

func (s *state) userData(w *world, user *shelf.User, item *shelf.Item) object {
	record := s.record(w, user, item)
	if s.blank[item.ID] {
		record = userRecord{}
	}

	data := object{
		"ItemId": guid(itemIDs, item.ID), "Key": strconv.Itoa(item.ID), "Played": record.played, "PlayCount": record.plays,
		"PlaybackPositionTicks": ticks(item, record.percent), "IsFavorite": record.favourite,
	}
	if item.Kind == shelf.Series {
		unplayed := s.unplayedEpisodes(w, user, item)
		data["UnplayedItemCount"] = unplayed
		data["Played"] = unplayed == 0
	}
	if !record.at.IsZero() {
		data["LastPlayedDate"] = date(record.at)
	}
	return data
}

// listPlaylists counts everyone's playlists, and shows the user's own.
func (s *state) listPlaylists(user *shelf.User) (int, any) {
	shown := []object{}
	for i, list := range s.playlists {
		if user == nil || list.owner == user {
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
	number := numberOf(playlistIDs, r.PathValue("id"))
	if number < 1 || number > len(s.playlists) || s.playlists[number-1].owner != user {
		return notFound()
	}

	items := slices.DeleteFunc(slices.Clone(s.playlists[number-1].items), func(item *shelf.Item) bool {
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
