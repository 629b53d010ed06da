package reclaim

import (
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

// Verdict is what deleting one title would mean.
type Verdict struct {
	*Title
	// Concerns are the reasons to keep it, the firm ones first.
	Concerns []Concern
	Space    Space
	// Remove is the torrents that would go with it, and Leave the rest.
	Remove, Leave []Torrent

	// viewers leaves out plays from before the present files.
	viewers []media.Viewer
	tier    tier
}

// tier orders titles by how little they would be missed.
type tier int

const (
	seen tier = iota
	neverPlayed
	awaited // by a requester who has not watched it
)

// Firm reports whether the title must stay even if the user named it.
func (v *Verdict) Firm() bool { return len(v.Concerns) > 0 && v.Concerns[0].Cause.Firm() }

// Judge weighs a title. Without its Detail the verdict is provisional, and can only get more concerns.
func Judge(t *Title, rules Rules) *Verdict {
	v := &Verdict{Title: t}
	v.weighRecord(rules)
	v.weighWatching(rules)
	v.weighWanting(rules)
	v.weighSeeding(rules)
	slices.SortStableFunc(v.Concerns, func(a, b Concern) int { return softness(a.Cause) - softness(b.Cause) })
	return v
}

func softness(c Cause) int {
	if c.Firm() {
		return 0
	}
	return 1
}

// keep notes a concern that holds, unless its cause is there already.
func (v *Verdict) keep(holds bool, cause Cause, text string) {
	if holds && !slices.ContainsFunc(v.Concerns, func(c Concern) bool { return c.Cause == cause }) {
		v.Concerns = append(v.Concerns, Concern{cause, text})
	}
}

func (r Rules) keeps(tag string) bool {
	is := func(name string) bool { return strings.EqualFold(strings.TrimSpace(name), tag) }
	return slices.ContainsFunc(r.KeepTags, is) || slices.ContainsFunc([]string{"keep", "favourite", "favourites", "favorite", "favorites"}, is)
}

func (v *Verdict) weighRecord(rules Rules) {
	v.keep(v.ReadOnly, ReadOnly, "its instance is read-only")
	v.keep(len(v.Streams) > 0, Streaming, strings.Join(v.Streams, ", "))
	if at := slices.IndexFunc(v.Tags, rules.keeps); at >= 0 {
		v.keep(true, KeepTag, "tagged "+v.Tags[at])
	}
	v.keep(v.Downloading, Downloading, "it has a download in the queue")
	v.keep(v.Moving, Moving, "its files are being moved")
	v.keep(v.Offline, Offline, "its root folder is empty or cannot be reached")
	v.keep(v.Detail != nil && v.Detail.Absent, Offline, "its folder is empty or cannot be reached")
	v.keep(v.SharedWith != "", SharedFolder, "it shares its folder with "+v.SharedWith)
	v.keep(v.Unread.Record, RecordUnknown, "part of its record could not be read")
	v.keep(v.Unread.Streams, StreamUnknown, "whether anyone is watching it now is unknown")
}

// arrival returns when the oldest and the newest of its present files came. Both are 0 if any is undated.
func (t *Title) arrival() (first, last media.Time) {
	if t.Detail == nil || len(t.Detail.Files) == 0 {
		return t.Added, t.Added
	}
	first = t.Detail.Files[0].Added
	for _, file := range t.Detail.Files {
		first, last = min(first, file.Added), max(last, file.Added)
	}
	if first == 0 {
		return 0, 0
	}
	return first, last
}

// weighWatching lets every play protect a title, but only a play of the present files speak for deleting it.
func (v *Verdict) weighWatching(rules Rules) {
	v.keep(v.Unread.Watch, WatchUnknown, "who has watched it is unknown")
	v.keep(!v.Listed, WatchUnknown, "no media server lists it, so who has watched it is unknown")
	first, _ := v.arrival()
	since := rules.since(rules.UnwatchedDays)
	for _, viewer := range v.Viewers {
		switch {
		case viewer.PartWatched:
			v.keep(true, PartWatched, viewer.User+" is part-way through it")
		case viewer.LastPlayed == 0:
			v.keep(true, WatchUnknown, viewer.User+" watched it at an unknown time")
		case viewer.LastPlayed >= since:
			v.keep(true, RecentlyWatched, viewer.User+" watched it on "+viewer.LastPlayed.Day())
		}
		if viewer.LastPlayed >= first {
			v.viewers = append(v.viewers, viewer)
		}
	}
	if !slices.ContainsFunc(v.viewers, v.finished) {
		v.tier = neverPlayed
	}
}

// finished reports whether a viewer has seen all that is there now.
func (v *Verdict) finished(viewer media.Viewer) bool {
	_, last := v.arrival()
	return viewer.Finished >= max(v.FileCount, 1) && viewer.LastPlayed >= last
}

// served reports whether a requester has finished the title. Apps share no user ids, so it goes by name.
func (v *Verdict) served(r media.Request) bool {
	return slices.ContainsFunc(v.viewers, func(viewer media.Viewer) bool {
		return strings.EqualFold(viewer.User, r.By.DisplayName) && v.finished(viewer)
	})
}

func (v *Verdict) weighWanting(rules Rules) {
	since := rules.since(max(rules.UnwatchedDays, graceDays))
	v.keep(v.Unread.Requests, RequestsUnknown, "who requested it is unknown")
	for _, r := range v.Requests {
		if r.Status.Label == media.RequestDeclined {
			continue
		}
		switch {
		case r.Created == 0 || r.Status.Label == media.RequestPending:
			v.keep(true, RecentlyRequested, r.By.DisplayName+" has a request for it")
		case r.Created >= since:
			v.keep(true, RecentlyRequested, r.By.DisplayName+" requested it on "+r.Created.Day())
		}
		if !v.served(r) {
			v.tier = awaited
		}
	}
	switch _, last := v.arrival(); {
	case last == 0:
		v.keep(true, RecentlyAdded, "when it arrived is unknown")
	case max(last, v.Added) >= since:
		v.keep(true, RecentlyAdded, "it or a file of it arrived on "+max(last, v.Added).Day())
	}
	v.keep(v.Series != nil && v.Monitored && !v.Series.Ended, StillAiring, "it is monitored and has not ended")
}

// Reasons says who has watched the title and who asked for it. It claims nothing that is unknown.
func (v *Verdict) Reasons() (reasons []string) {
	known := v.Listed && !v.Unread.Watch && !slices.ContainsFunc(v.Viewers, func(viewer media.Viewer) bool { return viewer.LastPlayed == 0 })
	if first, _ := v.arrival(); len(v.viewers) > 0 {
		latest := slices.MaxFunc(v.viewers, func(a, b media.Viewer) int { return int(a.LastPlayed - b.LastPlayed) })
		reason := "last played by " + latest.User
		if latest.LastPlayed != 0 {
			reason += " on " + latest.LastPlayed.Day()
		}
		if v.Series != nil {
			reason += " (" + media.Count(latest.Finished, "episode") + ")"
		}
		reasons = append(reasons, reason)
	} else if known && first != 0 {
		reasons = append(reasons, "no play since it arrived on "+first.Day())
	}
	const mostRequesters = 3
	var requesters []string
	for _, r := range v.Requests {
		outcome := "whose viewing is unknown"
		if v.served(r) {
			outcome = "who has watched it"
		} else if known {
			outcome = "who has not finished it under that name"
		}
		if line := "requested by " + r.By.DisplayName + ", " + outcome; r.Status.Label != media.RequestDeclined && !slices.Contains(requesters, line) {
			requesters = append(requesters, line)
		}
	}
	if more := len(requesters) - mostRequesters; more > 0 {
		requesters = append(requesters[:mostRequesters], fmt.Sprintf("requested by %d more", more))
	}
	return append(reasons, requesters...)
}
