package heap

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

func TestASmallHeapGetsMoreRoomThanItsShare(t *testing.T) {
	for live, want := range map[uint64]int{0: 100, 2 << 20: 100, 8 << 20: 50, 16 << 20: 25, 1 << 30: 15} {
		if got := percentFor(live); got != want {
			t.Errorf("%d bytes may grow by %d%%, want %d%%", live, got, want)
		}
	}
}
