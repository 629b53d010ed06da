// Package cache holds what bosun remembers between calls, always bounded in
// age and in number.
package cache

import (
	"container/list"
	"sync"
	"time"
)

// Map forgets an entry when its lifetime ends or, once full, the one least
// recently used. It is safe for concurrent use.
type Map[V any] struct {
	limit    int
	lifetime time.Duration
	// age is the time since the map was made, which takes a third of a time.Time in each entry.
	age func() time.Duration

	mu     sync.Mutex
	byKey  map[string]*list.Element
	recent list.List
}

type entry[V any] struct {
	key     string
	value   V
	expires time.Duration
}

// NewMap returns a map of at most limit entries, each kept for lifetime after its last Put.
func NewMap[V any](limit int, lifetime time.Duration, now func() time.Time) *Map[V] {
	made := now()
	return &Map[V]{limit: limit, lifetime: lifetime, age: func() time.Duration { return now().Sub(made) }, byKey: map[string]*list.Element{}}
}

// Put stores value under key.
func (m *Map[V]) Put(key string, value V) {
	m.mu.Lock()
	defer m.mu.Unlock()
	if old, ok := m.byKey[key]; ok {
		m.remove(old)
	}
	now := m.age()
	m.byKey[key] = m.recent.PushFront(&entry[V]{key, value, now + m.lifetime})
	for last := m.recent.Back(); last != nil; last = m.recent.Back() {
		if m.recent.Len() <= m.limit && now < last.Value.(*entry[V]).expires {
			break
		}
		m.remove(last)
	}
}

// Sweep frees the entries whose lifetime has ended, and returns how many are left.
func (m *Map[V]) Sweep() int {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.age()
	for _, element := range m.byKey {
		if now >= element.Value.(*entry[V]).expires {
			m.remove(element)
		}
	}
	return len(m.byKey)
}

// Get returns the live value under key.
func (m *Map[V]) Get(key string) (V, bool) { return m.find(key, m.recent.MoveToFront) }

// Take returns the live value under key and removes it, so only one caller gets it.
func (m *Map[V]) Take(key string) (V, bool) { return m.find(key, m.remove) }

func (m *Map[V]) find(key string, then func(*list.Element)) (value V, ok bool) {
	m.mu.Lock()
	defer m.mu.Unlock()
	element, ok := m.byKey[key]
	if !ok {
		return value, false
	}
	found := element.Value.(*entry[V])
	if m.age() >= found.expires {
		m.remove(element)
		return value, false
	}
	then(element)
	return found.value, true
}

func (m *Map[V]) remove(element *list.Element) {
	delete(m.byKey, m.recent.Remove(element).(*entry[V]).key)
}
