package triage

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// reasonToKeep says why an item's data must not be erased, or "".
func (i *Item) reasonToKeep() string {
	t := i.Transfer
	switch {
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
	case t.SeedsOn():
		return "Its client is set to go on seeding it."
	case i.mayHoldWholeEpisodes():
		return "Some of its episodes may be complete, and the library lacks some."
	}
	return ""
}

// mayHoldWholeEpisodes is true of an unfinished pack with at least an episode's share of its data.
func (i *Item) mayHoldWholeEpisodes() bool {
	progress := i.Transfer.Progress
	return progress < 1 && progress*float64(len(i.Episodes)) >= 1 && !i.AllOnDisk()
}

// OwesSeeding reports whether removing it might count as a hit and run. A torrent with no seeding goal is taken to owe some.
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
	return i.InLibrary || i.holdsLibrary() || media.Within(i.OutputPath, i.TitlePath) ||
		slices.ContainsFunc(i.Manager.Roots, func(root media.RootFolder) bool { return media.Within(i.OutputPath, root.Path) })
}

// holdsLibrary reports whether its folder is or holds its title's or a root folder. For a Usenet job the app erases that folder whole.
func (i *Item) holdsLibrary() bool {
	return media.Within(i.TitlePath, i.OutputPath) ||
		slices.ContainsFunc(i.Manager.Roots, func(root media.RootFolder) bool { return media.Within(root.Path, i.OutputPath) })
}

// survivesBlocklisting reports whether its data is sure to stay if it is blocklisted. With Remove Failed turned on for
// a client, the app erases any Usenet job and any torrent that it thinks has finished seeding, whatever the request says.
func (i *Item) survivesBlocklisting() bool {
	if !i.IsTorrent() {
		return false
	}

	complete := i.Evidence.Status == "completed" || i.Transfer != nil && i.Transfer.Complete()
	if !complete {
		return true
	}

	// Transmission counts as finished while still seeding, but only past the indexer's seed time, which ends the duty.
	return i.Transfer != nil && i.Transfer.State == media.TransferSeeding && len(i.Sharers) == 0 && !i.inLibrary()
}

// trackerDown reports whether a private torrent's tracker is failing, rather than saying that it has dropped the torrent.
func (i *Item) trackerDown() bool {
	t := i.Transfer
	if t == nil || !t.TrackerFailing || t.Private != media.PrivateTorrent {
		return false
	}

	message := strings.ToLower(t.TrackerMessage)
	dropped := strings.Contains(message, "unregistered torrent") ||
		strings.Contains(message, "torrent not registered") ||
		strings.Contains(message, "torrent not found")
	return !dropped
}
