package bosuntest

import (
	"errors"
	"sync"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/testkit/contract"
	"bosun/internal/testkit/replay"
)

// checkSent holds a request to the app's document, and to the routes that the replay leaves out.
func checkSent(x sim.Exchange) error {
	return errors.Join(contract.CheckSent(x), replay.CheckSent(x))
}

// CheckLater is an Observe for tests of a call with a time limit of its own. It checks the
// requests when the test ends, since loading a document can hold an answer up for seconds.
func CheckLater(t testing.TB) func(sim.Exchange) {
	var mu sync.Mutex
	var sent []sim.Exchange
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		for _, x := range sent {
			if err := checkSent(x); err != nil {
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
