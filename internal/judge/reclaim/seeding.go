package reclaim

import "bosun/internal/media"

// Stays says why the torrent may not be removed with its data, or is blank if it may.
func (t *Torrent) Stays() string {
	switch {
	case t.OwesSeeding(t.Rule):
		return "may still owe seeding"
	case t.Shared || t.InPlace || t.ContentPath == "":
		return "may share its data"
	case t.Size > t.Imported+t.Imported/5: // A fifth allows for samples and subtitles.
		return "holds more than this title"
	case !t.Complete() || t.State != media.TransferSeeding && t.State != media.TransferFinished:
		return "is not at rest"
	case t.ReadOnly:
		return "is in a read-only client"
	}
	return ""
}

// Size is the bytes of the title's files.
func (t *Title) Size() (size int64) {
	if t.Detail == nil {
		return t.SizeOnDisk
	}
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
	v.keep(v.Unread.Seeding, SeedingUnknown, "what is seeding is unknown")
	v.keep(detail.Unseen > 0, SeedingUnknown, "it came from a torrent client that bosun is not connected to")
	size := v.Size()
	// linked may live on under a torrent's name, and copies is what removed torrents may hold besides.
	linked, copies := detail.Unseen, int64(0)
	for _, torrent := range detail.Torrents {
		v.keep(torrent.InPlace, SeedsInPlace, "a torrent in "+torrent.Client+" seeds from its folder")
		v.keep(torrent.OwesSeeding(torrent.Rule), SeedingDuty, "a private or unknown torrent in "+torrent.Client+" has not met a seeding goal")
		// An unread client may hold a cross-seed.
		if rules.RemoveTorrents && !v.Unread.Seeding && torrent.Stays() == "" {
			v.Remove, copies = append(v.Remove, torrent), copies+torrent.Size
		} else {
			v.Leave, linked = append(v.Leave, torrent), linked+torrent.Imported
		}
	}
	switch {
	case !v.Disposal.Hardlinks:
		linked = 0
	case v.Unread.Seeding:
		linked = size
	}
	linked = min(linked, size)
	v.keep(linked > 0 && len(v.Leave) > 0, LinkedToTorrent, "a torrent that stays may hold the same data, which deleting would not free")
	v.Space = Space{Least: size - linked, Most: size + copies, Eventual: size - linked}
	if v.Disposal.Bin {
		v.Space.Least, v.Space.Most, v.Space.Binned = 0, copies, size
	}
}
