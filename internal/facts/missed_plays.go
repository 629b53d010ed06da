package facts

import (
	"slices"

	"bosun/internal/media"
)

// provenCoverage holds what a history claims to cover against its server's own record of finished plays.
// A keeper does not know when it was down, or when an account's history was switched on or purged,
// but a finished play that it lacks shows that it may lack unfinished ones from then too.
func provenCoverage(history media.History, log media.WatchLog, index *media.ItemIndex) media.Coverage {
	recorded := map[string]*recordedPlays{}
	claims := map[string]media.AccountCoverage{}
	for _, account := range history.Coverage {
		recorded[account.UserID] = &recordedPlays{latestByTitle: map[string]media.Time{}}
		claims[account.UserID] = account
	}

	// Where the server tells more, its dates include marks made by hand, which no keeper sees.
	for _, account := range log.Coverage {
		if account.Sees == media.AllPlays {
			delete(claims, account.UserID)
		}
	}

	for _, play := range history.Plays {
		if plays := recorded[play.UserID]; plays != nil {
			plays.times = append(plays.times, play.At)
			plays.latestByTitle[play.TitleID] = max(plays.latestByTitle[play.TitleID], play.At)
		}
	}
	for _, plays := range recorded {
		slices.Sort(plays.times)
	}

	lastMissed := map[string]media.Time{}
	for id, viewers := range log.Viewers {
		item := index.ByID(id)
		for _, viewer := range viewers {
			claimed := item != nil && claims[viewer.UserID].Covers(item, viewer.LastPlayed)
			if claimed && !recorded[viewer.UserID].has(id, viewer.LastPlayed) {
				lastMissed[viewer.UserID] = max(lastMissed[viewer.UserID], viewer.LastPlayed)
			}
		}
	}

	coverage := slices.Clone(history.Coverage)
	for i := range coverage {
		account := &coverage[i]
		missed, anyMissed := lastMissed[account.UserID]
		if !anyMissed {
			continue
		}

		// Only the account's next recorded play shows that recording began again.
		next, resumed := recorded[account.UserID].firstFrom(missed)
		account.Gap = "The kept history lacks a play of " + missed.Day() + ", so it may lack others."
		account.Since = next
		if !resumed {
			account.Sees = media.NoPlays
		}
	}
	return coverage
}

// recordedPlays is when one account's plays in a history stopped.
type recordedPlays struct {
	// times is in order.
	times         []media.Time
	latestByTitle map[string]media.Time
}

// has reports whether a play of a title is accounted for. A later one may have taken its place in the history,
// and one at the same time may be under the id that the title had then.
func (p *recordedPlays) has(titleID string, at media.Time) bool {
	if p.latestByTitle[titleID] >= at-longestPlay {
		return true
	}

	nearest, found := p.firstFrom(at - longestPlay)
	return found && nearest <= at+longestPlay
}

func (p *recordedPlays) firstFrom(at media.Time) (media.Time, bool) {
	i, _ := slices.BinarySearch(p.times, at)
	if i == len(p.times) {
		return 0, false
	}
	return p.times[i], true
}
