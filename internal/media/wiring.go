package media

// These are how one app is set up to reach another. Their hosts are private,
// and are the app's names for its neighbours, which need not be bosun's.

// ClientLink is a download client in an *arr's settings.
type ClientLink struct {
	Name string
	// App is the client's kind in lower case, as bosun's settings name it.
	App      string
	Protocol Protocol
	Host     string
	// Loopback is set when the host is the app's own.
	Loopback bool
	Port     int
	// URLBase tells apart clients behind one reverse proxy.
	URLBase  string
	Category string
	// Priority is lowest for the client that is tried first.
	Priority int
	// WarnsOfStalls is set when the app gives the client's stalled torrents the same status as its errors.
	WarnsOfStalls bool
}

// IndexerLink is an indexer in an *arr's settings.
type IndexerLink struct {
	ID       int
	Name     string
	Protocol Protocol
	Enabled  bool
	// RSS, Automatic and Interactive are what it is enabled for. With TagIDs it serves only titles that have one.
	RSS, Automatic, Interactive bool
	TagIDs                      []int
	// SkipsAnime is set when it has no anime categories, as by default. No search for a series of that type reaches it.
	SkipsAnime bool
	// Synced is set when Prowlarr put it there. ProwlarrID is its id in Prowlarr, going by its address, or 0.
	Synced     bool
	ProwlarrID int
}

// AppLink is an *arr in Prowlarr's settings.
type AppLink struct {
	Name string
	// App is the *arr's kind in lower case.
	App   string
	Syncs bool
	Host  string
	// Loopback is set when the host is Prowlarr's own.
	Loopback bool
}
