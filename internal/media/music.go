package media

// Artist is a musician or band. One that is not in the library has no ID.
type Artist struct {
	ID        int    `json:"id,omitzero"`
	Name      string `json:"name"`
	About     string `json:"disambiguation,omitzero"`
	MBID      string `json:"mbid"`
	Monitored bool   `json:"monitored"`
	Albums    int    `json:"albums,omitzero"`
	Tracks

	// Home is where and how the library keeps it.
	Home ArtistHome `json:"-"`
}

// ArtistHome is an artist's settings. Path is private, and is the root folder's for one that is still to be added.
type ArtistHome struct {
	Path                            string
	QualityProfile, MetadataProfile int
	Tags                            []int
}

// Tracks counts the tracks that are wanted and those that are on disk.
type Tracks struct {
	Wanted int   `json:"tracks,omitzero"`
	Files  int   `json:"trackFiles,omitzero"`
	Size   int64 `json:"sizeBytes,omitzero"`
}

// Album is a record. One that is not in the library has no ID.
type Album struct {
	ID         int    `json:"id,omitzero"`
	Title      string `json:"title"`
	ArtistName string `json:"artist,omitzero"`
	Type       string `json:"type,omitzero"`
	Released   string `json:"released,omitzero"`
	MBID       string `json:"mbid"`
	Monitored  bool   `json:"monitored"`
	Tracks

	Artist Artist `json:"-"`
}

// MusicFolder is a root folder, with what it gives a new artist.
type MusicFolder struct {
	Named
	Accessible bool   `json:"accessible"`
	Free       *int64 `json:"freeBytes,omitzero"`

	Defaults ArtistHome `json:"-"`
}

// MusicDownload is one row of the music queue.
type MusicDownload struct {
	Name     string   `json:"name"`
	Artist   string   `json:"artist,omitzero"`
	Album    string   `json:"album,omitzero"`
	Quality  string   `json:"quality,omitzero"`
	Status   string   `json:"status"`
	State    string   `json:"trackedState,omitzero"`
	Percent  int      `json:"percent"`
	Size     int64    `json:"sizeBytes"`
	TimeLeft string   `json:"timeLeft,omitzero"`
	Messages []string `json:"messages,omitempty"`
}
