package media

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
}

// SeedRule is the seeding that an indexer is set up to need. A zero field asks for nothing.
type SeedRule struct {
	Ratio   float64
	Seconds int64
}
