package mediatools

import (
	"context"
	"errors"
	"slices"
	"sync"

	"bosun/internal/apps/seerr"
	"bosun/internal/fault"
	"bosun/internal/judge/reclaim"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// inventory is everything that a deletion rests on and that whole lists can tell. None of it is from a cache.
type inventory struct {
	// shelves is by instance, and lacks those whose library could not be read.
	shelves map[string]*arrShelf
	folders *reclaim.Folders
	// audiences has a nil for a server that could not be read.
	audiences map[string]*audience
	streams   []media.Playback
	requests  map[requestKey][]media.Request
	swarm     reclaim.Swarm
	clients   map[string]stack.Member[media.TorrentClient]
	// unread holds for every title.
	unread   reclaim.Unread
	hasSeerr bool
}

// arrShelf is one Sonarr's or Radarr's part of an inventory.
type arrShelf struct {
	arr       *stack.Arr
	titles    []*reclaim.Title
	tags      []media.Named
	roots     []media.RootFolder
	seedRules map[string]media.SeedRule
	unread    bool
	// listed is the folders that checkMount has looked into.
	listed []string
}

// audience is what a media server has and who has watched it.
type audience struct {
	index *media.ItemIndex
	log   media.WatchLog
}

type requestKey struct {
	kind       media.RequestType
	tmdb, tvdb int
}

// takeStock reads every instance, also those outside the call, since they may share a folder.
func (r *reclaiming) takeStock(ctx context.Context) (*inventory, error) {
	stock := &inventory{shelves: map[string]*arrShelf{}}
	var others sync.WaitGroup
	var failures [3]error
	for i, read := range []func(context.Context, *inventory){r.readAudiences, r.readRequests, r.readSwarm} {
		others.Go(func() { failures[i] = fault.Guard(func() error { read(ctx, stock); return nil }) })
	}
	arrs := r.Stack.Managers()
	parts, failure := fromManagers(ctx, r.survey, arrs, "its library", func(arr *stack.Arr) (*arrShelf, error) { return r.readShelf(ctx, arr) })
	others.Wait()
	if err := errors.Join(failures[:]...); err != nil {
		return nil, err
	}
	var titles []*reclaim.Title
	var roots []string
	for _, part := range parts {
		stock.shelves[part.From.Name], titles = part.Value, append(titles, part.Value.titles...)
		roots = append(roots, media.RootPaths(part.Value.roots)...)
	}
	if !slices.ContainsFunc(r.managing(r.in.kind()), func(arr *stack.Arr) bool { return stock.shelves[arr.Name] != nil }) {
		return nil, failure
	}
	for _, arr := range arrs {
		if stock.shelves[arr.Name] != nil {
			continue
		}
		// Any title of its kind may be in its library too, on the same folder.
		for _, t := range titles {
			t.Unread.Record = t.Unread.Record || t.Kind == arr.TitleKind()
		}
	}
	stock.folders = reclaim.NewFolders(titles, roots)
	return stock, nil
}

func (r *reclaiming) readShelf(ctx context.Context, arr *stack.Arr) (*arrShelf, error) {
	snapshot, err := arr.Library.Snapshot(ctx, true)
	if err != nil {
		return nil, err
	}
	shelf := &arrShelf{arr: arr}
	var queue []media.Download
	var moving []int
	var disposal media.Disposal
	shelf.unread = r.missedAny(arr.Name, []reading{
		{"its tags", func() (err error) { shelf.tags, err = arr.Tags(ctx); return err }},
		{"its root folders", func() (err error) { shelf.roots, err = arr.RootFolders(ctx); return err }},
		{"its indexers' seeding rules", func() (err error) { shelf.seedRules, err = arr.SeedRules(ctx); return err }},
		{"what is downloading", func() (err error) { queue, err = arr.QueueOf(ctx, 0); return err }},
		{"what is being moved", func() (err error) { moving, err = arr.Moving(ctx); return err }},
		{"its recycle bin", func() (err error) { disposal, err = arr.Disposal(ctx); return err }},
	})
	downloading := map[int]bool{}
	for _, download := range queue {
		downloading[download.TitleID] = true
	}
	for _, title := range snapshot.Find(library.Query{}) {
		t := &reclaim.Title{
			Title: title, Instance: arr.Name, Disposal: disposal, ReadOnly: arr.ReadOnly, Unread: reclaim.Unread{Record: shelf.unread},
			Downloading: downloading[title.ID], Moving: slices.Contains(moving, title.ID),
			Offline: slices.ContainsFunc(shelf.roots, func(root media.RootFolder) bool { return !root.Accessible && media.Within(title.Path, root.Path) }),
		}
		for _, tag := range shelf.tags {
			if slices.Contains(title.TagIDs, tag.ID) {
				t.Tags = append(t.Tags, tag.Name)
			}
		}
		shelf.titles = append(shelf.titles, t)
	}
	return shelf, nil
}

func (r *reclaiming) readAudiences(ctx context.Context, stock *inventory) {
	servers := stack.Having[media.Server](r.Stack)
	read := fromMembers(r.survey, servers, "what has been watched", func(m server) (a *audience, err error) {
		a = &audience{}
		if a.index, err = m.Client.Index(ctx, true); err == nil {
			a.log, err = m.Client.WatchAll(ctx)
		}
		return a, err
	})
	// Streams come second: they are the quickest to change.
	playing := fromMembers(r.survey, servers, "what is playing", func(m server) ([]media.Playback, error) { return m.Client.Playing(ctx) })
	stock.audiences = map[string]*audience{}
	stock.unread.Watch, stock.unread.Streams = len(read) < len(servers), len(playing) < len(servers)
	for _, m := range servers {
		stock.audiences[m.Name], stock.streams = read[m.Name], append(stock.streams, playing[m.Name]...)
		if a := read[m.Name]; a != nil {
			for _, err := range a.log.Unread {
				stock.unread.Watch = r.missed(m.Name, "part of what has been watched", err) || stock.unread.Watch
			}
		}
	}
	if len(servers) == 0 {
		r.missed("", "what has been watched", fault.New(fault.Unconfigured, "No media server is configured, so no title counts as unwatched.").
			Fix("Connect Plex or Jellyfin, or name the titles to delete."))
	}
}

func (r *reclaiming) readRequests(ctx context.Context, stock *inventory) {
	seerrs := stack.Having[*seerr.Client](r.Stack)
	answers := fromMembers(r.survey, seerrs, "who requested what", func(m stack.Member[*seerr.Client]) ([]media.Request, error) {
		client := m.Client.As(r.Caller.SeerrUser)
		if all, err := client.SeesAllRequests(ctx); err != nil {
			return nil, err
		} else if !all {
			return nil, fault.New(fault.NotPermitted, "This connection's Seerr user sees only their own requests.").Fix("Give that user View Requests in Seerr.")
		}
		return client.AllRequests(ctx, "all")
	})
	stock.requests, stock.hasSeerr, stock.unread.Requests = map[requestKey][]media.Request{}, len(seerrs) > 0, len(answers) < len(seerrs)
	for _, m := range seerrs {
		for _, request := range answers[m.Name] {
			for _, key := range requestKeys(request.Type, request.TMDBID, request.TVDBID) {
				stock.requests[key] = append(stock.requests[key], request)
			}
		}
	}
}

func requestKeys(kind media.RequestType, tmdb, tvdb int) []requestKey {
	return slices.DeleteFunc([]requestKey{{kind, tmdb, 0}, {kind, 0, tvdb}}, func(key requestKey) bool { return key.tmdb+key.tvdb == 0 })
}

func (r *reclaiming) readSwarm(ctx context.Context, stock *inventory) {
	clients := stack.Having[media.TorrentClient](r.Stack)
	answers := fromMembers(r.survey, clients, "what is seeding", func(m stack.Member[media.TorrentClient]) ([]media.Transfer, error) { return m.Client.Transfers(ctx) })
	stock.clients, stock.unread.Seeding = map[string]stack.Member[media.TorrentClient]{}, len(answers) < len(clients)
	for _, m := range clients {
		stock.clients[m.Name], stock.swarm.Apps = m, append(stock.swarm.Apps, m.App.Name)
		for _, transfer := range answers[m.Name] {
			stock.swarm.Torrents = append(stock.swarm.Torrents, reclaim.Torrent{Transfer: transfer, Client: m.Name, ReadOnly: m.ReadOnly})
		}
	}
}
