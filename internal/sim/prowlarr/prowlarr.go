// Package prowlarr simulates Prowlarr.
package prowlarr

import (
	"maps"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

type (
	request = servarr.Request
	reply   = servarr.Reply
	object  = servarr.Object
)

// App is a simulated Prowlarr.
type App struct {
	*servarr.App
	indexers []indexer
	history  []event
	// warnings are the health checks' complaints that nothing in the simulated world causes.
	warnings []object
	// stock, if set, is all that each indexer has, in place of generated releases.
	stock []release
	// tracker, if set, is the only indexer.
	tracker *Tracker
	// queryLimits are by indexer id.
	queryLimits map[int]queryLimit
}

type indexer struct {
	servarr.Indexer
	implementation string
	enabled        bool
	// disabledTill is set while Prowlarr is backing off.
	disabledTill time.Time
}

// New returns Prowlarr with its seeded indexers and history.
func New(config servarr.Config) *App {
	a := &App{App: servarr.New(servarr.Identity{Name: "Prowlarr", Version: "2.5.2.5491", APIVersion: "v1", Key: host.ProwlarrKey, Workers: 3}, config)}
	a.indexers = []indexer{
		{servarr.Indexer{ID: 1, Name: "Lantern News", Protocol: "usenet"}, "Newznab", true, time.Time{}},
		{servarr.Indexer{ID: 2, Name: "Harbour Tracker", Protocol: "torrent"}, "Cardigann", true, time.Time{}},
		{servarr.Indexer{ID: 3, Name: "Open Reel", Protocol: "torrent"}, "Torznab", true, time.Time{}},
		{servarr.Indexer{ID: 4, Name: "Night Owl", Protocol: "torrent"}, "Torznab", true, a.Now().Add(6 * time.Hour)},
		{servarr.Indexer{ID: 5, Name: "Dusty Shelf", Protocol: "usenet"}, "Newznab", false, time.Time{}},
	}
	a.routeIndexers()
	a.routeSettings()
	a.routeSearch()
	a.routeHistory()
	a.seedHistory()

	a.DefineChores("ApplicationIndexerSync", "IndexerDefinitionUpdate", "CleanUpHistory")
	servarr.Define(a.App, "ClearHistory", struct{}{}, func(struct{}) string {
		a.history = nil
		return ""
	})
	a.SeedCommand("ApplicationIndexerSync")
	return a
}

func (a *App) backedOff(ix indexer) bool { return ix.disabledTill.After(a.Now()) }

// status has no id of its own.
func (ix indexer) status() object {
	return object{
		"indexerId": ix.ID, "disabledTill": ix.disabledTill,
		"mostRecentFailure": ix.disabledTill.Add(-7 * time.Hour), "initialFailure": ix.disabledTill.Add(-30 * time.Hour),
	}
}

func (a *App) routeIndexers() {
	a.ServeList("indexer", func() []object { return servarr.Map(a.indexers, a.renderIndexer) })
	a.Route("GET indexerstatus", func(*request) reply {
		return servarr.OK(servarr.Map(servarr.Filter(a.indexers, a.backedOff), indexer.status))
	})

	a.warnings = []object{
		a.Health("IndexerStatusCheck", "warning", "Indexers unavailable due to failures: Night Owl"),
		a.Health("IndexerProxyCheck", "notice", "Proxy is slow to answer: http://"+host.SecretHost+":8191/v1?token="+host.SecretPassword),
	}
	a.Route("GET health", func(*request) reply { return servarr.OK(a.health()) })
}

func (a *App) health() []object {
	enabled := servarr.Filter(a.indexers, func(ix indexer) bool { return ix.enabled })

	switch {
	case len(enabled) == 0:
		return []object{a.Health("IndexerCheck", "error", "No indexers enabled, Prowlarr will not return search results")}
	case len(servarr.Filter(enabled, a.backedOff)) == len(enabled):
		return []object{a.Health("IndexerStatusCheck", "error", "All indexers are unavailable due to failures")}
	}
	return servarr.Map(a.warnings, maps.Clone)
}
