package media

// Photo is a picture or a video. Its place is never finer than a town.
type Photo struct {
	ID       string `json:"id"`
	Name     string `json:"name"`
	Type     string `json:"type"`
	Taken    Time   `json:"taken,omitzero"`
	City     string `json:"city,omitzero"`
	Country  string `json:"country,omitzero"`
	Favorite bool   `json:"favorite,omitzero"`
	Seconds  int    `json:"seconds,omitzero"`
	Size     int64  `json:"sizeBytes,omitzero"`
}

// PhotoDetail is one photo in full.
type PhotoDetail struct {
	Photo
	Width       int      `json:"width,omitzero"`
	Height      int      `json:"height,omitzero"`
	Camera      string   `json:"camera,omitzero"`
	Lens        string   `json:"lens,omitzero"`
	Description string   `json:"description,omitzero"`
	People      []string `json:"people,omitempty"`
	Trashed     bool     `json:"trashed,omitzero"`
	Offline     bool     `json:"offline,omitzero"`
}

// PhotoQuery selects photos. Its zero value is all of them, newest first.
type PhotoQuery struct {
	// Showing describes what is in the picture.
	Showing                       string
	FileName, City, Country, Type string
	AlbumID                       string
	PersonIDs                     []string
	Taken                         Window
	Favorite                      bool
}

// PhotoAlbum is an album. A shared one can be seen by other users or by link.
type PhotoAlbum struct {
	ID     string `json:"id"`
	Name   string `json:"name"`
	Assets int    `json:"assets"`
	Shared bool   `json:"shared,omitzero"`
	Users  int    `json:"otherUsers,omitzero"`
	Linked bool   `json:"hasSharedLink,omitzero"`
	From   Time   `json:"from,omitzero"`
	To     Time   `json:"to,omitzero"`
}

// Face is someone whom the app recognises in photos.
type Face struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// PhotoDuplicates is a group of photos that look the same.
type PhotoDuplicates struct {
	Copies int `json:"copies"`
	// Spare is the size of all but the largest, which is listed first.
	Spare int64    `json:"spareBytes"`
	Names []string `json:"names"`
	IDs   []string `json:"ids"`
}

// PhotoLibrary is a folder of photos that the app only reads.
type PhotoLibrary struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Scanned Time   `json:"scanned,omitzero"`
}

// PhotoCounts counts photos and videos.
type PhotoCounts struct {
	Photos int   `json:"photos"`
	Videos int   `json:"videos"`
	Size   int64 `json:"sizeBytes,omitzero"`
}

// PhotoQueue is one kind of background work.
type PhotoQueue struct {
	Name    string `json:"name"`
	Paused  bool   `json:"paused"`
	Active  int    `json:"active"`
	Waiting int    `json:"waiting"`
	Failed  int    `json:"failed"`
}
