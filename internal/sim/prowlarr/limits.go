package prowlarr

import (
	"time"

	"bosun/internal/sim/servarr"
)

type queryLimit struct {
	queries int
	period  time.Duration
}

// LimitQueries sets an indexer's query limit. The period is an hour or a day.
func (a *App) LimitQueries(indexerID, queries int, period time.Duration) {
	a.Locked(func() {
		if a.queryLimits == nil {
			a.queryLimits = map[int]queryLimit{}
		}
		a.queryLimits[indexerID] = queryLimit{queries: queries, period: period}
	})
}

// atQueryLimit reports whether a search leaves an indexer out, which neither the history nor its status records.
func (a *App) atQueryLimit(ix indexer) bool {
	limit, limited := a.queryLimits[ix.ID]
	since := a.Now().Add(-limit.period)

	made := servarr.Filter(a.history, func(e event) bool {
		return e.IndexerID == ix.ID && !e.Date.Before(since) && (e.EventType == "indexerQuery" || e.EventType == "indexerRss")
	})
	return limited && len(made) >= limit.queries
}

func (a *App) limitFields(ix indexer) []servarr.Field {
	limit, limited := a.queryLimits[ix.ID]

	var queries any
	if limited {
		queries = limit.queries
	}
	unit := 0
	if limit.period == time.Hour {
		unit = 1
	}
	return []servarr.Field{servarr.Plain("baseSettings.queryLimit", queries), servarr.Plain("baseSettings.limitsUnit", unit)}
}
