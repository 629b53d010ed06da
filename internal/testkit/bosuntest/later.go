package bosuntest

import (
	"sync"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/contract"
)

// CheckLater is an Observe for tests of a call with a time limit of its own. It checks the
// requests when the test ends, since loading a document can hold an answer up for seconds.
func CheckLater(t testing.TB) func(sim.Exchange) {
	var mu sync.Mutex
	var sent []sim.Exchange
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, x := range sent {
			if err := contract.CheckSent(x); err != nil {
				t.Error(err)
			}
		}
	})
	return func(x sim.Exchange) {
		mu.Lock()
		defer mu.Unlock()
		if contract.HasShared() {
			sent = append(sent, x)
		}
	}
}
