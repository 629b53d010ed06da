// Package ref hands out the short tokens by which a caller names records. A
// token lives in memory, belongs to one caller, repeats for the same record
// and reveals nothing about it.
package ref

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/base32"
	"hash/maphash"
	"maps"
	"strconv"
	"strings"
	"sync"
	"time"

	"bosun/internal/cache"
)

// Kind is a token's prefix.
type Kind string

// The kinds.
const (
	Media     Kind = "med"
	File      Kind = "mfl"
	History   Kind = "his"
	Blocked   Kind = "blk"
	Setting   Kind = "cfg"
	Release   Kind = "rel"
	Candidate Kind = "imp"
	Download  Kind = "que"
	Transfer  Kind = "dwn"
	Job       Kind = "job"
	Plan      Kind = "pln"
	Receipt   Kind = "apl"
)

const tokenLength = 10

// limits says how many tokens of a kind one caller may hold, and for how long
// after they were last handed out.
func (k Kind) limits() (count int, lifetime time.Duration) {
	switch k {
	case Media:
		return 65_536, 12 * time.Hour
	case Release:
		return 4096, 20 * time.Minute // The apps forget a release after thirty.
	case Candidate, Download:
		return 4096, time.Hour
	case Job:
		return 4096, 365 * 24 * time.Hour
	}
	return 16_384, 12 * time.Hour
}

// Matches reports whether text has the form of a token of this kind.
func (k Kind) Matches(text string) bool {
	body, ok := strings.CutPrefix(text, string(k)+"_")
	return ok && len(body) >= 8 && len(body) <= 64 && !strings.ContainsFunc(body, func(r rune) bool {
		return r != '_' && r != '-' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}

// Random returns an unguessable token that no Scope knows.
func Random(kind Kind) string {
	return string(kind) + "_" + strings.ToLower(rand.Text()[:16])
}

// sweepEvery is how often the tokens of callers who have gone are freed. No call lasts as long.
const sweepEvery = time.Hour

// Store holds every caller's tokens.
type Store struct {
	now  func() time.Time
	salt string

	mu     sync.Mutex
	scopes map[string]*Scope
	swept  time.Time
}

// NewStore returns an empty store.
func NewStore(now func() time.Time) *Store {
	return &Store{now: now, salt: rand.Text(), scopes: map[string]*Scope{}}
}

// For returns one caller's tokens.
func (s *Store) For(caller string) *Scope {
	s.mu.Lock()
	defer s.mu.Unlock()
	now := s.now()
	if now.Sub(s.swept) >= sweepEvery {
		s.swept = now
		maps.DeleteFunc(s.scopes, func(_ string, scope *Scope) bool { return scope.sweep() == 0 && now.Sub(scope.used) >= sweepEvery })
	}
	if s.scopes[caller] == nil {
		// A caller who comes back gets the same tokens for the same records.
		s.scopes[caller] = &Scope{now: s.now, salt: s.salt + strconv.Quote(caller), kinds: map[Kind]*cache.Map[held]{}}
	}
	s.scopes[caller].used = now
	return s.scopes[caller]
}

// Scope is one caller's tokens.
type Scope struct {
	now  func() time.Time
	salt string
	// used belongs to the Store.
	used time.Time

	mu    sync.Mutex
	kinds map[Kind]*cache.Map[held]
}

var keySeed = maphash.MakeSeed()

type held struct {
	// key is a hash of the record's key, which would be a sixth of what a token costs.
	key   uint64
	value any
}

// sweep frees expired tokens, and returns how many are left.
func (s *Scope) sweep() (left int) {
	s.mu.Lock()
	defer s.mu.Unlock()
	maps.DeleteFunc(s.kinds, func(_ Kind, tokens *cache.Map[held]) bool {
		live := tokens.Sweep()
		left += live
		return live == 0
	})
	return left
}

// Digest returns a short text that only this caller derives from key.
func (s *Scope) Digest(key string) string {
	sum := sha256.Sum256([]byte(s.salt + key))
	return strings.ToLower(base32.StdEncoding.EncodeToString(sum[:10])[:tokenLength])
}

// Mint returns the token for the record that key identifies, and remembers value under it.
func (s *Scope) Mint(kind Kind, key string, value any) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.kinds[kind] == nil {
		count, lifetime := kind.limits()
		s.kinds[kind] = cache.NewMap[held](count, lifetime, s.now)
	}
	record := held{maphash.String(keySeed, key), value}
	// Tokens are short, so two records may meet; one must never take over another's.
	for seed := key; ; seed += "+" {
		token := string(kind) + "_" + s.Digest(seed)
		if other, taken := s.kinds[kind].Get(token); !taken || other.key == record.key {
			s.kinds[kind].Put(token, record)
			return token
		}
	}
}

// Resolve returns the value behind a live token.
func (s *Scope) Resolve(token string) (any, bool) {
	prefix, _, _ := strings.Cut(token, "_")
	s.mu.Lock()
	defer s.mu.Unlock()
	tokens := s.kinds[Kind(prefix)]
	if tokens == nil {
		return nil, false
	}
	found, ok := tokens.Get(token)
	return found.value, ok
}
