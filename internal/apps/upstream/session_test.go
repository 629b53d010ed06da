package upstream

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"bosun/internal/fault"
)

func TestLapsedSessionIsRenewedOnceForAllCallers(t *testing.T) {
	var logins atomic.Int64
	session := NewSession(func(context.Context) (string, error) { return strconv.Itoa(int(logins.Add(1))), nil })
	var group sync.WaitGroup
	for range 20 {
		group.Go(func() {
			if err := session.Run(t.Context(), func(token string) error {
				if token == "1" {
					return fault.New(fault.Authentication, "lapsed")
				}
				return nil
			}); err != nil {
				t.Error(err)
			}
		})
	}
	if group.Wait(); logins.Load() != 2 {
		t.Errorf("%d sign-ins, want 2", logins.Load())
	}
}

func TestOnlyARejectedPasswordIsNeverTriedAgain(t *testing.T) {
	for code, want := range map[fault.Code]int{fault.Authentication: 1, fault.Timeout: 3} {
		logins := 0
		session := NewSession(func(context.Context) (string, error) {
			logins++
			return "", fault.New(code, "no")
		})
		for range 3 {
			err := session.Run(t.Context(), func(string) error { panic("sent without a session") })
			if failure := fault.From(err); failure.Code != code || failure.Doubtful() {
				t.Errorf("got %+v", failure)
			}
		}
		if logins != want {
			t.Errorf("%s: %d sign-ins, want %d", code, logins, want)
		}
	}
}

func TestIDCannotChangeARoute(t *testing.T) {
	for _, id := range []string{"", ".", "..", "a/b", "a?b", "a#b", "a%2Fb", "a b", `a\b`, "é"} {
		if _, err := Segment("id", id); !fault.Is(err, fault.InvalidInput) {
			t.Errorf("%q passed", id)
		}
	}
	if got, err := Segment("id", "movie:tmdb:584"); err != nil || got != "movie:tmdb:584" {
		t.Errorf("got %q, %v", got, err)
	}
}
