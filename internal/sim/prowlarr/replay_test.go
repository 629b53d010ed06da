package prowlarr

import (
	"net/http"
	"testing"
	"time"

	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/replay"
)

func anyValue(field, reason string) replay.Difference {
	return replay.Difference{Field: field, ValueOnly: true, Reason: reason}
}

func unread(field string) replay.Difference {
	return replay.Difference{Field: field, Reason: "bosun does not read it here."}
}

const (
	fromClock   = "It follows from the time of day."
	startedSoon = "A free worker sometimes takes a command before the answer is written. In the simulator that takes a step."
)

var differences = []replay.Difference{
	anyValue("date", fromClock),
	anyValue("queued", fromClock),
	anyValue("started", fromClock),
	anyValue("ended", fromClock),
	anyValue("time", fromClock),
	anyValue("ageMinutes", fromClock),
	anyValue("initialFailure", fromClock),
	anyValue("mostRecentFailure", fromClock),
	anyValue("elapsedTime", fromClock),
	anyValue("averageResponseTime", fromClock),

	anyValue("size", "It is the size of an invented release or database."),
	anyValue(".version", "The recorded Prowlarr is older than bosun supports."),
	anyValue("/api/v1/system/backup name", "It names the version."),
	anyValue("/api/v1/system/backup path", "It names the version."),

	{In: []int{21}, Field: ".status", ValueOnly: true, Reason: startedSoon},
	{In: []int{21}, Field: ".started", Reason: startedSoon},
	{In: []int{17}, Field: replay.Body, Reason: "The answer to a grab is the request with defaults filled in, and bosun does not read it."},
	{
		In: []int{25}, Field: replay.Body, Without: map[string][]string{"type": {"scheduled"}},
		Reason: "The simulated app has run long enough to have made a backup by itself.",
	},

	unread("wikiUrl"),
	unread("body.type"),
	unread("/api/v1/indexer added"),
	unread("/api/v1/search sortTitle"),
	unread("imdbId"),
	unread("tmdbId"),
	unread("data.tvdbId"),
	unread("data.episode"),
	unread("data.categories"),
	unread("data.source"),
}

func TestProwlarrAgreesWithItsRecordings(t *testing.T) {
	now := time.Date(2026, time.December, 30, 7, 1, 0, 0, time.UTC)
	a := New(servarr.Config{Now: func() time.Time { return now }})

	story := replay.New(t, replay.Config{
		App:     "prowlarr",
		Adapter: []string{"internal/apps/servarr"},
		AlsoRead: []string{
			"query", "queryType", "queryResults", "elapsedTime", "grabTitle", "publishedDate", "downloadClientName",
			"configContract", "priority", "minimumSeeders",
		},
		AlsoPlay: []string{"GET /api/v1/nothing"},
		Header:   http.Header{"X-Api-Key": {a.Key}},
		Prepare: func(number int, request *http.Request) {
			if number == 2 {
				request.Header.Set("X-Api-Key", "wrong")
			}
		},
		IDs: map[string][]string{
			"command": {"/api/v1/command .id", "/api/v1/command/{}"},
			"backup":  {"/api/v1/system/backup .id"},
			"release": {"guid"},
		},
		Differences: differences,
	})
	story.Use(a.Handler())

	a.indexers = nil
	a.history = nil
	a.warnings = nil
	story.PlayTo(4)

	configure(t, a)
	story.PlayTo(17)

	// Sonarr and Radarr test the indexer, and later search it.
	ask := func(kind, queryType, query string, results int) {
		a.recordQuery(a.indexers[0], kind, query, results, a.Now())
		a.history[len(a.history)-1].Data["queryType"] = queryType
	}
	ask("indexerRss", "search", "", 1)
	ask("indexerRss", "search", "", 1)
	story.PlayTo(20)
	ask("indexerQuery", "tvsearch", "", 0)
	ask("indexerQuery", "tvsearch", "Copper Valley", 0)

	for _, command := range []int{21, 23} {
		story.PlayTo(command)
		for a.Step() {
		}
	}
	story.PlayTo(26)

	a.indexers[0].disabledTill = now.Add(time.Minute)
	ask("indexerQuery", "movie", "", 0)
	story.PlayTo(33)

	story.Finish()
}

// configure does what the owner did with the requests 005 to 008, on routes that the simulator lacks, and fills the indexer.
func configure(t *testing.T, a *App) {
	recordings := replay.Load(t, "prowlarr")
	save := func(route string, numbers ...int) {
		posted := servarr.Map(numbers, func(number int) object { return recordings[number-1].RequestBody.(object) })
		a.Revise(route, func([]object) []object { return servarr.SavedProviders(posted...) })
	}

	save("indexer", 5)
	save("downloadclient", 6)
	save("applications", 7, 8)
	save("indexerproxy")
	save("notification")
	a.ServeTags()

	source := servarr.Indexer{ID: 1, Name: "Second Indexer", Protocol: "torrent"}
	a.indexers = []indexer{{Indexer: source, enabled: true}}

	published := time.Date(2026, time.December, 29, 2, 0, 0, 0, time.UTC)
	for _, ending := range []string{"1080p.BluRay.x264-KELP", "720p.WEB-DL.H264-TIDE", "2160p.BluRay.REMUX.HEVC-HUGE"} {
		listing := source.List("Deja.Blue.2016."+ending, 1<<30, a.Now(), a.Now().Sub(published), 40)
		listing.Leechers = new(3)

		// An indexer's own category has no name.
		categories := []object{category(2040, "Movies/HD"), {"id": 102040}}
		a.stock = append(a.stock, release{Listing: listing, IndexerFlags: []string{}, Categories: categories})
	}
}
