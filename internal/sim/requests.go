package sim

import "bosun/internal/sim/host"

// Requests is the request manager.
type Requests struct{}

func (s *Stack) buildRequests(Options, host.Config) []Member { return nil }
