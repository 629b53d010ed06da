package media

import "slices"

// PlaysSeen is which of an account's plays a source can tell.
type PlaysSeen int

// The kinds, from least to most.
const (
	NoPlays PlaysSeen = iota
	FinishedPlays
	// AllPlays includes those that were left unfinished.
	AllPlays
)

// Coverage says whose watching a source can tell. Where it falls short, finding no play proves nothing.
//
// A media server lists every account that it has, even one of which it can tell nothing.
// A keeper of history lists only the accounts that it knows.
type Coverage []AccountCoverage

// AccountCoverage is what a source can tell of one account.
type AccountCoverage struct {
	// UserID is the account's id on its media server, as in Viewer.
	UserID string
	User   string
	Sees   PlaysSeen
	// Since is when the record begins. Zero is from the start.
	Since Time
	// ExceptLibraries and ExceptTitles are what the source cannot tell for this account,
	// by the server's ids of libraries, and of films and series.
	ExceptLibraries []string
	ExceptTitles    map[string]bool
	// OnlyLibraries, unless nil, are all that it can tell, for a source that does not know which others there are.
	OnlyLibraries []string

	// Gap is a sentence on what is left out, and Fix one on how to close the gap. Both are blank when nothing
	// is left out. They name no account, so that accounts with the same gap can be listed together.
	Gap, Fix string
}

// Covers reports whether the source has every play of a title by the account, finished or not, from a time on.
// A zero time is unknown, so only a record from the start covers it.
func (a AccountCoverage) Covers(item *Item, from Time) bool {
	if a.Sees != AllPlays || a.Since > from {
		return false
	}
	if a.ExceptTitles[item.TitleID()] {
		return false
	}
	if a.OnlyLibraries != nil && !slices.Contains(a.OnlyLibraries, item.LibraryID) {
		return false
	}
	if item.LibraryID == "" {
		return len(a.ExceptLibraries) == 0
	}
	return !slices.Contains(a.ExceptLibraries, item.LibraryID)
}
