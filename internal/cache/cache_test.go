package cache

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"bosun/internal/fault"
)

func TestMap(t *testing.T) {
	now := time.Unix(0, 0)
	m := NewMap[int](2, time.Minute, func() time.Time { return now })
	want := func(find func(string) (int, bool), key string, value int) {
		t.Helper()
		if got, ok := find(key); got != value || ok != (value != 0) {
			t.Errorf("%s = %d, %v, want %d", key, got, ok, value)
		}
	}
	m.Put("a", 1)
	m.Put("b", 2)
	want(m.Get, "a", 1)
	m.Put("c", 3)
	want(m.Get, "b", 0) // The least recently used made room.
	now = now.Add(59 * time.Second)
	want(m.Get, "a", 1)
	m.Put("c", 4)
	now = now.Add(time.Second)
	want(m.Get, "a", 0) // Reading does not extend a lifetime, but putting does.
	want(m.Take, "c", 4)
	want(m.Take, "c", 0)
}

// counting returns a value whose nth read gives n and takes the nth duration on synctest's clock.
func counting(takes ...time.Duration) *Value[int32] {
	var reads atomic.Int32
	return NewValue(time.Now, func(ctx context.Context) (int32, error) {
		n := reads.Add(1)
		time.Sleep(takes[n-1])
		return n, ctx.Err()
	})
}

func wantRead(t *testing.T, v *Value[int32], maxAge time.Duration, want int32) {
	t.Helper()
	if got, err := v.Get(t.Context(), maxAge); got != want || err != nil {
		t.Errorf("got read %d, %v, want read %d", got, err, want)
	}
}

func TestValueIsSharedUntilItIsTooOld(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := counting(10*time.Second, 0, 0)
		go wantRead(t, v, time.Minute, 1)
		wantRead(t, v, time.Minute, 1)
		time.Sleep(49 * time.Second)
		wantRead(t, v, time.Minute, 1)
		time.Sleep(time.Second) // Age counts from the start of the read.
		wantRead(t, v, time.Minute, 2)
		wantRead(t, v, 0, 3)
	})
}

func TestValueDoesNotJoinOrKeepAnOlderRead(t *testing.T) {
	for _, maxAge := range []time.Duration{0, time.Second} {
		synctest.Test(t, func(t *testing.T) {
			v := counting(10*time.Second, 0)
			go wantRead(t, v, time.Minute, 1)
			time.Sleep(5 * time.Second)
			wantRead(t, v, maxAge, 2)
			time.Sleep(10 * time.Second)
			wantRead(t, v, time.Minute, 2)
		})
	}
}

func TestAFloodOfFreshReadsSharesOneMore(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := counting(10*time.Second, 10*time.Second, 0)
		for read := range int32(maxReads) {
			go wantRead(t, v, 0, read+1)
			synctest.Wait()
		}
		for range 100 {
			go wantRead(t, v, 0, maxReads+1)
		}
		time.Sleep(time.Minute)
	})
}

func TestValueOutlivesACallerThatGivesUp(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		v := counting(10 * time.Second)
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		if _, err := v.Get(ctx, time.Minute); !errors.Is(err, context.DeadlineExceeded) {
			t.Errorf("got %v", err)
		}
		wantRead(t, v, time.Minute, 1)
	})
}

func TestValueForgetsAFailure(t *testing.T) {
	var reads int32
	v := NewValue(time.Now, func(context.Context) (int32, error) {
		if reads++; reads == 1 {
			return 0, fault.New(fault.Timeout, "Slow.")
		}
		return reads, nil
	})
	if _, err := v.Get(t.Context(), time.Hour); !fault.Is(err, fault.Timeout) {
		t.Errorf("got %v", err)
	}
	wantRead(t, v, time.Hour, 2)
}
