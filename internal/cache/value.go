package cache

import (
	"context"
	"sync"
	"time"

	"bosun/internal/fault"
)

// maxReads lets a fresh read overtake a slow one. Whoever wants a third shares it, once one of them has ended.
const maxReads = 2

// Value is one answer from an app, shared by concurrent callers and reused
// while it is young enough. A failure is never remembered.
type Value[V any] struct {
	now  func() time.Time
	load func(context.Context) (V, error)

	// turns holds a token for each read under way.
	turns chan struct{}

	mu           sync.Mutex
	held, flight *attempt[V]
}

type attempt[V any] struct {
	// waiting is set until the read has its turn, and so is fresh enough for anyone.
	waiting bool
	started time.Time
	done    chan struct{}
	value   V
	err     error
}

// NewValue returns a value that load fills on first use.
func NewValue[V any](now func() time.Time, load func(context.Context) (V, error)) *Value[V] {
	return &Value[V]{now: now, load: load, turns: make(chan struct{}, maxReads)}
}

// Get returns a value no older than maxAge. With zero it returns one whose
// read began after this call did.
func (v *Value[V]) Get(ctx context.Context, maxAge time.Duration) (value V, err error) {
	v.mu.Lock()
	if held := v.held; held != nil && maxAge > 0 && v.now().Sub(held.started) < maxAge {
		v.mu.Unlock()
		return held.value, nil
	}
	if f := v.flight; f == nil || !f.waiting && (maxAge == 0 || v.now().Sub(f.started) >= maxAge) {
		v.flight = &attempt[V]{waiting: true, done: make(chan struct{})}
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
	v.turns <- struct{}{}
	defer func() { <-v.turns }()
	v.mu.Lock()
	a.waiting, a.started = false, v.now()
	v.mu.Unlock()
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
