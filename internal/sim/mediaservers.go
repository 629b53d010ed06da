package sim

import (
	"bosun/internal/sim/host"
	"bosun/internal/sim/jellyfin"
	"bosun/internal/sim/maintainerr"
	"bosun/internal/sim/plex"
	"bosun/internal/sim/shelf"
	"bosun/internal/sim/tautulli"
	"bosun/internal/sim/tracearr"
)

// MediaServers is the media servers and their companions. Package shelf has their seeded data and controls.
type MediaServers struct {
	Plex     *plex.App
	Jellyfin *jellyfin.App
	// Emby is nil unless the options ask for it.
	Emby        *jellyfin.Emby
	Tautulli    *tautulli.App
	Tracearr    *tracearr.App
	Maintainerr *maintainerr.App
}

// Shelves returns each server's, for a control that should work on all.
func (m *MediaServers) Shelves() []*shelf.Shelf {
	shelves := []*shelf.Shelf{m.Plex.Shelf, m.Jellyfin.Shelf}
	if m.Emby != nil {
		shelves = append(shelves, m.Emby.Shelf)
	}
	return shelves
}

func (s *Stack) buildEmby(config host.Config) []Member {
	s.Emby = jellyfin.NewEmby(config, shelf.New(s.series, s.movies, config.Now))
	return []Member{s.Emby}
}

func (s *Stack) buildMediaServers(config host.Config) []Member {
	s.Plex = plex.New(config, shelf.New(s.series, s.movies, config.Now))
	s.Jellyfin = jellyfin.New(config, shelf.New(s.series, s.movies, config.Now))
	s.Tracearr, s.Maintainerr = tracearr.New(config, s.Plex.Shelf), maintainerr.New(config, s.Plex.Shelf)
	s.Tautulli = tautulli.New(config, s.Plex.Shelf)
	return []Member{s.Plex, s.Plex.TV, s.Jellyfin, s.Tautulli, s.Tracearr, s.Maintainerr}
}
