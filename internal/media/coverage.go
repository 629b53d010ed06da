package media

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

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
	// ForgetsRemoved is set when unfinished plays may go with an item that the server removes.
	ForgetsRemoved bool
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

// WatchGap is some accounts of one server whose plays of a title no source can tell in full.
type WatchGap struct {
	Server string
	// User is the first of the accounts, and Others counts the rest.
	User   string
	Others int
	// Gap and Fix are the server's words, and HistoryGap those of a keeper of history that falls short too.
	Gap, Fix, HistoryGap string
	// Until is when the server added its item, for a gap that ends there.
	Until Time
}

// scanDelay is how long a server may take to find new files.
const scanDelay = Time(24 * 60 * 60)

// Hides reports whether a gap that ends with the server's adding of an item may hide a play from a time on.
// An item that was added well after the files arrived may have replaced another, whose state went with it.
func (g WatchGap) Hides(arrived, since Time) bool {
	return g.Until > arrived+scanDelay && g.Until >= since
}

// Who names the accounts: "guest" and 2 more.
func (g WatchGap) Who() string {
	if g.Others == 0 {
		return strconv.Quote(g.User)
	}
	return fmt.Sprintf("%q and %d more", g.User, g.Others)
}

// Advice says why the gap is there and how to close it. It is the same for every title.
func (g WatchGap) Advice() string {
	return strings.Join(strings.Fields(g.Server+": "+g.Gap+" "+g.HistoryGap+" "+g.Fix), " ")
}

// Gaps returns the server's accounts that neither it nor any keeper of its history covers for a title, from a time on.
// kept is what the keepers cover, by account id.
func (c Coverage) Gaps(server string, item *Item, from Time, kept map[string][]AccountCoverage) []WatchGap {
	covers := func(account AccountCoverage) bool { return account.Covers(item, from) }

	var gaps []WatchGap
	for _, account := range c {
		others := kept[account.UserID]
		if covers(account) || slices.ContainsFunc(others, covers) {
			continue
		}

		gap := WatchGap{Server: server, User: account.User, Gap: account.Gap, Fix: account.Fix}
		if len(others) > 0 {
			gap.HistoryGap = others[0].Gap
		}

		at := slices.IndexFunc(gaps, func(g WatchGap) bool { return g.Gap == gap.Gap && g.HistoryGap == gap.HistoryGap })
		if at < 0 {
			gaps = append(gaps, gap)
		} else {
			gaps[at].Others++
		}
	}
	return gaps
}

// GapsBefore returns the accounts that only the server covers for a title, and so only since it added the item.
func (c Coverage) GapsBefore(server string, item *Item, from Time, kept map[string][]AccountCoverage) []WatchGap {
	if item.Added <= from+scanDelay {
		return nil
	}

	var sinceAdded Coverage
	for _, account := range c {
		if account.ForgetsRemoved && account.Covers(item, from) {
			sinceAdded = append(sinceAdded, AccountCoverage{
				UserID: account.UserID,
				User:   account.User,
				Sees:   AllPlays,
				Since:  item.Added,
				Gap:    "It added some titles well after their files arrived, so it may have lost unfinished plays of them.",
				Fix:    "Name those titles to delete them.",
			})
		}
	}

	gaps := sinceAdded.Gaps(server, item, from, kept)
	for i := range gaps {
		gaps[i].Until = item.Added
	}
	return gaps
}
