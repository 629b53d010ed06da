package mcpserver

import (
	"context"
	"time"

	"golang.org/x/sync/semaphore"
)

// windowPatience is how long a full window may stand still before requests are refused.
const windowPatience = 3 * time.Second

// window bounds a stdio host's requests in flight. When it is full, reading waits, so a long script
// that is piped in loses nothing. It cannot wait for ever: what would free it, a cancellation or
// the answer to a form, may be further down the same pipe.
type window struct {
	room *semaphore.Weighted
	// stuck is set from a wait that came to nothing until there is room again.
	stuck bool
}

func newWindow() *window { return &window{room: semaphore.NewWeighted(MaxInFlight)} }

// weightOf counts a large request as several.
func weightOf(size int) int64 { return 1 + int64(size)/(4*ordinarySize) }

func (w *window) enter(ctx context.Context, weight int64) bool {
	if w.stuck {
		w.stuck = !w.room.TryAcquire(weight)
		return !w.stuck
	}
	ctx, cancel := context.WithTimeout(ctx, windowPatience)
	defer cancel()
	w.stuck = w.room.Acquire(ctx, weight) != nil
	return !w.stuck
}

func (w *window) leave(weight int64) { w.room.Release(weight) }
