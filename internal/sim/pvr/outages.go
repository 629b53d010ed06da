package pvr

import (
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

const (
	// firstBackoff is how long the app leaves an indexer alone after one failure.
	firstBackoff = time.Minute
	// The app runs its health checks five seconds after a failure. Where the clock
	// stands still, that is after staleHealthReads looks.
	healthDelay      = 5 * time.Second
	staleHealthReads = 2
)

// outages is what is down between the app and its indexers and download clients.
type outages struct {
	// brokenIndexers answer every search with an error, and indexerFailures is when each last did.
	brokenIndexers  []int
	indexerFailures map[int]time.Time
	// healthReads counts the looks at the app's health since the last failure.
	healthReads  int
	clientsDown  bool
	metadataDown bool
}

// BreakIndexers has these indexers, and no others, fail from now on. The app finds out at its next search.
func (a *App) BreakIndexers(ids ...int) {
	a.Locked(func() { a.outages.brokenIndexers = ids })
}

// SetClientsDown has the download clients refuse connections. Their downloads then vanish from
// the queue, a grab is a 500, and a search that approves a release completes without queueing anything.
func (a *App) SetClientsDown(down bool) {
	a.Locked(func() { a.outages.clientsDown = down })
}

// SetMetadataDown has the metadata service fail, so that a lookup is a 503.
func (a *App) SetMetadataDown(down bool) {
	a.Locked(func() { a.outages.metadataDown = down })
}

func (a *App) backedOff(ix servarr.Indexer) bool {
	failed, hasFailed := a.outages.indexerFailures[ix.ID]
	return hasFailed && a.Now().Sub(failed) < firstBackoff
}

// askIndexers returns the ids of those that answer, and whether any was asked.
func (a *App) askIndexers() (answering []int, asked bool) {
	for _, ix := range indexers() {
		if a.backedOff(ix) {
			continue
		}

		asked = true
		if !slices.Contains(a.outages.brokenIndexers, ix.ID) {
			answering = append(answering, ix.ID)
			continue
		}

		if a.outages.indexerFailures == nil {
			a.outages.indexerFailures = map[int]time.Time{}
		}
		a.outages.indexerFailures[ix.ID] = a.Now()
		a.outages.healthReads = 0
	}
	return answering, asked
}

// withOutages lays the warnings of what is down over the app's others. Each check has one warning at most.
func (a *App) withOutages(warnings []object) []object {
	report := func(source, severity, message, help string) {
		warnings = slices.DeleteFunc(warnings, func(other object) bool { return other["source"] == source })
		warnings = append(warnings, a.check(source, severity, message, help))
	}

	const unavailable = "indexers-are-unavailable-due-to-failures"
	switch names := a.reportedIndexers(); len(names) {
	case 0:
	case len(indexers()):
		report("IndexerRssCheck", "warning", "All rss-capable indexers are temporarily unavailable due to recent indexer errors", unavailable)
		report("IndexerStatusCheck", "error", "All indexers are unavailable due to failures", unavailable)
		report("IndexerSearchCheck", "warning", "All search-capable indexers are temporarily unavailable due to recent indexer errors", unavailable)
	default:
		report("IndexerStatusCheck", "warning", "Indexers unavailable due to failures: "+strings.Join(names, ", "), unavailable)
	}

	if a.outages.clientsDown {
		report("DownloadClientCheck", "error", "Unable to communicate with "+torrentClient+". "+a.clientRefusal(), "unable-to-communicate-with-download-client")
	}
	return warnings
}

// reportedIndexers names the failed indexers that the health checks have caught up with.
func (a *App) reportedIndexers() (names []string) {
	a.outages.healthReads++

	for _, ix := range servarr.Filter(indexers(), a.backedOff) {
		if a.outages.healthReads > staleHealthReads || a.Now().Sub(a.outages.indexerFailures[ix.ID]) >= healthDelay {
			names = append(names, ix.Name)
		}
	}
	return names
}

func (a *App) clientRefusal() string {
	return a.word("Failed to connect to "+torrentClient+", please check your settings.", "Connection refused (127.0.0.1:8080)")
}
