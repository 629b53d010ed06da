package sim

import (
	"bosun/internal/sim/deluge"
	"bosun/internal/sim/host"
	"bosun/internal/sim/nzbget"
	"bosun/internal/sim/qbittorrent"
	"bosun/internal/sim/sabnzbd"
	"bosun/internal/sim/transmission"
)

// Downloads is the download clients. Package downloader lists their controls.
//
// QBittorrent and SABnzbd are Sonarr's and Radarr's clients. They hold every
// download in the two queues under its download id, in the categories tv and
// movies, and keep it after its import. A pause, stall or removal on either
// side shows on the other. Torrents from Harbour Tracker are private, with a
// ratio goal of 1.5. QBittorrent also holds the two ignored downloads, paused, and:
//
//	L'Été des méduses (movie 15)   private; ratio 0.4 and 3 of 14 days, so its duty is unmet
//	Biały Młyn season 1 (series 8) the same
//	Броненосец Потёмкин (movie 21) public, ratio 2.6; a private torrent in the category
//	                               cross-seed, whose duty is met, shares its files
//
// SABnzbd's history has one imported and one failed job of each *arr.
//
// Transmission and Deluge each hold Field.Recordings (downloading),
// Harbour.Charts (seeding) and Lantern.Slides (private, duty unmet, its tracker
// failing). NZBGet holds the Open.Courseware jobs Optics (downloading), Tides
// (paused), Knots (finished) and Maps (failed).
type Downloads struct {
	QBittorrent  *qbittorrent.App
	Transmission *transmission.App
	Deluge       *deluge.App
	SABnzbd      *sabnzbd.App
	NZBGet       *nzbget.App
}

func (s *Stack) buildDownloads(config host.Config) []Member {
	s.Downloads = Downloads{
		QBittorrent: qbittorrent.New(config, s.series, s.movies), SABnzbd: sabnzbd.New(config, s.series, s.movies),
		Transmission: transmission.New(config), Deluge: deluge.New(config), NZBGet: nzbget.New(config),
	}
	return []Member{s.QBittorrent, s.Transmission, s.Deluge, s.SABnzbd, s.NZBGet}
}
