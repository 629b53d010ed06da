package arr

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

const (
	indexersAtOnce = 32
	// searchGrace is how much longer than one request a search of many indexers may take.
	searchGrace = 10 * time.Second
)

// aggregateReleases asks each indexer apart, because Prowlarr's merged search hides which of them failed.
func aggregateReleases(ctx context.Context, t *task, in *termArgs) (releasesData, error) {
	return t.releases(func() ([]media.Release, *completeness, error) {
		indexers, err := t.arr.Indexers(ctx)
		if err != nil {
			return nil, nil, err
		}
		indexers = lists.Where(indexers, func(i media.Indexer) bool { return i.Enabled })
		slices.SortFunc(indexers, func(a, b media.Indexer) int { return a.ID - b.ID })
		answers := lists.Map(indexers, func(i media.Indexer) indexerAnswer { return indexerAnswer{Indexer: i.Named} })

		if len(answers) == 0 {
			t.warn("Prowlarr has no enabled indexer.")
		}

		t.markBackedOff(ctx, answers, "", "blocked")
		limited := t.readQueryLimits(ctx, indexers)
		found, err := t.askIndexers(ctx, answers, in.Term)
		if err != nil {
			return nil, nil, err
		}

		for i, answer := range answers {
			if instead, isLimited := limited[answer.Indexer.ID]; isLimited && answeredEmpty(answer) {
				answers[i] = instead
			}
		}

		// A failing indexer also answers with an empty list; only its new back-off tells.
		if slices.ContainsFunc(answers, answeredEmpty) && !t.markBackedOff(ctx, answers, "succeeded", "failed") {
			for i := range answers {
				if answeredEmpty(answers[i]) {
					answers[i].State = "unknown"
					answers[i].Reason = "It gave nothing, and whether it failed could not be read."
				}
			}
		}
		slices.SortStableFunc(found, func(a, b media.Release) int {
			return cmp.Or(cmp.Compare(b.Published, a.Published), strings.Compare(a.Name, b.Name))
		})
		return found, t.completeness(answers), nil
	})
}

func answeredEmpty(a indexerAnswer) bool { return a.State == "succeeded" && a.Releases == 0 }

// readQueryLimits returns, by indexer id, what an empty answer means from those that may be at their limit.
// Prowlarr then asks them nothing and records nothing. It comes before the search, which may be the last that is allowed.
func (t *task) readQueryLimits(ctx context.Context, indexers []media.Indexer) map[int]indexerAnswer {
	limited := map[int]indexerAnswer{}

	for _, hours := range []int{1, 24} {
		alike := lists.Where(indexers, func(i media.Indexer) bool { return i.LimitHours == hours })
		if len(alike) == 0 {
			continue
		}

		since := media.At(t.Now().Add(-time.Duration(hours) * time.Hour))
		uses, err := t.arr.IndexerUse(ctx, media.Window{From: since})

		for _, indexer := range alike {
			use, _ := lists.Find(uses, func(u media.IndexerUse) bool { return u.Indexer.ID == indexer.ID })

			switch {
			case err != nil:
				reason := "It gave nothing, and whether it is at its query limit could not be read."
				limited[indexer.ID] = indexerAnswer{Indexer: indexer.Named, State: "unknown", Reason: reason}
			case use.Queries+use.RSSQueries >= indexer.QueryLimit:
				reason := fmt.Sprintf("It has reached its query limit in Prowlarr, %d in %s.", indexer.QueryLimit, media.Count(hours, "hour"))
				limited[indexer.ID] = indexerAnswer{Indexer: indexer.Named, State: "blocked", Reason: reason}
			}
		}
	}
	return limited
}

// markBackedOff moves the answers with no releases from one state to another if Prowlarr has suspended their indexer.
func (t *task) markBackedOff(ctx context.Context, answers []indexerAnswer, from, to string) (read bool) {
	backoffs, err := t.arr.Backoffs(ctx)
	if err != nil {
		t.warn("Which indexers are failing is unknown: %s", fault.From(err).Message)
	}
	for _, backoff := range backoffs {
		for i, a := range answers {
			if a.Indexer.ID == backoff.IndexerID && a.State == from && a.Releases == 0 && backoff.Until > media.At(t.Now()) {
				answers[i].State, answers[i].Reason = to, fmt.Sprintf("Prowlarr has suspended it after failures, until %s.", backoff.Until.Stamp())
			}
		}
	}
	return err == nil
}

func (t *task) askIndexers(ctx context.Context, answers []indexerAnswer, term string) ([]media.Release, error) {
	ctx, cancel := context.WithTimeout(ctx, t.arr.Timeout+searchGrace)
	defer cancel()
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(indexersAtOnce)
	found := make([][]media.Release, len(answers))
	for i := range answers {
		answer := &answers[i]
		if answer.State != "" {
			continue
		}
		group.Go(func() error {
			failure := fault.From(fault.Guard(func() (err error) {
				found[i], err = t.arr.IndexerReleases(ctx, answer.Indexer.ID, term)
				return err
			}))
			switch {
			case failure == nil:
				answer.State, answer.Releases = "succeeded", len(found[i])
			case failure.Code == fault.Authentication:
				return failure
			case failure.Code == fault.Timeout:
				answer.State, answer.Reason = "timed_out", failure.Message
			default:
				answer.State, answer.Reason = "failed", failure.Message
			}
			t.Progress(fmt.Sprintf("%s: %s", answer.Indexer.Name, answer.State))
			return nil
		})
	}
	err := group.Wait()
	return slices.Concat(found...), err
}

func (t *task) completeness(answers []indexerAnswer) *completeness {
	c := &completeness{Queried: len(answers), Indexers: answers}
	for _, a := range answers {
		if a.State == "succeeded" {
			c.Succeeded++
		} else {
			t.warn("The results lack indexer %q (%s).", a.Indexer.Name, a.State)
		}
	}

	c.Complete = c.Queried > 0 && c.Succeeded == c.Queried
	if c.Queried > 0 && c.Succeeded == 0 {
		t.warn("No indexer is known to have answered, so this does not mean that there is no release. Test them, or sit out a request limit.")
	}
	return c
}
