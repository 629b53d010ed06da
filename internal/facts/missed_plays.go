package facts

import (
	"slices"

	"bosun/internal/media"
)

// shortPlay is how long a play is taken to have run before it stopped.
const shortPlay = media.Time(60 * 60)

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

	var everyone recordedPlays
	for _, play := range history.Plays {
		everyone.times = append(everyone.times, play.At)
		if plays := recorded[play.UserID]; plays != nil {
			plays.times = append(plays.times, play.At)
			plays.latestByTitle[play.TitleID] = max(plays.latestByTitle[play.TitleID], play.At)
		}
	}
	slices.Sort(everyone.times)
	for _, plays := range recorded {
		slices.Sort(plays.times)
	}

	lastMissed := map[string]media.Time{}
	var lastOutage media.Time
	for _, play := range finishedPlays(log) {
		item := index.ByID(play.TitleID)
		claimed := item != nil && claims[play.UserID].Covers(item, play.At)
		if !claimed || recorded[play.UserID].has(play.TitleID, play.At) {
			continue
		}

		lastMissed[play.UserID] = max(lastMissed[play.UserID], play.At)
		if !everyone.runningAt(play.At) {
			lastOutage = max(lastOutage, play.At)
		}
	}

	coverage := slices.Clone(history.Coverage)
	for i := range coverage {
		account := &coverage[i]
		// Anyone's next play shows that the keeper was back, but only their own that an account was recorded again.
		everyone.resumeAfter(lastOutage, account)
		recorded[account.UserID].resumeAfter(lastMissed[account.UserID], account)
	}
	return coverage
}

// finishedPlays returns the plays in a server's record that a keeper should have seen.
func finishedPlays(log media.WatchLog) []media.PastPlay {
	// Where the server tells more, its viewers' dates include marks made by hand, which no keeper sees.
	hasMarks := map[string]bool{}
	for _, account := range log.Coverage {
		hasMarks[account.UserID] = account.Sees == media.AllPlays
	}

	plays := slices.Clone(log.Logged)
	for id, viewers := range log.Viewers {
		for _, viewer := range viewers {
			if !hasMarks[viewer.UserID] {
				plays = append(plays, media.PastPlay{UserID: viewer.UserID, TitleID: id, At: viewer.LastPlayed})
			}
		}
	}
	return plays
}

// recordedPlays is when the plays in a history stopped, of one account or of all.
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

// runningAt reports whether one of the plays was being recorded at a time.
func (p *recordedPlays) runningAt(at media.Time) bool {
	stopped, found := p.firstFrom(at)
	return found && stopped <= at+shortPlay
}

// resumeAfter starts an account's coverage at the first of the plays after a missed one. Zero is none missed.
func (p *recordedPlays) resumeAfter(missed media.Time, account *media.AccountCoverage) {
	if missed == 0 || account.Sees != media.AllPlays {
		return
	}

	next, resumed := p.firstFrom(missed)
	if resumed && next < account.Since {
		return
	}

	account.Gap = "The kept history lacks a play of " + missed.Day() + ", so it may lack others."
	account.Since = next
	if !resumed {
		account.Sees = media.NoPlays
	}
}

func (p *recordedPlays) firstFrom(at media.Time) (media.Time, bool) {
	i, _ := slices.BinarySearch(p.times, at)
	if i == len(p.times) {
		return 0, false
	}
	return p.times[i], true
}
