package media

// Game is one ROM.
type Game struct {
	ID       int    `json:"id"`
	Name     string `json:"name"`
	Platform string `json:"platform"`
	Year     int    `json:"year,omitzero"`
	Size     int64  `json:"sizeBytes"`
	// Unmatched is set when no metadata source knows it, and Missing when its file is gone.
	Unmatched bool `json:"unmatched,omitzero"`
	Missing   bool `json:"missing,omitzero"`
	GameProgress
}

// GameProgress is where the signed-in user stands with a game.
type GameProgress struct {
	Backlogged bool   `json:"backlogged,omitzero"`
	NowPlaying bool   `json:"nowPlaying,omitzero"`
	Rating     int    `json:"rating,omitzero"`
	Status     string `json:"status,omitzero"`
}

// GameDetail is one game in full.
type GameDetail struct {
	Game
	File       string   `json:"fileName"`
	Summary    string   `json:"summary,omitzero"`
	Genres     []string `json:"genres,omitempty"`
	Regions    []string `json:"regions,omitempty"`
	LastPlayed Time     `json:"lastPlayed,omitzero"`
	Saves      int      `json:"saves"`
}

// GameQuery selects games. Its zero value is all of them by name.
type GameQuery struct {
	Search                   string
	PlatformID, CollectionID int
	// Status is one of GameProgress's, or backlogged or now_playing.
	Status                     string
	Missing, Unmatched, Newest bool
}

// GamePlatform is a console or computer.
type GamePlatform struct {
	Named
	Slug     string `json:"slug"`
	Games    int    `json:"games"`
	Firmware int    `json:"firmware"`
	Size     int64  `json:"sizeBytes"`
	Missing  bool   `json:"missing,omitzero"`
}

// GameCollection is a list of games that a user keeps.
type GameCollection struct {
	Named
	Games   int   `json:"games"`
	Public  bool  `json:"public,omitzero"`
	GameIDs []int `json:"-"`
}

// Firmware is a BIOS file.
type Firmware struct {
	Name     string `json:"name"`
	Size     int64  `json:"sizeBytes"`
	Verified bool   `json:"verified"`
	Missing  bool   `json:"missing,omitzero"`
}

// GameTask is background work, running or lately ended.
type GameTask struct {
	Name    string `json:"name"`
	Status  string `json:"status"`
	Started Time   `json:"started,omitzero"`
	Ended   Time   `json:"ended,omitzero"`
}

// GameCounts sizes a whole library.
type GameCounts struct {
	Platforms int   `json:"platforms"`
	Games     int   `json:"games"`
	Saves     int   `json:"saves"`
	Size      int64 `json:"sizeBytes"`
}
