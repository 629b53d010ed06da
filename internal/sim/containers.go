package sim

import "bosun/internal/sim/host"

// Containers is the container engine.
type Containers struct{}

func (s *Stack) buildContainers(Options, host.Config) []Member { return nil }
