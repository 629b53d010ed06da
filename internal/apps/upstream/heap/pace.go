package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The heap may grow by leastPercent or by leastRoom between collections, whichever is more. Go lets
// it double, but most of a large heap is a library that stays. A small one would be collected at every call.
const (
	leastPercent = 15
	leastRoom    = 4 << 20
)

func percentFor(live uint64) int { return int(min(100, max(leastPercent, 100*leastRoom/max(live, 1)))) }

// Pace sets the collector's target after every collection, for the life of the process.
func Pace() { paceAfterCollection(100) }

func paceAfterCollection(percent int) {
	// Nothing keeps the array, so the next collection runs its cleanup.
	runtime.AddCleanup(new([32]byte), func(percent int) {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		metrics.Read(live)
		if wanted := percentFor(live[0].Value.Uint64()); wanted != percent {
			percent = wanted
			debug.SetGCPercent(percent)
		}
		paceAfterCollection(percent)
	}, percent)
}
