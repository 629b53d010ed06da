package sim

import (
	"bosun/internal/sim/bazarr"
	"bosun/internal/sim/bookorbit"
	"bosun/internal/sim/host"
	"bosun/internal/sim/immich"
	"bosun/internal/sim/lidarr"
	"bosun/internal/sim/romm"
)

// OtherApps is the apps that are reached by named operations.
type OtherApps struct {
	Lidarr    *lidarr.App
	Bazarr    *bazarr.App
	Immich    *immich.App
	RomM      *romm.App
	BookOrbit *bookorbit.App
}

func (s *Stack) buildOtherApps(config host.Config) []Member {
	s.Lidarr, s.Bazarr = lidarr.New(config), bazarr.New(config, s.series, s.movies)
	s.Immich, s.RomM, s.BookOrbit = immich.New(config), romm.New(config), bookorbit.New(config)
	return []Member{s.Lidarr, s.Bazarr, s.Immich, s.RomM, s.BookOrbit}
}
