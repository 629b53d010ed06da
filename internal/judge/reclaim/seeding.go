package reclaim

import (
	"slices"

	"bosun/internal/media"
)

// Stays says why the torrent may not be removed with its data, or is blank if it may.
func (t *Torrent) Stays() string {
	// A fifth more allows for samples and subtitles.
	largestOwnSize := t.Imported + t.Imported/5
	atRest := t.State == media.TransferSeeding || t.State == media.TransferFinished

	switch {
	case t.MarkedKeep():
		return "is marked keep"
	case t.OwesSeeding(t.Rule):
		return "may still owe seeding"
	case t.SeedsOn():
		return "is set to go on seeding"
	case t.Shared || t.InPlace || t.Unplaced || t.CrossSeeded > 0 || t.ContentPath == "":
		return "may share its data"
	case t.Size > largestOwnSize:
		return "holds more than this title"
	case !t.Complete() || !atRest:
		return "is not at rest"
	case t.ReadOnly:
		return "is in a read-only client"
	}
	return ""
}

// Size is the bytes of the title's files.
func (t *Title) Size() int64 {
	if t.Detail == nil {
		return t.SizeOnDisk
	}

	var size int64
	for _, file := range t.Detail.Files {
		size += file.Size
	}
	return size
}

func (v *Verdict) weighSeeding(rules Rules) {
	var detail Detail
	if v.Detail != nil {
		detail = *v.Detail
	}
	v.keepIf(v.Unread.Seeding, SeedingUnknown, "what is seeding is unknown")
	v.keepIf(detail.Unseen > 0, SeedingUnknown, "it came from a torrent client that bosun is not connected to")

	// A client that could not be read may hold a cross-seed of any torrent.
	mayRemove := rules.RemoveTorrents && !v.Unread.Seeding
	for _, torrent := range detail.Torrents {
		v.keepIf(torrent.InPlace && torrent.MarkedKeep(), KeepTag, "a torrent in "+torrent.Client+" that is marked keep has its files there")
		v.keepIf(torrent.Unplaced && torrent.MarkedKeep(), KeepTag, "a torrent in "+torrent.Client+" that is marked keep may have its files there")
		v.keepIf(torrent.InPlace, SeedsInPlace, "a torrent in "+torrent.Client+" seeds from its folder")
		v.keepIf(torrent.Unplaced, SeedingUnknown, "a torrent in "+torrent.Client+" may seed from its folder, under a path that no remote path mapping explains")
		v.keepIf(torrent.OwesSeeding(torrent.Rule), SeedingDuty, "a private or unknown torrent in "+torrent.Client+" has not met a seeding goal")

		if mayRemove && torrent.Stays() == "" {
			v.Remove = append(v.Remove, torrent)
		} else {
			v.Leave = append(v.Leave, torrent)
		}
	}

	linked := v.linkedBytes(detail.Unseen)
	v.keepIf(linked > 0 && len(v.Leave) > 0, LinkedToTorrent, "a torrent that stays may hold the same data, which deleting would not free")
	v.Space = v.space(linked)
}

// MaySeedInPlace reports whether a torrent of unknown place may have its files in the title's folder.
func (v *Verdict) MaySeedInPlace() bool {
	return slices.ContainsFunc(v.Leave, func(torrent Torrent) bool { return torrent.Unplaced })
}

// linkedBytes is how much of the title may stay on disk, through hard links to a torrent that is not removed.
func (v *Verdict) linkedBytes(unseen int64) int64 {
	// A cross-seed may be linked to the library's file, however the app imports.
	var crossSeeded, imported int64
	for _, torrent := range v.Leave {
		crossSeeded += torrent.CrossSeeded
		imported += torrent.Imported
	}

	switch {
	case !v.Disposal.Hardlinks:
		return min(crossSeeded, v.Size())
	case v.Unread.Seeding:
		return v.Size()
	}
	return min(crossSeeded+imported+unseen, v.Size())
}

func (v *Verdict) space(linked int64) Space {
	// A removed torrent may be a copy of the title's files, and not a link to them.
	var torrentBytes int64
	for _, torrent := range v.Remove {
		torrentBytes += torrent.Size
	}

	size := v.Size()
	if v.Disposal.Bin {
		return Space{Most: torrentBytes, Binned: size, Eventual: size - linked}
	}
	return Space{Least: size - linked, Most: size + torrentBytes, Eventual: size - linked}
}
