package media

import (
	"fmt"
	"strings"
)

// Disposal is how an app treats a title's files.
type Disposal struct {
	// Hardlinks is set when it tries to link a torrent's files rather than copy them.
	Hardlinks bool
	// Bin is set when deleted files go to a recycle bin, which is emptied after BinDays, or with 0 never.
	Bin     bool
	BinDays int
}

// TorrentImport is a file that came from a torrent.
type TorrentImport struct {
	// Hash is in lower case, and private.
	Hash string
	// FileID is 0 where history does not say which file it became.
	FileID int
	// ClientApp is the download client's kind in lower case. It and Indexer may be blank.
	ClientApp, Indexer string
	// Names are those of its release, and of the file and the folder that it was imported from. They are private.
	Names []string
}

// MayBe reports whether the import became that file, or history does not say.
func (i TorrentImport) MayBe(file File) bool { return i.FileID == file.ID || i.FileID == 0 }

// SeedRule is the seeding that an indexer is set up to need. A zero field asks for nothing.
type SeedRule struct {
	Ratio   float64
	Seconds int64
	// Both is set when reaching one of the two is not enough.
	Both bool
}

// String words the rule, as "ratio 1 or 3 days". It is blank for one that asks for nothing.
func (r SeedRule) String() string {
	const hour, day = 3600, 86400

	var parts []string
	if r.Ratio > 0 {
		parts = append(parts, fmt.Sprintf("ratio %.3g", r.Ratio))
	}
	if r.Seconds >= 2*day {
		parts = append(parts, Count(int(r.Seconds/day), "day"))
	} else if r.Seconds > 0 {
		parts = append(parts, Count(int((r.Seconds+hour-1)/hour), "hour"))
	}

	if r.Both {
		return strings.Join(parts, " and ")
	}
	return strings.Join(parts, " or ")
}

// Presence is whether an app sees a folder.
type Presence int

// The answers.
const (
	// PresenceUnknown is for a folder whose parent is empty, closed to the app or not mounted.
	PresenceUnknown Presence = iota
	Present
	Absent
)

// DeletedFile is a file that bosun deleted, as its activity log has it.
type DeletedFile struct {
	// Entry is the id of the logged call.
	Entry int    `json:"-"`
	Tool  string `json:"-"`

	// These are the File's.
	EpisodeIDs []int
	Added      Time
}
