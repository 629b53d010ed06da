package mediatools

import (
	"context"
	"slices"
	"sync"

	"bosun/internal/apps/seerr"
	"bosun/internal/facts"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// surroundings is what the other apps know about titles. Each part is read once, when it is first needed.
type surroundings struct {
	ctx     context.Context
	survey  *survey
	servers []server
	seerrs  []stack.Member[*seerr.Client]

	// These maps are by instance, and lack those that could not be read.
	queues    func() map[string]map[int][]media.Download
	indexes   func() map[string]*media.ItemIndex
	watchLogs func() map[string]media.WatchLog
	// openRequests is everything asked for and not yet there.
	openRequests func() []media.Request
}

func newSurroundings(ctx context.Context, s *survey) *surroundings {
	f := &surroundings{ctx: ctx, survey: s, servers: stack.Having[media.Server](s.Stack), seerrs: stack.Having[*seerr.Client](s.Stack)}
	f.queues = sync.OnceValue(func() map[string]map[int][]media.Download {
		queues := map[string]map[int][]media.Download{}
		parts, _ := fromManagers(ctx, s, s.managers, "what is downloading", func(arr *stack.Arr) ([]media.Download, error) { return arr.QueueOf(ctx, 0) })
		for _, part := range parts {
			byTitle := map[int][]media.Download{}
			for _, download := range part.Value {
				byTitle[download.TitleID] = append(byTitle[download.TitleID], download)
			}
			queues[part.From.Name] = byTitle
		}
		return queues
	})
	f.indexes = sync.OnceValue(func() map[string]*media.ItemIndex {
		return fromMembers(s, f.servers, "what is playable", func(m server) (*media.ItemIndex, error) { return s.reader.Index(m, s.freshness) })
	})
	f.watchLogs = sync.OnceValue(func() map[string]media.WatchLog {
		return fromMembers(s, f.servers, "what has been watched", func(m server) (media.WatchLog, error) { return s.reader.WatchLog(m) })
	})
	f.openRequests = sync.OnceValue(func() (all []media.Request) {
		answers := fromMembers(s, f.seerrs, "requests", func(m stack.Member[*seerr.Client]) ([]media.Request, error) {
			return m.Client.As(s.Caller.SeerrUser).AllRequests(ctx, "unavailable")
		})
		for _, m := range f.seerrs {
			all = append(all, answers[m.Name]...)
		}
		return all
	})
	return f
}

func (f *surroundings) downloadsOf(w *work) (downloads []media.Download) {
	for _, held := range w.Copies {
		downloads = append(downloads, f.queues()[held.Arr.Name][held.ID]...)
	}
	return downloads
}

// requestsOf returns a work's requests, oldest first: with alone all of them, else the open ones.
func (f *surroundings) requestsOf(w *work, alone bool) (requests []media.Request) {
	kind := facts.RequestType(w.Kind)
	if !alone || w.TMDB == 0 {
		for _, r := range slices.Backward(f.openRequests()) {
			if r.Type == kind && (r.TMDBID == w.TMDB || w.TVDB != 0 && r.TVDBID == w.TVDB) {
				requests = append(requests, r)
			}
		}
		return requests
	}
	for _, m := range f.seerrs {
		title, err := m.Client.As(f.survey.Caller.SeerrUser).Title(f.ctx, kind, w.TMDB)
		f.survey.missed(m.Name, "requests", err)
		requests = append(requests, title.Requests...)
	}
	return requests
}
