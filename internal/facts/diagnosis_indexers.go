package facts

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// maxSearches bounds what one call asks of the indexers.
const maxSearches = 3

// readBackoffs returns until when Prowlarr leaves each failing indexer alone, if any case is missing something.
// The keys are the names that Prowlarr gives its links, since another Prowlarr would use the same ids.
func (r *Reader) readBackoffs(cases []*Case) map[string]media.Time {
	if !slices.ContainsFunc(cases, func(c *Case) bool { return c.Title.Missing() }) {
		return nil
	}
	return r.allBackoffs()
}

func (r *Reader) allBackoffs() map[string]media.Time {
	parts, _ := fromEach(r.stack.ArrsWith(media.ManagesIndexers), r.backoffsBySyncedName)
	all := map[string]media.Time{}
	for _, part := range parts {
		maps.Copy(all, part.Value)
	}
	return all
}

// backoffsBySyncedName returns until when one indexer manager leaves each failing indexer alone.
func (r *Reader) backoffsBySyncedName(arr *stack.Arr) (map[string]media.Time, error) {
	backoffs, err := r.Backoffs(arr)
	if err != nil || len(backoffs) == 0 {
		return nil, err
	}
	indexers, err := r.Indexers(arr)
	if err != nil {
		return nil, err
	}

	until := map[string]media.Time{}
	for _, backoff := range backoffs {
		indexer, found := lists.Find(indexers, func(indexer media.Indexer) bool { return indexer.ID == backoff.IndexerID })
		if found && backoff.Until > media.At(r.Now()) {
			until[indexer.SyncedName] = backoff.Until
		}
	}
	return until, nil
}

func backoffsOf(links []media.IndexerLink, backoffs map[string]media.Time) map[string]media.Time {
	own := map[string]media.Time{}
	for _, link := range links {
		if until, ok := backoffs[link.Name]; ok {
			own[link.Name] = until
		}
	}
	return own
}

// releaseSearch is for one film or one episode. A season's search can cost a query for each of its episodes.
type releaseSearch struct {
	copy *diagnose.Copy
	id   int
	// rank is its place among its copy's searches.
	rank int
}

// SearchReleases asks the indexers about the films and episodes where that could settle a case.
// It follows ReadCases, and calls starting before the first search, which can take long.
func (r *Reader) SearchReleases(cases []*Case, starting func()) {
	var searches []releaseSearch
	for _, c := range cases {
		for _, held := range c.Facts.Copies {
			for rank, id := range c.Facts.WorthAsking(held) {
				searches = append(searches, releaseSearch{copy: held, id: id, rank: rank})
			}
		}
	}
	if len(searches) == 0 {
		return
	}

	// Every copy gets its first search before any gets a second.
	slices.SortStableFunc(searches, func(a, b releaseSearch) int { return cmp.Compare(a.rank, b.rank) })
	if len(searches) > maxSearches {
		r.Note("", fmt.Sprintf("the releases of %d more", len(searches)-maxSearches),
			fault.New(fault.RateLimit, "One call makes at most %d searches.", maxSearches).Fix("Ask about one film or episode."))
		searches = searches[:maxSearches]
	}

	starting()
	for _, part := range stack.Gather(searches, r.searchReleases) {
		search := part.From
		if part.Err != nil {
			r.Note(search.copy.Manager.Name, "what the indexers have", part.Err)
			continue
		}
		search.copy.Releases[search.id] = part.Value
	}
	r.searchPacks(searches)
	r.recheckIndexers(searches)
}

// recheckIndexers reads them again wherever a search found nothing, which is also what failing ones give.
func (r *Reader) recheckIndexers(searches []releaseSearch) {
	ended := r.Now()

	empty := map[string][]*diagnose.Copy{}
	for _, search := range searches {
		if releases, asked := search.copy.Releases[search.id]; asked && len(releases) == 0 {
			instance := search.copy.Manager.Name
			empty[instance] = append(empty[instance], search.copy)
		}
	}

	var reads []func()
	for instance, copies := range empty {
		reads = append(reads, func() {
			indexers := known(r.IndexersAfter(r.stack.Arr(instance), ended))
			for _, held := range copies {
				held.Indexers = indexers
			}
		})
	}
	r.Parallel(reads...)
}

func (r *Reader) searchReleases(search releaseSearch) ([]media.Release, error) {
	arr := r.stack.Arr(search.copy.Manager.Name)
	if search.copy.Title.Series != nil {
		return arr.EpisodeReleases(r.ctx, search.id)
	}
	return arr.MovieReleases(r.ctx, search.id)
}
