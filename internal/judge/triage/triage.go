// Package triage decides what to do about stuck downloads. Facts go in and decisions come out; it reads and changes nothing.
package triage

import (
	"slices"
	"time"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
)

// Item is one download, with all that the decision about it depends on.
type Item struct {
	diagnose.Download
	// Series is set for Sonarr's.
	Series bool
	// ReadOnly is set when its instance may not be changed.
	ReadOnly bool
	// Sharers identifies the other torrents that use its files. SharersUnread is set when a torrent client could not be asked.
	Sharers       []string
	SharersUnread bool
	// SharerKept is set when one of the Sharers is marked keep.
	SharerKept bool
	// InLibrary is set when its client has its files where any instance's library may be.
	InLibrary bool
	// Claimed is set when another instance waits for it too.
	Claimed bool
	// ClaimsUnread is set when an instance that might wait for it could not be asked.
	ClaimsUnread bool
	// Rule is the seeding that its indexer is set up to need.
	Rule diagnose.Read[media.SeedRule]
	// Contents is every file in it, and LibraryUnread is set when the library's files for it could not be read.
	// Only an item that NeedsContents has to have them.
	Contents      diagnose.Read[[]media.DiskFile]
	LibraryUnread bool
	// Files is what a scan found in it, once Scanned. Only an item that NeedsScan has to have one.
	Files   []media.Candidate
	Scanned bool
}

// Action is what happens to a download. The ids are public interface.
type Action string

// The actions. The last three change nothing.
const (
	// Purge is for malware.
	Purge Action = "blocklist_and_remove"
	// Replace blocklists a release so that another is fetched.
	Replace Action = "replace"
	// Dismiss takes it off the queue without blocklisting it.
	Dismiss Action = "dismiss"
	Import  Action = "import"
	Wait    Action = "wait"
	// Manual needs a person.
	Manual Action = "manual"
	// Hold depends on something that could not be read.
	Hold Action = "hold"
)

// Removes reports whether the action takes a download off the queue without importing it.
func (a Action) Removes() bool { return a == Purge || a == Replace || a == Dismiss }

// Acts reports whether the action changes anything.
func (a Action) Acts() bool { return a.Removes() || a == Import }

// Decision is what to do about one item.
type Decision struct {
	*Item
	diagnose.Verdict
	Action Action
	// Erase removes it from its client with its data. Otherwise it stays there.
	Erase     bool
	Blocklist bool
	// Search lists the movie's or the episodes' ids to search for afterwards.
	Search []int
	// Imports are the files to import.
	Imports []media.Candidate
	// Note says why its data is kept, or why its cause's usual remedy is not applied.
	Note string
}

// Decide returns a decision for each item, in their order.
func Decide(items []Item, now time.Time) []Decision {
	decisions := make([]Decision, len(items))
	filled := map[slot]bool{}
	for i := range items {
		decisions[i] = decide(&items[i], now, filled)
	}
	return decisions
}

func decide(item *Item, now time.Time, filled map[slot]bool) Decision {
	verdict := diagnose.Classify(&item.Download, now)
	d := Decision{Item: item, Verdict: verdict, Action: usualAction(verdict)}
	if !d.Action.Acts() {
		return d
	}

	switch {
	case d.ReadOnly:
		d.leave(Manual, "Its instance is read-only.")
	case d.Transfer != nil && d.Transfer.MarkedKeep():
		d.leave(Manual, "It is marked keep in its download client.")
	case d.ClientUnread && d.IsTorrent():
		d.leave(Hold, "Its download client could not be read.")
	case d.Action == Purge:
		d.decidePurge()
	case !d.Grabbed() || d.TitleID == 0:
		d.leave(Manual, "It was not grabbed for a title in this library, so it may be someone's own.")
	case d.Claimed:
		d.leave(Manual, "Another instance waits for the same download.")
	case d.Manager.Unread || d.ClaimsUnread || d.LibraryUnread:
		d.leave(Hold, "Part of Sonarr or Radarr could not be read.")
	case d.Action == Import && d.Unreleased(media.At(now)):
		d.leave(Manual, "It is not out yet, so this is probably fake.")
	case d.Action == Import:
		d.decideImport(filled)
	case d.Cause == diagnose.ImportRejected:
		d.decideRejected()
	default:
		d.decideRemoval(d.reasonToKeep())
	}

	if d.Blocklist {
		d.Search = d.idsToSearch(now)
	}
	return d
}

func usualAction(v diagnose.Verdict) Action {
	if v.Cause == diagnose.DangerousFile {
		return Purge
	}

	switch v.Kind {
	case diagnose.Dead, diagnose.BadRelease:
		return Replace
	case diagnose.Surplus:
		return Dismiss
	case diagnose.Unconfirmed:
		return Import
	case diagnose.Unsure:
		return Hold
	case diagnose.Passing:
		return Wait
	}
	return Manual
}

// leave replaces the usual action with one that changes nothing.
func (d *Decision) leave(action Action, note string) {
	d.Action = action
	d.Note = note
}

// decidePurge erases malware whatever it owes its tracker, but nothing else along with it.
func (d *Decision) decidePurge() {
	mayBeWanted := func(file media.DiskFile) bool { return media.IsArchive(file.Path) || media.IsVideo(file.Path) }

	switch {
	case d.SharerKept:
		d.leave(Manual, "A torrent that is marked keep may use its files.")
	case d.holdsLibrary() || d.InLibrary:
		d.leave(Manual, "It is or holds part of a library's folder, which removing it could erase.")
	case d.IsTorrent() && d.SharersUnread:
		d.leave(Hold, "A torrent client that may share its files could not be read.")
	case !d.Contents.Known:
		d.leave(Hold, "The files in it could not be listed.")
	case slices.ContainsFunc(d.Contents.Value, mayBeWanted):
		d.leave(Manual, "It also holds an archive or a video, which may be the real thing.")
	default:
		d.Erase = true
		// Without a grab in the history, the app has nothing to put on its blocklist.
		d.Blocklist = d.Grabbed()
	}
}

// decideRemoval takes the reason why its data must not be erased, or "".
func (d *Decision) decideRemoval(keep string) {
	switch {
	case d.ClientUnread:
		d.leave(Hold, "Its download client could not be read.")
	case d.Kind == diagnose.Dead && d.trackerDown():
		d.leave(Manual, "Its private tracker is failing, so it may revive when that is back.")
	case keep == "" && d.IsTorrent() && d.SharersUnread:
		d.leave(Hold, "A torrent client that may share its files could not be read.")
	case keep != "" && d.Action == Replace && !d.survivesBlocklisting():
		d.leave(Manual, keep+" Blocklisting it could make the app erase it.")
	default:
		d.Erase = keep == ""
		d.Blocklist = d.Action == Replace
		d.Note = keep
	}
}

// idsToSearch lists the movie or the episodes to search for. It leaves out what is not out yet, of which a search finds only fakes.
func (i *Item) idsToSearch(now time.Time) []int {
	if i.Unmonitored || i.Unavailable || i.HomeRelease.After(media.At(now)) || i.TitleID == 0 {
		return nil
	}
	if !i.Series {
		return []int{i.TitleID}
	}

	var ids []int
	for _, episode := range i.Episodes {
		if episode.Monitored && episode.Aired(media.At(now)) {
			ids = append(ids, episode.ID)
		}
	}
	return ids
}
