package mediatools

import (
	"testing"
	"time"
)

// ShortenDiagnosis is for a test that does not run in parallel.
func ShortenDiagnosis(t *testing.T, timeout time.Duration) {
	usual := diagnoseTimeout
	diagnoseTimeout = timeout
	t.Cleanup(func() { diagnoseTimeout = usual })
}
