// Package heap says when the heap has outgrown its budget. What an answer costs once it is
// decoded cannot be told from its size, and a process that runs out of memory takes every call with it.
package heap

import (
	"math"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync"
)

// ceiling is the budget where memory is plentiful.
const ceiling = 2 << 30

// Budget is GOMEMLIMIT if that is set. Otherwise it is at most half of what the system allows,
// which leaves room for garbage, for the program itself and for a list that is being grown.
var Budget = sync.OnceValue(func() int64 {
	if set := debug.SetMemoryLimit(-1); set != math.MaxInt64 {
		return set
	}

	return min(ceiling, systemBudget())
})

// Confine fits the process to the memory that it may have. It may start the
// program again in the same process, so it comes before anything is read or written.
func Confine() {
	shrinkThreadStacks()

	// Later, the heap's own growth would count as taken by the rest of the process.
	Budget()
}

// collecting holds every reader still while one of them finds out how much of the heap is garbage.
var collecting sync.Mutex

// Exceeds reports whether the live heap has used up a budget. It is cheap until it nearly has.
func Exceeds(budget int64) bool {
	collecting.Lock()
	defer collecting.Unlock()

	if allocated() <= budget {
		return false
	}

	runtime.GC()

	// Without a margin, a heap just under the budget would be collected at every call.
	return allocated() > budget-budget/10
}

// allocated is the size of the heap's objects, live or not.
func allocated() int64 {
	sample := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
	metrics.Read(sample)

	return int64(sample[0].Value.Uint64())
}
