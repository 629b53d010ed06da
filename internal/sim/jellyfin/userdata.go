package jellyfin

import (
	"net/http"
	"slices"
	"strconv"
	"time"

	"bosun/internal/sim/shelf"
)

// userRecord is one user's state of one item.
type userRecord struct {
	played, favourite bool
	plays, percent    int
	at                time.Time
}

// record is empty for no user. Starting an item counts a play, and clears its played mark.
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
	if mark.Percent > 0 {
		record.plays++
	}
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
