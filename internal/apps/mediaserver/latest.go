package mediaserver

import (
	"cmp"
	"slices"
	"strings"

	"bosun/internal/media"
)

// LatestPlays reduces a history to each account's latest finished and unfinished play of each film or episode.
// The zero value is ready, for one goroutine at a time.
type LatestPlays struct {
	// stopped has the time of each play, under the play without its time.
	stopped map[media.PastPlay]media.Time
}

// Add takes in a play. The order does not matter.
func (l *LatestPlays) Add(play media.PastPlay) {
	if l.stopped == nil {
		l.stopped = map[media.PastPlay]media.Time{}
	}

	at := play.At
	play.At = 0
	l.stopped[play] = max(l.stopped[play], at)
}

// List returns the plays, oldest first. It leaves out an unfinished one that the account went on to finish.
func (l *LatestPlays) List() []media.PastPlay {
	plays := make([]media.PastPlay, 0, len(l.stopped))
	for play, at := range l.stopped {
		completed := play
		completed.Finished = true
		if !play.Finished && l.stopped[completed] > at {
			continue
		}

		play.At = at
		plays = append(plays, play)
	}

	slices.SortFunc(plays, func(a, b media.PastPlay) int {
		return cmp.Or(
			cmp.Compare(a.At, b.At),
			strings.Compare(a.User, b.User),
			strings.Compare(a.Name, b.Name),
			cmp.Compare(a.Season, b.Season),
			cmp.Compare(a.Episode, b.Episode),
		)
	})
	return plays
}
