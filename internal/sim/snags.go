package sim

import (
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/pvr"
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
