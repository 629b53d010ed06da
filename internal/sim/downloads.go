package sim

import "bosun/internal/sim/host"

// Downloads is the download clients.
type Downloads struct{}

func (s *Stack) buildDownloads(Options, host.Config) []Member { return nil }
