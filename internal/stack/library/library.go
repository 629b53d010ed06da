// Package library keeps a slim, searchable snapshot of an app's titles.
// Sonarr and Radarr can only send a whole library, so it is streamed once and
// shared. A snapshot never changes: a correction makes a new one.
package library

import (
	"context"
	"reflect"
	"slices"
	"sync"
	"time"

	"bosun/internal/cache"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// MaxAge is the oldest snapshot that a new query is answered from.
const MaxAge = 60 * time.Second

// Source is an app that has titles.
type Source interface {
	EachTitle(ctx context.Context, visit func(*media.Title)) error
	// Title fails with stale_reference for a title that is gone.
	Title(ctx context.Context, id int) (*media.Title, error)
}

// Snapshot is a library at one moment, in the app's order.
type Snapshot struct {
	Taken   time.Time
	entries []*entry
}

// entry keeps no folded names, which would be a fifth of a snapshot. The few titles that pass grams are folded again.
type entry struct {
	title *media.Title
	// grams covers the name and every alternate name.
	grams gramSet
}

func newEntry(title *media.Title) *entry {
	e, room := &entry{title: title}, make([]byte, 0, 256)
	e.grams.add(appendWords(room, title.Name))
	for name := range title.AlternateNames.All() {
		e.grams.add(appendWords(room, name))
	}
	return e
}

// Library is one instance's titles.
type Library struct {
	source Source
	now    func() time.Time
	loads  *cache.Value[*load]

	mu sync.Mutex
	// touched says at which tick of clock each title was last changed by bosun.
	touched map[int]int
	clock   int
	last    *Snapshot
}

// load is one full read and the corrections made to it since.
type load struct {
	mu       sync.Mutex
	snapshot *Snapshot
	// through is the tick up to which the snapshot shows bosun's changes.
	through int
}

// New returns an empty library that reads its source on first use.
func New(source Source, now func() time.Time) *Library {
	l := &Library{source: source, now: now, touched: map[int]int{}}
	l.loads = cache.NewValue(now, l.read)
	return l
}

// Touch notes that titles may have changed, so that the next snapshot reads just those again.
func (l *Library) Touch(ids ...int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	l.clock++
	for _, id := range ids {
		if id > 0 {
			l.touched[id] = l.clock
		}
	}
}

// Snapshot returns the library as of at most MaxAge ago, or as of now when
// fresh is set, with bosun's own changes in it either way.
func (l *Library) Snapshot(ctx context.Context, fresh bool) (*Snapshot, error) {
	maxAge := MaxAge
	if fresh {
		maxAge = 0
	}
	current, err := l.loads.Get(ctx, maxAge)
	if err != nil {
		return nil, err
	}
	current.mu.Lock()
	defer current.mu.Unlock()
	if ids, tick := l.touchedSince(current.through); len(ids) > 0 {
		corrected, err := l.correct(ctx, current.snapshot, ids)
		if err != nil {
			return nil, err
		}
		current.snapshot, current.through = corrected, tick
	}
	return current.snapshot, nil
}

func (l *Library) touchedSince(tick int) (ids []int, now int) {
	l.mu.Lock()
	defer l.mu.Unlock()
	for id, at := range l.touched {
		if at > tick {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return ids, l.clock
}

func (l *Library) read(ctx context.Context) (*load, error) {
	l.mu.Lock()
	last, tick := l.last, l.clock
	l.mu.Unlock()

	// Unchanged titles are shared with the last snapshot, so that a refresh,
	// and the cursors left on older snapshots, cost almost no memory.
	known := map[int]*entry{}
	if last != nil {
		for _, e := range last.entries {
			known[e.title.ID] = e
		}
	}
	snapshot := &Snapshot{Taken: l.now()}
	err := l.source.EachTitle(ctx, func(title *media.Title) {
		e := known[title.ID]
		if e == nil || !reflect.DeepEqual(e.title, title) {
			title.Pack()
			e = newEntry(title)
		}
		snapshot.entries = append(snapshot.entries, e)
	})
	if err != nil {
		return nil, err
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	l.last = snapshot
	return &load{snapshot: snapshot, through: tick}, nil
}

func (l *Library) correct(ctx context.Context, old *Snapshot, ids []int) (*Snapshot, error) {
	entries := slices.Clone(old.entries)
	for _, id := range ids {
		title, err := l.source.Title(ctx, id)
		at := slices.IndexFunc(entries, func(e *entry) bool { return e.title.ID == id })
		switch {
		case fault.Is(err, fault.StaleReference):
			if at >= 0 {
				entries = slices.Delete(entries, at, at+1)
			}
		case err != nil:
			return nil, err
		case at >= 0:
			entries[at] = newEntry(title)
		default:
			entries = append(entries, newEntry(title))
		}
	}
	return &Snapshot{Taken: old.Taken, entries: entries}, nil
}
