package triage

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// reasonToKeep says why an item's data must not be erased, or "".
func (i *Item) reasonToKeep() string {
	switch t := i.Transfer; {
	case i.inLibrary():
		return "Its files lie in a library folder."
	case !i.IsTorrent() || i.hasNoFiles():
		return ""
	case t == nil:
		return "bosun is not connected to its client, so it may be private or share its files."
	case len(i.Sharers) > 0 || t.ContentPath == "":
		return "Another torrent may use its files."
	case i.OwesSeeding() && t.Private == media.PrivateTorrent:
		return "It is from a private tracker, and may still owe seeding."
	case i.OwesSeeding():
		return "It may be from a private tracker, and still owe seeding."
	}
	return ""
}

// OwesSeeding reports whether removing it might count as a hit and run. Without a goal, nothing shows that the duty is done.
func (i *Item) OwesSeeding() bool {
	t := i.Transfer
	switch {
	case !i.IsTorrent() || i.Untouched():
		return false
	case t == nil:
		return true
	}
	return t.Private != media.PublicTorrent && (!t.Complete() || !i.Rule.Known || t.OwesSeeding(i.Rule.Value))
}

// hasNoFiles is true of a magnet link that never resolved.
func (i *Item) hasNoFiles() bool {
	if i.Transfer != nil {
		return i.Transfer.State == media.TransferMetadata
	}
	return i.Progress.Size == 0 && i.Untouched()
}

func (i *Item) inLibrary() bool {
	return i.holdsLibrary() || media.Within(i.OutputPath, i.TitlePath) ||
		slices.ContainsFunc(i.Manager.Roots, func(root media.RootFolder) bool { return media.Within(i.OutputPath, root.Path) })
}

// holdsLibrary reports whether its folder is or holds its title's or a root folder. For a Usenet job the app erases that folder whole.
func (i *Item) holdsLibrary() bool {
	return media.Within(i.TitlePath, i.OutputPath) ||
		slices.ContainsFunc(i.Manager.Roots, func(root media.RootFolder) bool { return media.Within(root.Path, i.OutputPath) })
}

// survivesBlocklisting reports whether it is safe from the clients' setting to remove failed downloads. That erases,
// whatever the request says, any Usenet job and any torrent that the app thinks has finished seeding.
func (i *Item) survivesBlocklisting() bool {
	if !i.IsTorrent() {
		return false
	}
	if i.Evidence.Status != "completed" && (i.Transfer == nil || !i.Transfer.Complete()) {
		return true
	}
	// Transmission counts as finished while still seeding, but only past the indexer's seed time, which ends the duty.
	return i.Transfer != nil && i.Transfer.State == media.TransferSeeding && len(i.Sharers) == 0 && !i.inLibrary()
}

// trackerDown reports whether a torrent with no other source of peers has lost its tracker, short of being struck off it.
func (i *Item) trackerDown() bool {
	t := i.Transfer
	if t == nil || !t.TrackerFailing || t.Private != media.PrivateTorrent {
		return false
	}
	said := strings.ToLower(t.TrackerMessage)
	return !strings.Contains(said, "unregistered torrent") && !strings.Contains(said, "torrent not registered") && !strings.Contains(said, "torrent not found")
}
