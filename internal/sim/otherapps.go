package sim

import "bosun/internal/sim/host"

// OtherApps is the apps that are reached by named operations.
type OtherApps struct{}

func (s *Stack) buildOtherApps(Options, host.Config) []Member { return nil }
