package ref

import (
	"hash/maphash"
	"strconv"
	"testing"
	"time"
)

func TestATokenIsOneCallersAndRepeats(t *testing.T) {
	store := NewStore(time.Now)
	owner, guest := store.For("owner"), store.For("guest")
	token := owner.Mint(Media, "film 1", "old")
	if again := store.For("owner").Mint(Media, "film 1", "new"); again != token || !Media.Matches(token) || File.Matches(token) {
		t.Errorf("minted %s, then %s", token, again)
	}
	if value, _ := owner.Resolve(token); value != "new" {
		t.Errorf("%s stands for %v", token, value)
	}
	if guest.Mint(Media, "film 1", nil) == token || owner.Mint(Media, "film 2", nil) == token {
		t.Error("another caller or record got the same token")
	}
	if _, ok := guest.Resolve(token); ok {
		t.Error("another caller resolved the token")
	}
}

func TestLifetimesRunFromTheLastListing(t *testing.T) {
	for kind, lifetime := range map[Kind]time.Duration{
		Media: 12 * time.Hour, Setting: 12 * time.Hour, Download: time.Hour, Candidate: time.Hour, Release: 20 * time.Minute,
	} {
		now := time.Now()
		scope := NewStore(func() time.Time { return now }).For("owner")
		scope.Mint(kind, "record", nil)
		now = now.Add(time.Minute)
		token := scope.Mint(kind, "record", nil)
		now = now.Add(lifetime - 1)
		_, before := scope.Resolve(token)
		now = now.Add(1)
		if _, after := scope.Resolve(token); !before || after {
			t.Errorf("%s: live before %s: %t; at it: %t", kind, lifetime, before, after)
		}
	}
}

func TestACallerWhoHasGoneIsForgotten(t *testing.T) {
	now := time.Now()
	store := NewStore(func() time.Time { return now })
	token := store.For("gone").Mint(Media, "film", nil)
	store.For("waiting").Mint(Media, "film", nil)
	job := store.For("waiting").Mint(Job, "search", nil)
	now = now.Add(13 * time.Hour)
	store.For("new")
	if _, live := store.scopes["waiting"].Resolve(job); store.scopes["gone"] != nil || len(store.scopes["waiting"].kinds) != 1 || !live {
		t.Errorf("the store holds %v, and the job is live: %t", store.scopes, live)
	}
	if again := store.For("gone").Mint(Media, "film", nil); again != token {
		t.Errorf("the same film is now %s, and was %s", again, token)
	}
}

func TestAFloodOfOneKindSparesTheOthers(t *testing.T) {
	for kind, most := range map[Kind]int{
		Media: 65_536, File: 16_384, History: 16_384, Blocked: 16_384, Setting: 16_384, Transfer: 16_384, Download: 4096, Candidate: 4096, Release: 4096,
	} {
		scope := NewStore(time.Now).For("owner")
		job, first, second := scope.Mint(Job, "search", nil), scope.Mint(kind, "first", nil), scope.Mint(kind, "second", nil)
		for i := range most - 1 {
			scope.Mint(kind, strconv.Itoa(i), nil)
		}
		live := func(token string) bool { _, ok := scope.Resolve(token); return ok }
		if live(first) || !live(second) || !live(job) {
			t.Errorf("%s: the oldest is live: %t; the next: %t; another kind's: %t", kind, live(first), live(second), live(job))
		}
	}
}

func TestTwoRecordsNeverShareAToken(t *testing.T) {
	scope := NewStore(time.Now).For("owner")
	scope.Mint(Media, "any", nil)
	taken := "med_" + scope.Digest("second")
	scope.kinds[Media].Put(taken, held{maphash.String(keySeed, "first"), 1})
	token := scope.Mint(Media, "second", 2)
	if value, _ := scope.Resolve(taken); token == taken || value != 1 || scope.Mint(Media, "second", 2) != token {
		t.Errorf("%s now stands for %v, and the second record got %s", taken, value, token)
	}
}
