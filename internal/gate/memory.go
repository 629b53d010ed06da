package gate

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
	"time"

	"bosun/internal/cache"
	"bosun/internal/fault"
)

// RepeatWindow is how long a receipt answers its caller's repeat, unless the state moves on first.
const RepeatWindow = 2 * time.Minute

// memory is what was done lately, so that a retry does not do it twice.
type memory struct {
	receipts *cache.Map[*Outcome]
	// sent lets a call that overlaps an earlier one skip the steps that they share.
	sent *cache.Map[Result]
	// latest is the last step on each subject, whoever made it.
	latest *cache.Map[Result]
	turns  atomic.Int64
}

func newMemory(now func() time.Time) *memory {
	return &memory{
		receipts: cache.NewMap[*Outcome](maxRemembered, RepeatWindow, now),
		sent:     cache.NewMap[Result](maxRemembered, RepeatWindow, now),
		latest:   cache.NewMap[Result](maxRemembered, RepeatWindow, now),
	}
}

func (s *Step) subject() string { return s.Instance + " " + cmp.Or(s.Subject, s.Key) }

func (s *Step) keyFor(caller Caller) string { return caller.Key() + " " + s.Instance + " " + s.Key }

// movedOn reports whether something has since undone or overtaken a step.
// When that cannot be read it has not, since sending twice is the worse mistake.
func (m *memory) movedOn(ctx context.Context, result Result) bool {
	if result.State == Failed {
		return false
	}
	if latest, ok := m.latest.Get(result.Step.subject()); ok && latest.turn > result.turn && latest.Step.Key != result.Step.Key {
		return true
	}
	if result.State != Succeeded || result.Step.Holds == nil {
		return false
	}
	holds, err := guarded(ctx, result.Step.Holds)
	return err == nil && !holds || fault.Is(err, fault.StaleReference)
}

// receipt returns the outcome of the same call made lately, if it still stands.
func (m *memory) receipt(ctx context.Context, r Request) *Outcome {
	earlier, ok := m.receipts.Get(r.identity())
	if !ok || slices.ContainsFunc(earlier.Results, func(result Result) bool { return m.movedOn(ctx, result) }) {
		return nil
	}
	return earlier
}

// recall starts the results of a change, settling the steps that were sent lately.
func (m *memory) recall(ctx context.Context, caller Caller, change *Change) []Result {
	results := make([]Result, len(change.Steps))
	for i, step := range change.Steps {
		results[i] = untried(step)
		earlier, ok := m.sent.Get(step.keyFor(caller))
		if ok && results[i].State != Succeeded && !m.movedOn(ctx, earlier) {
			results[i].State, results[i].Err = earlier.State, earlier.Err
			results[i].Warnings = []string{"An earlier call already sent this, so it was not sent again."}
		}
	}
	return results
}

func (m *memory) remember(r Request, outcome *Outcome) {
	turn := m.turns.Add(1)
	for i := range outcome.Results {
		result := &outcome.Results[i]
		if result.turn = turn; result.State == Failed {
			continue
		}
		if !result.Step.Additive {
			m.latest.Put(result.Step.subject(), *result)
		}
		if result.sent {
			m.sent.Put(result.Step.keyFor(r.Caller), *result)
		}
	}
	m.receipts.Put(r.identity(), outcome)
}
