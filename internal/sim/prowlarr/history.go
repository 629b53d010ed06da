package prowlarr

import (
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

const responseMillis = 240

type event struct {
	IndexerID  int               `json:"indexerId"`
	Date       time.Time         `json:"date"`
	Successful bool              `json:"successful"`
	EventType  string            `json:"eventType"`
	Data       map[string]string `json:"data"`
	ID         int               `json:"id"`
}

// eventKinds are in the order of their numbers.
func eventKinds() []string {
	return []string{"unknown", "releaseGrabbed", "indexerQuery", "indexerRss", "indexerAuth", "indexerInfo"}
}

func (a *App) record(indexerID int, kind string, at time.Time, successful bool, data map[string]string) {
	data["source"] = "Prowlarr"
	data["host"] = host.SecretHost
	if kind != "releaseGrabbed" {
		data["elapsedTime"] = strconv.Itoa(responseMillis)
	}

	a.history = append(a.history, event{indexerID, at, successful, kind, data, len(a.history) + 1})
}

// recordQuery keeps the whole request to the indexer, key and all.
func (a *App) recordQuery(ix indexer, kind, query string, results int, at time.Time) {
	a.record(ix.ID, kind, at, !a.backedOff(ix), map[string]string{
		"query": query, "queryType": "search", "categories": "", "queryResults": strconv.Itoa(results), "cached": "0",
		"url": fmt.Sprintf("https://indexer%d.example/api?t=search&q=%s&apikey=%s", ix.ID, url.QueryEscape(query), host.SecretIndexerKey),
	})
}

func (a *App) recordGrab(l servarr.Listing, at time.Time) {
	client := "qBittorrent"
	if l.Protocol == "usenet" {
		client = "SABnzbd"
	}

	a.record(l.IndexerID, "releaseGrabbed", at, true, map[string]string{
		"downloadClient": client, "downloadClientName": client,
		"grabMethod": "Proxy", "grabTitle": l.Title, "infoUrl": l.InfoURL, "publishedDate": l.PublishDate.Format(time.RFC3339),
		"url": fmt.Sprintf("https://indexer%d.example/get?passkey=%s", l.IndexerID, host.SecretPasskey),
	})
}

func (a *App) seedHistory() {
	ago := func(hours int) time.Time { return a.Now().Add(-time.Duration(hours) * time.Hour) }
	a.record(2, "indexerAuth", ago(72), true, map[string]string{})
	for _, ix := range a.indexers[:3] {
		a.recordQuery(ix, "indexerQuery", "Nosferatu 1922", 12, ago(48))
	}
	a.recordGrab(a.listings(a.indexers[0], "Nosferatu 1922")[3].Listing, ago(47))
	a.recordQuery(a.indexers[3], "indexerQuery", "Metropolis 1927", 0, ago(24))
	for _, ix := range a.indexers[:3] {
		a.recordQuery(ix, "indexerRss", "", 100, ago(2))
	}
	a.recordQuery(a.indexers[3], "indexerRss", "", 0, ago(1))
}

func (a *App) routeHistory() {
	a.Route("GET history", func(r *request) reply {
		kinds, indexers := r.Ints("eventType"), r.Ints("indexerIds")
		rows := servarr.Filter(a.history, func(e event) bool {
			return servarr.Allows(kinds, slices.Index(eventKinds(), e.EventType)) && servarr.Allows(indexers, e.IndexerID) &&
				r.Bool("successful", e.Successful) == e.Successful
		})
		return servarr.Paged(servarr.ReadPage(r), rows, func(e event) event { return e }, servarr.ByTime("date", func(e event) time.Time { return e.Date }))
	})
	a.Route("GET history/since", func(r *request) reply {
		since, kind := r.Time("date", time.Time{}), r.Enum("eventType", eventKinds()...)
		return servarr.OK(servarr.Filter(a.history, func(e event) bool { return !e.Date.Before(since) && (kind == "" || kind == e.EventType) }))
	})
	a.Route("GET indexerstats", a.statistics)
}

// statistics are counted from the history, so an indexer without any is left out.
func (a *App) statistics(r *request) reply {
	start, end := r.Time("startDate", time.Time{}), r.Time("endDate", a.Now())
	events := servarr.Filter(a.history, func(e event) bool { return !e.Date.Before(start) && !e.Date.After(end) })
	rows, grabs := []object{}, 0
	for _, ix := range a.indexers {
		own := servarr.Filter(events, func(e event) bool { return e.IndexerID == ix.ID })
		if len(own) == 0 {
			continue
		}
		row := object{"indexerId": ix.ID, "indexerName": ix.Name, "averageResponseTime": responseMillis, "averageGrabResponseTime": 0}
		for kind, noun := range map[string]string{"indexerQuery": "Queries", "releaseGrabbed": "Grabs", "indexerRss": "RssQueries", "indexerAuth": "AuthQueries"} {
			all := servarr.Filter(own, func(e event) bool { return e.EventType == kind })
			row["numberOf"+noun] = len(all)
			row["numberOfFailed"+noun] = len(servarr.Filter(all, func(e event) bool { return !e.Successful }))
		}
		rows, grabs = append(rows, row), grabs+row["numberOfGrabs"].(int)
	}
	return servarr.OK(object{
		"indexers":   rows,
		"userAgents": []object{{"userAgent": "Prowlarr", "numberOfQueries": len(events) - grabs, "numberOfGrabs": grabs}},
		"hosts":      []object{{"host": host.SecretHost, "numberOfQueries": len(events) - grabs, "numberOfGrabs": grabs}},
	})
}
