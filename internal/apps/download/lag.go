package download

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	"bosun/internal/fault"
	"bosun/internal/media"
)

const (
	longestLag = 3 * time.Second
	lagPoll    = 50 * time.Millisecond
)

// Lag makes reads wait for earlier writes. Torrent clients answer a write at
// once and list its result up to two seconds later, so a resume planned
// straight after a pause would find nothing to do.
type Lag struct {
	mu      sync.Mutex
	awaited map[string]*expectation
}

type expectation struct {
	// met is given nil for a torrent that is not listed.
	met   func(*media.Transfer) bool
	until time.Time
}

// MayHaveActed reports whether a write that ended with err is worth waiting for: one whose answer was lost lags like any other.
func MayHaveActed(err error) bool { return err == nil || fault.From(err).Doubtful() }

// Act sends an action on one torrent under the name that the client has for it, and notes it unless it is refused.
func (l *Lag) Act(instance, hash string, action media.TransferAction, names map[media.TransferAction]string, send func(name string) error) error {
	name, known := names[action]
	switch {
	case !IsHash(hash):
		return BadID()
	case !known:
		return NoSuchAction(instance, action)
	}
	err := send(name)
	if pause := action == media.PauseTransfer; MayHaveActed(err) && (pause || action == media.ResumeTransfer) {
		l.expect(hash, func(t *media.Transfer) bool {
			return t == nil || t.State == media.TransferFailed || t.Stopped() == pause
		})
	}
	return err
}

// Listed notes that the client accepted an addition or a removal.
func (l *Lag) Listed(hash string, listed bool) {
	l.expect(hash, func(t *media.Transfer) bool { return (t != nil) == listed })
}

func (l *Lag) expect(hash string, met func(*media.Transfer) bool) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.awaited == nil {
		l.awaited = map[string]*expectation{}
	}
	l.awaited[hash] = &expectation{met, time.Now().Add(longestLag)}
}

// Lister reads the torrents that have the hashes. To most clients, no hashes means all of them.
type Lister func(ctx context.Context, hashes []string) ([]media.Transfer, error)

// All awaits the recent writes and lists every torrent.
func (l *Lag) All(ctx context.Context, list Lister) ([]media.Transfer, error) {
	if err := l.Await(ctx, list); err != nil {
		return nil, err
	}
	return list(ctx, nil)
}

// Find awaits the recent writes and lists the torrents that the ids name. If none is a hash, the client is not asked.
func (l *Lag) Find(ctx context.Context, list Lister, ids []string) ([]media.Transfer, error) {
	hashes := Hashes(ids)
	if len(hashes) == 0 {
		return nil, nil
	}
	if err := l.Await(ctx, list); err != nil {
		return nil, err
	}
	return list(ctx, hashes)
}

// Await returns once read shows every recent write, or it is too late to expect that.
func (l *Lag) Await(ctx context.Context, read Lister) error {
	for pause := time.Duration(0); ; pause = min(2*pause+lagPoll, 4*lagPoll) {
		l.mu.Lock()
		maps.DeleteFunc(l.awaited, func(_ string, e *expectation) bool { return time.Now().After(e.until) })
		awaited := maps.Clone(l.awaited)
		l.mu.Unlock()
		if len(awaited) == 0 {
			return nil
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
		found, err := read(ctx, slices.Sorted(maps.Keys(awaited)))
		if err != nil {
			return err
		}
		listed := map[string]*media.Transfer{}
		for i := range found {
			listed[found[i].ID] = &found[i]
		}
		l.mu.Lock()
		maps.DeleteFunc(l.awaited, func(hash string, e *expectation) bool { return e == awaited[hash] && e.met(listed[hash]) })
		l.mu.Unlock()
	}
}
