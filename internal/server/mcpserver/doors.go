package mcpserver

import (
	"context"
	"maps"

	"bosun/internal/gate/connections"
)

// doorOf returns a connection's door, replacing one that was made on other terms.
func (e *Endpoint) doorOf(p connections.Connection) *door {
	e.mu.Lock()
	defer e.mu.Unlock()
	old := e.doors[p.ID]
	if old != nil && old.terms == termsOf(p) {
		return old
	}
	if old != nil {
		e.closing.Go(old.close)
	}
	d := newDoor(e.core, p)
	e.doors[p.ID] = d
	return d
}

// Sweep closes the doors of connections that were revoked, changed or have expired. Their
// requests are refused already; this frees their sessions and ends their subscriptions.
func (e *Endpoint) Sweep(ctx context.Context) {
	e.mu.Lock()
	doors := maps.Clone(e.doors)
	e.mu.Unlock()
	for id, d := range doors {
		if p, live, err := e.core.Connections.Live(ctx, id); err != nil || live && termsOf(p) == d.terms {
			continue
		}
		e.mu.Lock()
		if e.doors[id] == d {
			delete(e.doors, id)
			e.closing.Go(d.close)
		}
		e.mu.Unlock()
	}
}

// EndWaits ends subscriptions and open forms, which would otherwise never finish, so that a shutdown can wait for the rest.
func (e *Endpoint) EndWaits() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, d := range e.doors {
		d.shut()
	}
}

// Close cancels every call and ends every session. It returns once writes that had begun are seen through.
func (e *Endpoint) Close() {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, d := range e.doors {
		e.closing.Go(d.close)
	}
	clear(e.doors)
	e.closing.Wait()
}
