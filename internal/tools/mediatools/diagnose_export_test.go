package mediatools

import (
	"testing"
	"time"
)

// ShortenDiagnosis is for a test that does not run in parallel.
func ShortenDiagnosis(t *testing.T, patience time.Duration) {
	usual := diagnosePatience
	diagnosePatience = patience
	t.Cleanup(func() { diagnosePatience = usual })
}
