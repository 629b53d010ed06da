package reclaim

import (
	"strings"

	"bosun/internal/media"
)

const ownersNamed = 3

// weighMarks keeps what someone has set aside in another app.
func (v *Verdict) weighMarks() {
	if len(v.ExcludedIn) > 0 {
		v.keep(Excluded, "it, or part of it, is excluded from clean-ups in "+strings.Join(v.ExcludedIn, ", "))
	}
	if len(v.Watchlisted) > 0 {
		v.keep(OnWatchlist, "it is on the watchlist of "+strings.Join(media.Abridged(v.Watchlisted, ownersNamed), ", "))
	}

	v.keepIf(v.Unread.Exclusions, ExclusionsUnknown, "whether it is excluded from clean-ups is unknown")
	v.keepIf(v.Unread.Watchlists, WatchlistsUnknown, "whether it is on a watchlist is unknown")
}
