package reclaim

import (
	"slices"
	"strconv"

	"bosun/internal/media"
)

// weighWatching protects a title for any recent or unfinished play. Only a play of the present files counts towards deleting it.
func (v *Verdict) weighWatching(rules Rules) {
	v.keepIf(v.Unread.Watch, WatchUnknown, "who has watched it is unknown")
	v.keepIf(!v.Listed, WatchUnknown, "no media server lists it, so who has watched it is unknown")

	first, _ := v.arrival()
	since := rules.since(rules.UnwatchedDays)
	for _, viewer := range v.Viewers {
		switch {
		case viewer.PartWatched:
			v.keep(PartWatched, strconv.Quote(viewer.User)+" is part-way through it")
		case viewer.LastPlayed == 0:
			v.keep(WatchUnknown, strconv.Quote(viewer.User)+" "+playedWords(viewer)+" at an unknown time")
		case viewer.LastPlayed >= since:
			v.keep(RecentlyWatched, strconv.Quote(viewer.User)+" "+playedWords(viewer)+" on "+viewer.LastPlayed.Day())
		}
		if viewer.LastPlayed >= first {
			v.viewers = append(v.viewers, viewer)
		}
	}

	v.weighSaved()
	v.WatchGaps = slices.Clone(v.Uncovered)
	for _, gap := range v.Relisted {
		// Only its files tell when a title arrived: it may have been wanted for long before.
		if v.Detail != nil && gap.Hides(first, since) {
			v.WatchGaps = append(v.WatchGaps, gap)
		}
	}
	if len(v.WatchGaps) > 0 {
		gap := v.WatchGaps[0]
		v.keep(WatchUnknown, gap.Server+" does not tell whether "+gap.Who()+" began it")
	}

	if !slices.ContainsFunc(v.viewers, v.finished) {
		v.tier = finishedByNobody
	}
}

func playedWords(viewer media.Viewer) string {
	switch {
	case viewer.Uncertain:
		return "played a title of this name"
	case viewer.Finished == 0:
		return "started it"
	}
	return "watched it"
}

func (v *Verdict) weighSaved() {
	for _, saved := range v.Saved {
		switch {
		case saved.Playlist == "":
			v.keep(Favourite, "it is a favourite of "+strconv.Quote(saved.User))
		case saved.User == "":
			v.keep(InPlaylist, "it is in the playlist "+strconv.Quote(saved.Playlist))
		default:
			v.keep(InPlaylist, strconv.Quote(saved.User)+" has it in the playlist "+strconv.Quote(saved.Playlist))
		}
	}

	v.keepIf(v.Unread.Saved, FavouritesUnknown, "whether it is a favourite or in a playlist is unknown")
}

// finished reports whether a viewer has seen all that is there now.
func (v *Verdict) finished(viewer media.Viewer) bool {
	_, last := v.arrival()
	return !viewer.Uncertain && viewer.Finished >= max(v.FileCount, 1) && viewer.LastPlayed >= last
}

// requesterFinished reports whether a requester has finished the title. It goes by ids, since two people can have one name.
func (v *Verdict) requesterFinished(r media.Request) bool {
	return slices.ContainsFunc(v.viewers, func(viewer media.Viewer) bool {
		return r.By.Is(viewer) && v.finished(viewer)
	})
}

func (v *Verdict) weighRequests(rules Rules) {
	v.keepIf(v.Unread.Requests, RequestsUnknown, "who requested it is unknown")

	since := rules.newSince()
	for _, r := range v.Requests {
		if r.Status.Label == media.RequestDeclined {
			continue
		}

		switch {
		case r.Created == 0 || r.Status.Label == media.RequestPending:
			v.keep(RecentlyRequested, strconv.Quote(r.By.DisplayName)+" has a request for it")
		case r.Created >= since:
			v.keep(RecentlyRequested, strconv.Quote(r.By.DisplayName)+" requested it on "+r.Created.Day())
		}
		if !v.requesterFinished(r) {
			v.tier = awaitedByRequester
		}
	}
}
