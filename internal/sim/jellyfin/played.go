package jellyfin

import (
	"net/http"
	"time"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/shelf"
)

// recordChange alters a user's record of a film, an episode or a version.
type recordChange func(w *world, r *http.Request, record *userRecord, item *shelf.Item)

// changingRecord answers as the routes do that write a record. A series stands for its episodes.
func (s *state) changingRecord(change recordChange) shelf.Handler {
	return func(w *world, r *http.Request) (int, any) {
		if !r.URL.Query().Has("userId") {
			return http.StatusBadRequest, processingError
		}

		user := userOf(w, r.URL.Query().Get("userId"))
		item := s.itemOf(w, r.PathValue("id"))
		if user == nil || item == nil || !s.opens(user, item) {
			return notFound()
		}

		for _, leaf := range item.Leaves() {
			record := s.record(w, user, leaf)
			change(w, r, &record, leaf)
			s.setRecord(w, user, leaf, record)
		}
		return http.StatusOK, s.userData(w, user, item)
	}
}

// itemOf finds a second version too.
func (s *state) itemOf(w *world, id string) *shelf.Item {
	number := numberOf(itemIDs, id)
	if item := w.Item(number); item != nil {
		return item
	}
	return s.versions[number-versionIDs]
}

// setRecord is the inverse of record.
func (s *state) setRecord(w *world, user *shelf.User, item *shelf.Item, record userRecord) {
	key := userItem{user: user.ID, item: item.ID}
	mark := shelf.Mark{Plays: record.plays, Percent: record.percent, At: record.at}

	if record.percent > 0 {
		mark.Plays = max(record.plays-1, 0)
	}

	delete(s.restarted, key)
	if !record.played && record.plays > 0 && record.percent == 0 {
		s.restarted[key] = record.at
		mark = shelf.Mark{Plays: record.plays - 1}
	}

	if isVersion(item) {
		s.versionMarks[key] = mark
		return
	}
	w.SetMark(user, item, mark)
}

// markPlayed adds a play only when it is given a date, and otherwise keeps an earlier date.
func markPlayed(w *world, r *http.Request, record *userRecord, _ *shelf.Item) {
	if given, err := time.Parse(time.RFC3339, r.URL.Query().Get("datePlayed")); err == nil {
		record.plays++
		record.at = given
	}
	if record.at.IsZero() {
		record.at = w.Now()
	}

	record.plays = max(record.plays, 1)
	record.percent = 0
	record.played = true
}

func markUnplayed(_ *world, _ *http.Request, record *userRecord, _ *shelf.Item) {
	*record = userRecord{}
}

// updateUserData changes only what the body has, so it cannot erase a date.
func (s *state) updateUserData(w *world, r *http.Request) (int, any) {
	var body struct {
		Played                *bool
		PlayCount             *int
		PlaybackPositionTicks *int64
		LastPlayedDate        *time.Time
	}
	if json.UnmarshalRead(r.Body, &body) != nil {
		return http.StatusBadRequest, nil
	}

	return s.changingRecord(func(_ *world, _ *http.Request, record *userRecord, item *shelf.Item) {
		if body.Played != nil {
			record.played = *body.Played
		}
		if body.PlayCount != nil {
			record.plays = *body.PlayCount
		}
		if body.PlaybackPositionTicks != nil {
			record.percent = item.PercentAt(time.Duration(*body.PlaybackPositionTicks * 100))
		}
		if body.LastPlayedDate != nil {
			record.at = *body.LastPlayedDate
		}
	})(w, r)
}
