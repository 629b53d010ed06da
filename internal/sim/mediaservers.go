package sim

import "bosun/internal/sim/host"

// MediaServers is the media servers.
type MediaServers struct{}

func (s *Stack) buildMediaServers(Options, host.Config) []Member { return nil }
