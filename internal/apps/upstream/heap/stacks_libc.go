//go:build linux && cgo

package heap

import (
	"os"
	"syscall"
)

// threadStack is twice what musl gives a thread. Go code runs on stacks of its own, in the heap.
const threadStack = 256 << 10

// shrinkThreadStacks keeps threads from using up `ulimit -d`.
//
// Where a C compiler is installed, `go build` links the C library, which maps a stack
// of `ulimit -s`, usually 8 MiB, for each thread. The stacks stay untouched but count in full,
// and Go starts a thread for each core and each blocked call. The library reads
// the size once, as the program starts, so the program has to start again.
func shrinkThreadStacks() {
	if dataLimit() == unlimited {
		return
	}

	var stack syscall.Rlimit
	if syscall.Getrlimit(syscall.RLIMIT_STACK, &stack) != nil || stack.Cur <= threadStack {
		return
	}

	program, err := os.Executable()
	if err != nil {
		return
	}

	stack.Cur = threadStack
	if syscall.Setrlimit(syscall.RLIMIT_STACK, &stack) != nil {
		return
	}

	// If this fails, the budget still leaves out the stacks that are mapped already.
	_ = syscall.Exec(program, os.Args, os.Environ())
}
