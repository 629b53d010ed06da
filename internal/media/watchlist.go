package media

// WatchlistEntry is a title that someone means to watch.
type WatchlistEntry struct {
	Kind Kind
	// IDs may lack the TVDB id, and Name may be blank.
	IDs  ProviderIDs
	Name string
	// Owner is the name of the user whose list it is on.
	Owner string
}
