package cache

import (
	"context"
	"sync"
	"time"

	"bosun/internal/fault"
)

// Value is one answer from an app, shared by concurrent callers and reused
// while it is young enough. A failure is never remembered.
type Value[V any] struct {
	now  func() time.Time
	load func(context.Context) (V, error)

	mu           sync.Mutex
	held, flight *attempt[V]
}

type attempt[V any] struct {
	started time.Time
	done    chan struct{}
	value   V
	err     error
}

// NewValue returns a value that load fills on first use.
func NewValue[V any](now func() time.Time, load func(context.Context) (V, error)) *Value[V] {
	return &Value[V]{now: now, load: load}
}

// Get returns a value no older than maxAge. With zero it returns one whose
// read began after this call did.
func (v *Value[V]) Get(ctx context.Context, maxAge time.Duration) (value V, err error) {
	v.mu.Lock()
	if held := v.held; held != nil && maxAge > 0 && v.now().Sub(held.started) < maxAge {
		v.mu.Unlock()
		return held.value, nil
	}
	if v.flight == nil || maxAge == 0 || v.now().Sub(v.flight.started) >= maxAge {
		v.flight = &attempt[V]{started: v.now(), done: make(chan struct{})}
		// Others may be waiting for it, so it outlives the caller that began it.
		go v.run(context.WithoutCancel(ctx), v.flight)
	}
	flight := v.flight
	v.mu.Unlock()

	select {
	case <-flight.done:
		return flight.value, flight.err
	case <-ctx.Done():
		return value, ctx.Err()
	}
}

func (v *Value[V]) run(ctx context.Context, a *attempt[V]) {
	defer close(a.done)
	a.err = fault.Guard(func() (err error) {
		a.value, err = v.load(ctx)
		return err
	})
	v.mu.Lock()
	defer v.mu.Unlock()
	if v.flight != a {
		return // A newer read has begun, and it decides what is kept.
	}
	v.flight, v.held = nil, a
	if a.err != nil {
		v.held = nil
	}
}
