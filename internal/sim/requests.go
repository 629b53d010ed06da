package sim

import (
	"bosun/internal/sim/host"
	"bosun/internal/sim/seerr"
)

// Requests is the request manager.
type Requests struct{ Seerr *seerr.App }

func (s *Stack) buildRequests(config host.Config) []Member {
	s.Seerr = seerr.New(config, s.movies.Desk(), s.series.Desk())
	s.Seerr.Seed()
	return []Member{s.Seerr}
}
