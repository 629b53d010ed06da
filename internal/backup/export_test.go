package backup

import "io"

// AtEachStep has f called as a backup or a restore passes each of its steps.
func (s *Service) AtEachStep(f func(step string)) { s.reached = f }

// WriteThrough puts a stand-in for the disk under new archives.
func (s *Service) WriteThrough(disk func(io.Writer) io.Writer) { s.disk = disk }
