package heap

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Between collections the heap may grow by minPercent or by minRoom, whichever is more. Go lets it
// double, but most of a large heap is a library that stays. One low percentage for every size would
// collect a small heap too often, and slow the start. docs/performance.md compares the three.
const (
	defaultPercent = 100
	minPercent     = 15
	minRoom        = 4 << 20
)

// percentFor is how much a live heap of that many bytes may grow.
func percentFor(live uint64) int {
	percent := 100 * minRoom / max(live, 1)

	return int(min(max(percent, minPercent), defaultPercent))
}

// Pace sets the collector's target after every collection, for the life of the process.
func Pace() { paceAfterCollection(defaultPercent) }

func paceAfterCollection(percent int) {
	// Nothing keeps the array, so the next collection runs its cleanup.
	runtime.AddCleanup(new([32]byte), adjustPercent, percent)
}

func adjustPercent(current int) {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)

	wanted := percentFor(live[0].Value.Uint64())
	if wanted != current {
		debug.SetGCPercent(wanted)
	}

	paceAfterCollection(wanted)
}
