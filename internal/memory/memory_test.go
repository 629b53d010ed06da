package memory

import (
	"runtime"
	"testing"
)

func TestOnlyWhatIsLiveCounts(t *testing.T) {
	const budget = 32 << 20
	held := make([]byte, budget)
	if !Exceeds(budget) {
		t.Error("a full heap passed")
	}
	runtime.KeepAlive(held)
	if Exceeds(budget) {
		t.Error("garbage counted")
	}
}
