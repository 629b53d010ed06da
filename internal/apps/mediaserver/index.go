package mediaserver

import (
	"context"
	"reflect"
	"slices"
	"sync/atomic"
	"time"

	"bosun/internal/cache"
	"bosun/internal/media"
)

const maxIndexAge = time.Minute

// Indexer keeps a server's index. Neither server can be asked for a title by provider id.
type Indexer struct {
	now       func() time.Time
	libraries func(context.Context) ([]media.ServerLibrary, error)
	titles    func(context.Context, media.ServerLibrary, func(*media.Item)) error
	held      atomic.Pointer[cache.Value[*media.ItemIndex]]
	last      atomic.Pointer[media.ItemIndex]
}

// NewIndexer returns an indexer that reads the server on first use.
func NewIndexer(
	now func() time.Time,
	libraries func(context.Context) ([]media.ServerLibrary, error),
	titles func(context.Context, media.ServerLibrary, func(*media.Item)) error,
) *Indexer {
	x := &Indexer{now: now, libraries: libraries, titles: titles}
	x.Drop()
	return x
}

// Drop forgets the index, and any reading of it that is under way.
func (x *Indexer) Drop() { x.held.Store(cache.NewValue(x.now, x.read)) }

// Index implements media.Server. An index taken during a scan lasts only until the scan ends.
func (x *Indexer) Index(ctx context.Context, fresh bool) (*media.ItemIndex, error) {
	held := x.held.Load()
	if fresh {
		return held.Get(ctx, 0)
	}
	index, err := held.Get(ctx, maxIndexAge)
	if err != nil || !index.Scanning() {
		return index, err
	}
	libraries, err := x.libraries(ctx)
	if err != nil {
		return nil, err
	}
	if slices.ContainsFunc(libraries, func(l media.ServerLibrary) bool { return l.Scanning }) {
		return index, nil
	}
	x.held.CompareAndSwap(held, cache.NewValue(x.now, x.read))
	return x.held.Load().Get(ctx, maxIndexAge)
}

func (x *Indexer) read(ctx context.Context) (*media.ItemIndex, error) {
	taken := x.now()
	libraries, err := x.libraries(ctx)
	if err != nil {
		return nil, err
	}
	var all []*media.Item
	last := x.last.Load()
	for _, library := range libraries {
		if !library.HasTitles() {
			continue
		}
		err := x.titles(ctx, library, func(item *media.Item) {
			item.LibraryID = library.ID
			// Unchanged items are shared with the last index, which a cursor may still hold.
			if last != nil {
				if known := last.ByID(item.ID); reflect.DeepEqual(known, item) {
					item = known
				}
			}
			all = append(all, item)
		})
		if err != nil {
			return nil, err
		}
	}
	index := media.NewItemIndex(taken, libraries, all)
	x.last.Store(index)
	return index, nil
}
