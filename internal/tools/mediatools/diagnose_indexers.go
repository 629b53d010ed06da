package mediatools

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// maxSearches bounds what one call asks of the indexers.
const maxSearches = 3

func readIndexers(ctx context.Context, arr *stack.Arr) (x diagnose.Indexers, err error) {
	if x.Links, err = arr.IndexerLinks(ctx); err != nil {
		return x, err
	}
	troubles, err := arr.IndexerTroubles(ctx)
	for _, trouble := range troubles {
		x.Warnings, x.AllFailing = append(x.Warnings, trouble.Message), x.AllFailing || trouble.All
	}
	return x, err
}

// rest is an indexer that Prowlarr is leaving alone.
type rest struct {
	media.Named
	until media.Time
}

func (q *inquiry) readRests(ctx context.Context, matters []*matter) (rests []rest) {
	if !slices.ContainsFunc(matters, func(m *matter) bool { return m.Missing() }) {
		return nil
	}
	parts, _ := fromManagers(ctx, q.survey, q.Stack.ArrsWith(media.ManagesIndexers), "which indexers are failing", func(arr *stack.Arr) (rests []rest, err error) {
		backoffs, err := arr.Backoffs(ctx)
		if len(backoffs) == 0 {
			return nil, err
		}
		indexers, err := arr.Indexers(ctx)
		for _, b := range backoffs {
			if at := slices.IndexFunc(indexers, func(x media.Indexer) bool { return x.ID == b.IndexerID }); at >= 0 && b.Until > media.At(q.Now()) {
				rests = append(rests, rest{indexers[at].Named, b.Until})
			}
		}
		return rests, err
	})
	for _, part := range parts {
		rests = append(rests, part.Value...)
	}
	return rests
}

// restingOf joins by the name that Prowlarr gives a link, since another Prowlarr would use the same ids.
func restingOf(links []media.IndexerLink, rests []rest) map[string]media.Time {
	resting := map[string]media.Time{}
	for _, link := range links {
		for _, r := range rests {
			if link.Name == r.Name+" (Prowlarr)" {
				resting[link.Name] = r.until
			}
		}
	}
	return resting
}

// askIndexers searches for single episodes, since a season's search can be one query for each of them.
func (q *inquiry) askIndexers(ctx context.Context, matters []*matter) {
	type search struct {
		copy     *diagnose.Copy
		id, turn int
	}
	var searches []search
	for _, m := range matters {
		for _, c := range m.Facts.Copies {
			for turn, id := range m.WorthAsking(c) {
				searches = append(searches, search{c, id, turn})
			}
		}
	}
	slices.SortStableFunc(searches, func(a, b search) int { return a.turn - b.turn })
	if len(searches) > maxSearches {
		q.missed("", fmt.Sprintf("the releases of %d more", len(searches)-maxSearches),
			fault.New(fault.RateLimit, "One call makes at most %d searches.", maxSearches).Fix("Ask about one film or episode."))
		searches = searches[:maxSearches]
	}
	if len(searches) > 0 {
		q.Progress("Asking the indexers")
	}
	for _, part := range stack.Gather(searches, func(s search) ([]media.Release, error) {
		arr := q.Stack.Arr(s.copy.Manager.Name)
		if s.copy.Title.Series != nil {
			return arr.EpisodeReleases(ctx, s.id)
		}
		return arr.MovieReleases(ctx, s.id)
	}) {
		if part.Err == nil {
			part.From.copy.Releases[part.From.id] = part.Value
		} else {
			q.missed(part.From.copy.Manager.Name, "what the indexers have", part.Err)
		}
	}
}
