package fault

import (
	"log/slog"
	"runtime/debug"
)

// Guard runs f and turns a panic into an internal fault. Every goroutine that
// works for a call runs under it, because one panic would end all calls.
func Guard(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			slog.Error("internal fault", "cause", cause, "stack", string(debug.Stack()))
			err = Internal()
		}
	}()
	return f()
}
