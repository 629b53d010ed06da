package signin

import (
	"sync"
	"time"

	"golang.org/x/time/rate"

	"bosun/internal/cache"
)

// A peer has peerTries at once and then one a minute. All peers together have
// allTries and then six a minute, so that many addresses are no way round.
const (
	peerTries = 5
	allTries  = 30
)

// Limit rations guesses.
type Limit struct {
	now   func() time.Time
	mu    sync.Mutex
	peers *cache.Map[*rate.Limiter]
	all   *rate.Limiter
}

// NewLimit returns a limit that nobody has used.
func NewLimit(now func() time.Time) *Limit {
	return &Limit{now: now, peers: cache.NewMap[*rate.Limiter](1024, time.Hour, now), all: rate.NewLimiter(rate.Every(10*time.Second), allTries)}
}

// Allow reports whether a peer may try now, and counts the try.
func (l *Limit) Allow(peer string) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	own, known := l.peers.Get(peer)
	if !known {
		own = rate.NewLimiter(rate.Every(time.Minute), peerTries)
	}
	l.peers.Put(peer, own)
	return own.AllowN(l.now(), 1) && l.all.AllowN(l.now(), 1)
}

// Forgive forgets the tries of a peer that got it right.
func (l *Limit) Forgive(peer string) { l.peers.Take(peer) }
