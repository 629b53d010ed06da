package sim

import "bosun/internal/sim/pvr"

// Films returns Radarr with the controls that give a film a reason to be missing.
func (s *Stack) Films() *pvr.App { return s.movies }

// Shows is Films for Sonarr.
func (s *Stack) Shows() *pvr.App { return s.series }
