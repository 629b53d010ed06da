package sim

import (
	"time"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/prowlarr"
)

// UseOneTracker leaves Prowlarr with one indexer, and joins Prowlarr to its neighbours: a search in
// Sonarr or Radarr is a query to that indexer, and a grab in Prowlarr reaches qBittorrent at the next step.
func (s *Stack) UseOneTracker() *prowlarr.Tracker {
	tracker := s.indexers.KeepOnlyTracker()
	s.series.OnSearch(tracker.Query)
	s.movies.OnSearch(tracker.Query)
	s.tracker = tracker
	return tracker
}

// LimitQueries sets the query limit of one of Prowlarr's indexers. The period is an hour or a day.
func (s *Stack) LimitQueries(indexerID, queries int, period time.Duration) {
	s.indexers.LimitQueries(indexerID, queries, period)
}

func (s *Stack) deliverProwlarrGrabs() {
	if s.tracker == nil {
		return
	}
	for _, grab := range s.tracker.TakeGrabs() {
		s.QBittorrent.Add(downloader.Item{Name: grab.Title, Category: "prowlarr", Size: grab.Size, Left: grab.Size, Private: true})
	}
}
