package facts

import (
	"context"
	"slices"
	"time"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
)

// freshEnough is the age up to which an index is as good as a fresh one.
const freshEnough = 5 * time.Second

// readServerAnswers reads one server's part of every case, in their order. It is nil if the server cannot be read.
func (r *Reader) readServerAnswers(server Server, cases []*Case, freshness Freshness) []diagnose.Server {
	index, err := r.Index(server, freshness)
	if err != nil {
		return nil
	}

	return readEach(r, cases, func(c *Case) diagnose.Server {
		answer := diagnose.Server{Name: server.Name, FixMatch: server.App.FixMatch, Index: index, Episodes: map[string][]*media.Item{}}
		items := index.Find(c.Title.Kind, c.Title.ProviderIDs())
		if len(items) == 0 {
			return answer
		}

		hidden, err := r.hiddenLibraries(server)
		answer.Hidden = hidden
		answer.HiddenUnread = err != nil
		if c.Title.Kind != media.KindSeries {
			return answer
		}

		for _, item := range items {
			episodes, err := server.Client.Episodes(r.ctx, item.ID)
			// A series that has gone since the index was taken has no episodes.
			if err != nil && !fault.Is(err, fault.StaleReference) {
				r.Note(server.Name, "which episodes are playable", err)
				continue
			}
			answer.Episodes[item.ID] = episodes
		}
		return answer
	})
}

// hiddenLibraries lists by library id the users who cannot see it. It is unknown for a server that does not say.
func (r *Reader) hiddenLibraries(server Server) (diagnose.Read[map[string][]string], error) {
	k := key{fact: "hidden libraries", instance: server.Name}
	return readOnce(r, k, "who may see it", func(ctx context.Context) (diagnose.Read[map[string][]string], error) {
		users, told, err := server.Client.Hidden(ctx)
		return diagnose.Read[map[string][]string]{Value: users, Known: told}, err
	})
}

// RefreshServers reads the cases again from a fresh index of each named server whose cached one was not new.
// It follows ReadCases, and reports whether it read anything.
func (r *Reader) RefreshServers(cases []*Case, names []string) bool {
	if len(cases) == 0 || r.ctx.Err() != nil {
		return false
	}

	var reads []func()
	for i, server := range r.Servers() {
		index := cases[0].Facts.Servers[i].Index
		if !slices.Contains(names, server.Name) || index == nil || r.Now().Sub(index.Taken) <= freshEnough {
			continue
		}

		reads = append(reads, func() {
			answers := r.readServerAnswers(server, cases, Fresh)
			for n, c := range cases {
				c.Facts.Servers[i] = nth(answers, n)
			}
		})
	}
	r.Parallel(reads...)
	return len(reads) > 0
}
