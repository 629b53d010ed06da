package catalog

import (
	"slices"
	"sync"
	"time"

	"bosun/internal/cache"
	"bosun/internal/catalog/ref"
	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/gate/binding"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

// Catalog is the tools and the apps that they work on. Both can be swapped
// while it runs; a call keeps the ones that it began with.
type Catalog struct {
	// Journal and Deletions may be set before the first call, and Bindings must be before a bound caller's.
	Journal   gate.Journal
	Deletions facts.DeletionLog
	Bindings  *binding.Registry

	// Referrals are the advice for unknown arguments.
	Referrals []Referral

	gate *gate.Gate
	refs *ref.Store
	now  func() time.Time
	// listings holds the lists that cursors point into.
	listings *cache.Map[any]

	mu       sync.Mutex
	current  contents
	watchers map[*func()]bool
}

type contents struct {
	tools []*Tool
	stack *stack.Stack
}

// NewCatalog returns a catalog whose changes go through g.
func NewCatalog(tools []*Tool, apps *stack.Stack, g *gate.Gate, now func() time.Time) *Catalog {
	return &Catalog{
		gate: g, refs: ref.NewStore(now), now: now, listings: cache.NewMap[any](maxListings, listingLifetime, now),
		current: contents{tools, apps}, watchers: map[*func()]bool{},
	}
}

func (c *Catalog) contents() contents {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.current
}

// Stack returns the apps as they are now.
func (c *Catalog) Stack() *stack.Stack { return c.contents().stack }

// Tools returns every tool, offered or not.
func (c *Catalog) Tools() []*Tool { return c.contents().tools }

// Redactor returns the last pass for the apps as they are now.
func (c *Catalog) Redactor() *redact.Redactor { return c.Stack().Redactor }

// Swap replaces the tools and the apps, and tells the watchers.
func (c *Catalog) Swap(tools []*Tool, apps *stack.Stack) {
	c.mu.Lock()
	c.current = contents{tools, apps}
	var watchers []func()
	for watcher := range c.watchers {
		watchers = append(watchers, *watcher)
	}
	c.mu.Unlock()
	for _, changed := range watchers {
		changed()
	}
}

// Watch calls changed after each Swap, until stop is called.
func (c *Catalog) Watch(changed func()) (stop func()) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.watchers[&changed] = true
	return func() {
		c.mu.Lock()
		defer c.mu.Unlock()
		delete(c.watchers, &changed)
	}
}

// Offer lists what a caller may use: its profile, its groups and the enabled apps all allow it.
func (c *Catalog) Offer(caller gate.Caller) []Offered {
	now := c.contents()
	var offer []Offered
	for _, t := range now.tools {
		if offered, ok := now.offered(caller, t); ok {
			offer = append(offer, offered)
		}
	}
	return offer
}

func (c contents) offered(caller gate.Caller, t *Tool) (Offered, bool) {
	operations := slices.DeleteFunc(slices.Clone(t.Operations), func(op *Operation) bool {
		return !caller.May(t.Authority(op).Planning()) || op.Needs != nil && !c.stack.Has(op.Needs...)
	})
	planOnly := !slices.ContainsFunc(operations, func(op *Operation) bool { return op.Changes() && caller.May(t.Authority(op)) })
	return Offered{t, operations, planOnly}, len(operations) > 0 && (t.Needs == nil || c.stack.Has(t.Needs...))
}
