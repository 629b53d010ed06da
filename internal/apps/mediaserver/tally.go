package mediaserver

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// Tally gathers what is learnt of who has watched what. The zero value is ready, for one goroutine at a time.
type Tally struct {
	log media.WatchLog
}

// Add counts a user's share of one title, on top of what they already have. A date alone is a play.
func (t *Tally) Add(id string, share media.Viewer) {
	if share.Finished == 0 && !share.PartWatched && share.LastPlayed == 0 {
		return
	}
	if t.log.Viewers == nil {
		t.log.Viewers = map[string][]media.Viewer{}
	}
	viewers := t.log.Viewers[id]
	at := slices.IndexFunc(viewers, func(v media.Viewer) bool { return sameAccount(v, share) })
	if at < 0 {
		t.log.Viewers[id] = append(viewers, share)
		return
	}
	viewer := &viewers[at]
	viewer.Finished += share.Finished
	viewer.PartWatched = viewer.PartWatched || share.PartWatched
	viewer.LastPlayed = max(viewer.LastPlayed, share.LastPlayed)
}

func sameAccount(a, b media.Viewer) bool { return a.UserID == b.UserID && a.User == b.User }

// AddUnplaced keeps a play whose item the server has lost.
func (t *Tally) AddUnplaced(play media.PastPlay) {
	t.log.Unplaced = append(t.log.Unplaced, play)
}

// Merge takes in a second record of the same plays, so a count is the larger of the two and not their sum.
func (t *Tally) Merge(other *Tally) {
	for id, viewers := range other.log.Viewers {
		for _, share := range viewers {
			at := slices.IndexFunc(t.log.Viewers[id], func(v media.Viewer) bool { return sameAccount(v, share) })
			if at >= 0 {
				known := &t.log.Viewers[id][at]
				share.Finished, known.Finished = max(share.Finished, known.Finished), 0
			}
			t.Add(id, share)
		}
	}
	t.log.Unplaced = append(t.log.Unplaced, other.log.Unplaced...)
	t.log.Unread = append(t.log.Unread, other.log.Unread...)
}

// Missed notes that a part could not be read. With a nil err it does nothing.
func (t *Tally) Missed(part string, err error) {
	if err != nil {
		t.log.Unread = append(t.log.Unread, Unread(part, err))
	}
}

// Unread words the failure to read one part of the record.
func Unread(part string, err error) error {
	failure := *fault.From(err)
	failure.Message = part + " could not be read. " + failure.Message
	return &failure
}

// Log ends the tally.
func (t *Tally) Log(coverage media.Coverage) media.WatchLog {
	for _, viewers := range t.log.Viewers {
		slices.SortFunc(viewers, func(a, b media.Viewer) int {
			return cmp.Or(cmp.Compare(b.LastPlayed, a.LastPlayed), strings.Compare(a.User, b.User))
		})
	}
	t.log.Coverage = coverage
	return t.log
}
