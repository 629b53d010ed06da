package arr

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

const (
	backlogBatch    = 10
	backlogRestDays = 7
	backlogPageSize = 250
	backlogPages    = 20
)

type backlogSearch struct {
	inApplication
	Limit    int `json:"limit" arg:"min=1 max=50" doc:"default 10"`
	RestDays int `json:"restDays" arg:"min=1 max=365" doc:"skip if searched this lately; default 7"`
}

// backlog searches for a few of the missing items that have waited longest.
func (s searcher) backlog(ctx context.Context, d *draft, in *backlogSearch) error {
	// A search in vain would still count as one, and put these items at the back of the line.
	supply, err := d.Facts.Supply(d.arr)
	if err != nil {
		return err
	}
	if hindrances, futile := supply.Hindrances(d.arr.Name); futile {
		d.searchNothing("Nothing is searched. %s", strings.Join(hindrances, " "))
		return nil
	}

	limit, rest := cmp.Or(in.Limit, backlogBatch), cmp.Or(in.RestDays, backlogRestDays)
	gaps, missing, err := d.longestWaiting(ctx, limit, media.At(d.Now().Add(-time.Duration(rest)*24*time.Hour)))
	if err != nil {
		return err
	}
	if len(gaps) == 0 {
		d.searchNothing("Nothing is searched: of %d missing, none is out, not queued and unsearched for %d days.", missing, rest)
		return nil
	}

	kind := media.KindMovie
	if d.arr.App.Can(media.ManagesSeries) {
		kind = media.KindEpisode
	}
	s.search(d, lists.Map(gaps, func(gap servarr.Gap) ops.Sought {
		return ops.Sought{Kind: kind, ID: gap.ID, TitleID: gap.TitleID, ExternalID: gap.ExternalID, Name: gap.Label}
	}))
	return nil
}

func (d *draft) searchNothing(format string, args ...any) {
	d.warn(format, args...)
	d.data = func(*gate.Outcome) any { return searchData{Stage: "skipped", Target: d.Operation.Name} }
}

// longestWaiting picks the items that are out, not queued and not searched since rested, and counts all that are missing.
func (d *draft) longestWaiting(ctx context.Context, limit int, rested media.Time) (gaps []servarr.Gap, missing int, err error) {
	queue, err := d.arr.Queue(ctx)
	if err != nil {
		return nil, 0, err
	}
	passed := map[int]bool{}
	for _, download := range queue {
		if d.arr.App.Can(media.ManagesFilms) {
			passed[download.TitleID] = true
		}
		for _, episode := range download.Episodes {
			passed[episode.ID] = true
		}
	}
	// Nothing has waited longer than what was never searched, so enough of those end the reading.
	for number, never := 1, 0; never < limit; number++ {
		if number > backlogPages {
			d.warn("Only the first %d of %d missing items were considered.", backlogPages*backlogPageSize, missing)
			break
		}
		page, err := d.arr.Gaps(ctx, number, backlogPageSize)
		if err != nil {
			return nil, 0, err
		}
		for _, gap := range page.Records {
			out := gap.Available && !gap.HomeRelease.After(media.At(d.Now()))
			if !out || passed[gap.ID] || gap.LastSearched > rested {
				continue
			}

			gaps = append(gaps, gap)
			passed[gap.ID] = true
			if gap.LastSearched == 0 {
				never++
			}
		}
		if missing = page.Total; number*backlogPageSize >= missing {
			break
		}
	}
	slices.SortFunc(gaps, func(a, b servarr.Gap) int { return cmp.Or(cmp.Compare(a.LastSearched, b.LastSearched), a.ID-b.ID) })
	return gaps[:min(limit, len(gaps))], missing, nil
}
