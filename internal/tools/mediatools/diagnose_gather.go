package mediatools

import (
	"cmp"
	"context"
	"slices"
	"strconv"
	"sync"
	"time"

	"bosun/internal/apps/seerr"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// gather fills in the facts. Each app is read apart from the others, so one that hangs costs only its own.
func (q *inquiry) gather(ctx context.Context, matters []*matter) {
	if len(matters) == 0 {
		return
	}
	holdings, desks, servers := make([][]shelved, len(q.managers)), make([][]*diagnose.Desk, len(q.seerrs)), make([][]diagnose.Server, len(q.servers))
	var rests []rest
	reads := []func(){func() { rests = q.readRests(ctx, matters) }}
	for at, arr := range q.managers {
		reads = append(reads, func() { holdings[at] = q.readManager(ctx, arr, matters) })
	}
	for at, m := range q.seerrs {
		reads = append(reads, func() { desks[at] = q.readDesks(ctx, m, matters) })
	}
	for at, m := range q.servers {
		reads = append(reads, func() { servers[at] = q.readServer(ctx, m, matters, false) })
	}
	q.together(reads...)

	for n, m := range matters {
		for at, arr := range q.managers {
			if arr.TitleKind() == m.Kind {
				m.take(arr, nth(holdings[at], n), rests)
			}
		}
		for at := range q.seerrs {
			if desk := nth(desks[at], n); desk == nil {
				m.DesksUnread = true
			} else if desk.Title.TMDBID != 0 {
				m.Desks = append(m.Desks, *desk)
			}
		}
		for at := range q.servers {
			m.Servers = append(m.Servers, nth(servers[at], n))
		}
		m.name()
	}
}

// nth allows for a list that was never read.
func nth[T any](list []T, n int) (value T) {
	if n < len(list) {
		value = list[n]
	}
	return value
}

// name gives a title that only a request knew of its name and ids.
func (m *matter) name() {
	if m.Name != "" {
		return
	}
	if len(m.Desks) > 0 {
		known := m.Desks[0].Title
		m.Name, m.Year, m.TVDB = known.Name, known.Year, cmp.Or(m.TVDB, known.TVDBID)
	}
	m.Name = cmp.Or(m.Name, "TMDB "+strconv.Itoa(m.TMDB))
}

// readDesks has nil for what could not be read, and an empty desk for a title that Seerr cannot know.
func (q *inquiry) readDesks(ctx context.Context, from stack.Member[*seerr.Client], matters []*matter) []*diagnose.Desk {
	client := from.Client
	shared := map[media.Kind]func() diagnose.Desk{}
	for _, kind := range []media.Kind{media.KindMovie, media.KindSeries} {
		shared[kind] = sync.OnceValue(func() (desk diagnose.Desk) {
			kind := facts.RequestType(kind)
			reads := []func(){into(q.survey, &desk.Services, from.Name, "where requests go", func() ([]media.RequestService, error) { return client.Services(ctx, seerr.ServiceFor(kind)) })}
			if q.in.Scope != openRequestsScope && mayWantRequest(matters[0]) {
				reads = append(reads,
					into(q.survey, &desk.Rights, from.Name, "who may request", func() (media.RequestRights, error) { return client.Rights(ctx, kind, false) }),
					into(q.survey, &desk.Quota, from.Name, "who may request", func() (media.RequestQuota, error) { return client.Quota(ctx, client.User(), kind) }))
			}
			q.together(reads...)
			return desk
		})
	}
	return fewAtOnce(q.survey, matters, func(m *matter) *diagnose.Desk {
		title, err := requestableOf(ctx, client, m.work)
		if q.missed(from.Name, "requests", err) {
			return nil
		} else if title.TMDBID == 0 {
			return &diagnose.Desk{}
		}
		desk := shared[m.Kind]()
		desk.Name, desk.Title = from.Name, title
		if q.in.Instance != "" {
			desk.Title.Requests = slices.DeleteFunc(title.Requests, func(r media.Request) bool { return !q.covers(m.Kind, r) })
		}
		return &desk
	})
}

func mayWantRequest(m *matter) bool {
	return m.work.Copies == nil || slices.ContainsFunc(m.work.Copies, func(h holding) bool {
		return h.Series != nil && (!h.Monitored || slices.ContainsFunc(h.Series.Seasons, func(s media.Season) bool { return s.Number > 0 && !s.Monitored }))
	})
}

// requestableOf returns nothing for a series that TMDB does not have.
func requestableOf(ctx context.Context, client *seerr.Client, w *work) (media.Requestable, error) {
	id := w.TMDB
	if id == 0 {
		found, err := client.Search(ctx, "tvdb:"+strconv.Itoa(w.TVDB), 1, "")
		at := slices.IndexFunc(found.Titles, func(t media.Requestable) bool { return t.Type == media.RequestTV })
		if at < 0 {
			return media.Requestable{}, err
		}
		id = found.Titles[at].TMDBID
	}
	return client.Title(ctx, facts.RequestType(w.Kind), id)
}

func (q *inquiry) readServer(ctx context.Context, from server, matters []*matter, fresh bool) []diagnose.Server {
	index, err := from.Client.Index(ctx, fresh)
	if q.missed(from.Name, "what is playable", err) {
		return nil
	}
	hidden := sync.OnceValues(func() (_ diagnose.Read[map[string][]string], unread bool) {
		users, told, err := from.Client.Hidden(ctx)
		return diagnose.Read[map[string][]string]{Value: users, Known: err == nil && told}, q.missed(from.Name, "who may see it", err)
	})
	return fewAtOnce(q.survey, matters, func(m *matter) diagnose.Server {
		s := diagnose.Server{Name: from.Name, Index: index, Episodes: map[string][]*media.Item{}}
		for _, match := range index.Find(m.Kind, m.ProviderIDs()) {
			if s.Hidden, s.HiddenUnread = hidden(); m.Kind != media.KindSeries {
				continue
			}
			// A series that has gone since the index was taken has no episodes.
			if episodes, err := from.Client.Episodes(ctx, match.ID); fault.Is(err, fault.StaleReference) || !q.missed(from.Name, "which episodes are playable", err) {
				s.Episodes[match.ID] = episodes
			}
		}
		return s
	})
}

// judge returns each title's findings. Before it blames a server, it makes sure that the server's index is new.
func (q *inquiry) judge(ctx context.Context, matters []*matter) []finding {
	const freshEnough = 5 * time.Second
	findings := q.findingsOf(matters)
	var rereads []func()
	for at, from := range q.servers {
		blamed := slices.ContainsFunc(findings, func(f finding) bool { return f.Instance == from.Name && f.Cause != diagnose.None })
		if blamed && matters[0].Servers[at].Index != nil && q.Now().Sub(matters[0].Servers[at].Index.Taken) > freshEnough && ctx.Err() == nil {
			rereads = append(rereads, func() {
				servers := q.readServer(ctx, from, matters, true)
				for n, m := range matters {
					m.Servers[at] = nth(servers, n)
				}
			})
		}
	}
	if rereads == nil {
		return findings
	}
	q.together(rereads...)
	return q.findingsOf(matters)
}
