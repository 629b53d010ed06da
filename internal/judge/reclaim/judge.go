package reclaim

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// Verdict is what deleting one title would mean.
type Verdict struct {
	*Title
	// WatchGaps is whose plays of it, among those that would keep it, no source can tell.
	WatchGaps []media.WatchGap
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
	finishedBySomeone tier = iota
	finishedByNobody
	awaitedByRequester
)

// Firm reports whether the title must stay even if the user named it.
func (v *Verdict) Firm() bool { return len(v.Concerns) > 0 && v.Concerns[0].Cause.Firm() }

// Judge weighs a title. Without its Detail the verdict is provisional, and can only get more concerns.
func Judge(t *Title, rules Rules) *Verdict {
	v := &Verdict{Title: t}
	v.weighRecord(rules)
	v.weighWatching(rules)
	v.weighRequests(rules)
	v.weighNewness(rules)
	v.weighSeeding(rules)
	v.weighUntracked()
	v.weighMarks()

	slices.SortStableFunc(v.Concerns, firmFirst)
	return v
}

func firmFirst(a, b Concern) int {
	switch {
	case a.Cause.Firm() == b.Cause.Firm():
		return 0
	case a.Cause.Firm():
		return -1
	}
	return 1
}

func (v *Verdict) keepIf(holds bool, cause Cause, text string) {
	if holds {
		v.keep(cause, text)
	}
}

// keep adds a concern, unless its cause is there already.
func (v *Verdict) keep(cause Cause, text string) {
	if !slices.ContainsFunc(v.Concerns, func(c Concern) bool { return c.Cause == cause }) {
		v.Concerns = append(v.Concerns, Concern{Cause: cause, Text: text})
	}
}

// Keeps reports whether a tag protects a title.
func (r Rules) Keeps(tag string) bool {
	is := func(name string) bool { return media.SameName(strings.TrimSpace(name), tag) }
	return slices.ContainsFunc(r.KeepTags, is) || media.IsKeepTag(tag)
}

// Immediate returns the concerns that a title's record and streams give, which are those that can come within seconds.
func Immediate(t *Title, rules Rules) []Concern {
	v := &Verdict{Title: t}
	v.weighRecord(rules)
	return v.Concerns
}

func (v *Verdict) weighRecord(rules Rules) {
	v.keepIf(v.ReadOnly, ReadOnly, "its instance is read-only")
	v.keepIf(len(v.Streams) > 0, Streaming, strings.Join(v.Streams, ", "))
	keepTags := slices.DeleteFunc(slices.Clone(v.Tags), func(tag string) bool { return !rules.Keeps(tag) })
	v.keepIf(len(keepTags) > 0, KeepTag, "tagged "+strings.Join(keepTags, " and "))

	v.keepIf(v.Downloading, Downloading, "it has a download in the queue")
	v.keepIf(v.UnseenDownload && !v.Downloading, Downloading, "it may have a download in a client that its app cannot reach")
	v.keepIf(v.Moving, Moving, "its files are being moved")
	v.keepIf(v.Offline, Offline, "its root folder is empty or cannot be reached")
	v.keepIf(v.Detail != nil && v.Detail.Absent, Offline, "its folder is empty or cannot be reached")
	v.keepIf(v.SharedWith != "", SharedFolder, "it shares its folder with "+v.SharedWith)

	v.keepIf(v.Unread.Tags, RecordUnknown, "it has a tag whose name could not be read, which may be a keep tag")
	v.keepIf(v.Unread.Record, RecordUnknown, "part of its record could not be read")
	v.keepIf(v.Unread.Streams, StreamUnknown, "whether anyone is watching it now is unknown")
}

// arrival returns when the oldest and the newest of its present files came. Both are 0 if any is undated.
func (t *Title) arrival() (first, last media.Time) {
	if t.Detail == nil || len(t.Detail.Files) == 0 {
		return t.Added, t.Added
	}

	first = t.Detail.Files[0].Added
	for _, file := range t.Detail.Files {
		first = min(first, file.Added)
		last = max(last, file.Added)
	}
	if first == 0 {
		return 0, 0
	}
	return first, last
}

func (v *Verdict) weighNewness(rules Rules) {
	_, lastFile := v.arrival()
	latest := max(lastFile, v.Added)
	switch {
	case lastFile == 0:
		v.keep(RecentlyAdded, "when it arrived is unknown")
	case latest >= rules.newSince():
		v.keep(RecentlyAdded, "it or a file of it arrived on "+latest.Day())
	}

	v.keepIf(v.Series != nil && v.Monitored && !v.Series.Ended, StillAiring, "it is monitored and has not ended")
}
