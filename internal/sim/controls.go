package sim

import (
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/shelf"
)

// SnagMovie puts a download for a movie in Radarr's queue and its client, and returns its download id, which a held release lacks.
func (s *Stack) SnagMovie(snag pvr.Snag, movieID int) string { return s.movies.Snag(snag, movieID) }

// SnagEpisodes is SnagMovie for Sonarr. Several episodes make one pack.
func (s *Stack) SnagEpisodes(snag pvr.Snag, episodeIDs ...int) string {
	return s.series.Snag(snag, episodeIDs...)
}

// ClearQueues empties both queues, so that a scenario holds only its own downloads.
func (s *Stack) ClearQueues() {
	s.series.ClearQueue()
	s.movies.ClearQueue()
}

// SetImports turns completed download handling on or off in Sonarr and Radarr.
func (s *Stack) SetImports(on bool) {
	s.series.SetImports(on)
	s.movies.SetImports(on)
}

// CutOffTorrents stalls every torrent that qBittorrent is running, as a dropped VPN would. It goes on calling itself connected.
func (s *Stack) CutOffTorrents() {
	for _, item := range s.QBittorrent.Items() {
		if item.Phase == downloader.Running {
			s.QBittorrent.Update(item.ID, func(i *downloader.Item) { i.Phase = downloader.Stalled })
		}
	}
}

// Films returns Radarr with the controls that give a film a reason to be missing.
func (s *Stack) Films() *pvr.App { return s.movies }

// Shows is Films for Sonarr.
func (s *Stack) Shows() *pvr.App { return s.series }

// OfferMovie lets Radarr look up and add a film that it does not know.
func (s *Stack) OfferMovie(tmdbID int, title string, year int) { s.movies.Offer(tmdbID, title, year) }

// OfferSeries lets Sonarr look up and add a series that it does not know. episodes gives the
// length of each season from the first; the default is one season of six.
func (s *Stack) OfferSeries(tvdbID int, title string, year int, episodes ...int) {
	s.series.Offer(tvdbID, title, year, episodes...)
}

// StreamTitle has the guest play a title of Films or Shows on each media server that holds it,
// and reports whether any does. Of a series it is the first episode on disk.
func (s *Stack) StreamTitle(app *pvr.App, titleID int) (playing bool) {
	name := app.TitleName(titleID)
	for _, server := range s.Shelves() {
		if server.Has(name) {
			server.StartStream("guest", name, shelf.Playback{})
			playing = true
		}
	}
	return playing
}
