package mediatools

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/apps/servarr"
	"bosun/internal/diagnose"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	// maxSearches bounds what one call asks of the indexers.
	maxSearches = 3
	maxFolders  = 100
)

// shelved is what one manager has of one title. With neither a copy nor lacking, that is unknown.
type shelved struct {
	copy              *diagnose.Copy
	lacking, excluded bool
	// lookedUp is a lacking title's metadata, if it had none.
	lookedUp *media.Title
}

func (m *matter) take(arr *stack.Arr, s shelved, rests []rest) {
	switch {
	case s.copy != nil:
		s.copy.Indexers.Value.Resting = restingOf(s.copy.Indexers.Value.Links, rests)
		m.Copies = append(m.Copies, s.copy)
	case s.lacking:
		if m.Lacking = append(m.Lacking, arr.Name); s.excluded {
			m.Excluding = append(m.Excluding, arr.Name)
		}
	default:
		m.LibraryUnread = true
	}
	if s.lookedUp != nil {
		m.work.Title, m.Facts.Title = s.lookedUp, s.lookedUp
	}
}

// readManager reads one instance's part of every matter, in their order.
func (q *inquiry) readManager(ctx context.Context, arr *stack.Arr, around *queueFacts, matters []*matter) (all []shelved) {
	if !slices.ContainsFunc(matters, func(m *matter) bool { return m.Kind == arr.TitleKind() }) {
		return nil
	}
	var queue diagnose.Read[[]media.Download]
	var indexers diagnose.Read[diagnose.Indexers]
	var manager *diagnose.Manager
	q.together(
		func() { all = fewAtOnce(q, matters, func(m *matter) shelved { return q.readShelved(ctx, arr, m) }) },
		func() { manager = around.manager(arr) },
		into(q, &queue, arr.Name, "what is downloading", func() ([]media.Download, error) { return arr.QueueOf(ctx, 0) }),
		into(q, &indexers, arr.Name, "its indexers", func() (diagnose.Indexers, error) { return readIndexers(ctx, arr) }),
	)
	var copies []*diagnose.Copy
	var theirs []media.Download
	for _, s := range all {
		if c := s.copy; c != nil {
			c.Manager, c.Indexers = manager, indexers
			copies, theirs = append(copies, c), append(theirs, downloadsFor(c, queue.Value)...)
		}
	}
	if !queue.Known {
		return all
	}
	downloads := around.about(arr, theirs, queue.Value)
	var strays []diagnose.Download
	transfers := map[string]*media.Transfer{}
	for _, c := range copies {
		own := slices.DeleteFunc(slices.Clone(downloads), func(d diagnose.Download) bool { return d.TitleID != c.Title.ID })
		c.Queue, c.Transfers = diagnose.Known(own), transfers
	}
	for at, s := range all {
		if s.copy == nil {
			continue
		}
		for _, grab := range s.copy.Strays(matters[at].Ask) {
			strays = append(strays, diagnose.Download{Download: media.Download{ClientID: grab.ClientID, Origin: media.Origin{Protocol: grab.Details.Protocol}}})
		}
	}
	around.locate(strays)
	for _, d := range strays {
		transfers[d.ClientID] = d.Transfer
	}
	return all
}

// downloadsFor picks a title's downloads. One that the app can no longer match is still known by the id of its grab.
func downloadsFor(c *diagnose.Copy, queue []media.Download) (downloads []media.Download) {
	for _, d := range queue {
		if d.ClientID != "" && (d.TitleID == 0 || d.TitleID == c.Title.ID && c.Title.Series != nil && d.Episodes == nil) {
			for _, e := range c.History.Value {
				if e.Type == "grabbed" && e.Identity == d.Origin.Identity {
					d.TitleID, d.Episodes = c.Title.ID, append(d.Episodes, e.Episode)
				}
			}
		}
		if d.TitleID == c.Title.ID {
			downloads = append(downloads, d)
		}
	}
	return downloads
}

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

// readShelved reads the title's own record, since the snapshot can be a minute old.
func (q *inquiry) readShelved(ctx context.Context, arr *stack.Arr, m *matter) (s shelved) {
	if arr.TitleKind() != m.Kind {
		return s
	}
	var title *media.Title
	var err error
	held := slices.IndexFunc(m.copies, func(h holding) bool { return h.arr == arr })
	if held >= 0 {
		title, err = arr.Title(ctx, m.copies[held].ID)
	}
	if m.ExternalID() != 0 && (held < 0 || fault.Is(err, fault.StaleReference)) {
		title, err = arr.TitleByExternalID(ctx, m.ExternalID())
	}
	switch {
	case q.missed(arr.Name, "its library", err):
	case title != nil:
		s.copy = q.readCopy(ctx, arr, title, m.Ask)
	case m.ExternalID() == 0 || m.copies != nil:
		s.lacking = true
	case q.in.Scope != openRequestsScope:
		s.lacking = true
		s.excluded, err = arr.Excludes(ctx, m.ExternalID())
		q.missed(arr.Name, "its list exclusions", err)
	default:
		s.lacking = true
		if m.Kind == media.KindMovie && arr == q.managing(m.Kind)[0] {
			// Only Radarr has the release dates.
			record, err := arr.LookupRecord(ctx, m.TMDB)
			if !q.missed(arr.Name, "when a requested film is released", err) {
				s.lookedUp = record.Title
			}
		}
	}
	return s
}

func (q *inquiry) readCopy(ctx context.Context, arr *stack.Arr, title *media.Title, ask diagnose.Ask) *diagnose.Copy {
	c := &diagnose.Copy{Title: title, Folders: map[string]map[string]bool{}, Releases: map[int][]media.Release{}}
	reads := []func(){
		into(q, &c.Files, arr.Name, "its files", func() ([]media.File, error) { return arr.Files(ctx, title.ID) }),
		into(q, &c.History, arr.Name, "its history", func() ([]media.Event, error) { return arr.HistoryOf(ctx, title.ID) }),
	}
	if title.Series != nil {
		reads = append(reads, into(q, &c.Episodes, arr.Name, "its episodes", func() ([]media.Episode, error) { return arr.Episodes(ctx, title.ID, nil) }))
	}
	q.together(reads...)

	// The apps go on listing a file until their next scan, so they are asked to look.
	const what = "whether its files are still on disk"
	folders := c.FoldersToList(ask)
	if len(folders) > maxFolders {
		folders = folders[:maxFolders]
		q.missed(arr.Name, what, fault.New(fault.PartialFailure, "They are in over %d folders.", maxFolders).Fix("Ask about one season."))
	}
	empty := false
	for at, listing := range fewAtOnce(q, folders, func(folder string) (listing diagnose.Read[map[string]bool]) {
		into(q, &listing, arr.Name, what, func() (map[string]bool, error) { return arr.Entries(ctx, folder) })()
		return listing
	}) {
		if listing.Known {
			c.Folders[folders[at]], empty = listing.Value, empty || len(listing.Value) == 0
		}
	}
	if empty {
		into(q, &c.RootEmpty, arr.Name, what, func() (bool, error) {
			names, err := arr.Entries(ctx, media.ParentPath(title.Path))
			return len(names) == 0, err
		})()
	}
	return c
}

// rest is an indexer that Prowlarr is leaving alone.
type rest struct {
	media.Named
	until media.Time
}

func (q *inquiry) readRests(ctx context.Context, matters []*matter) (rests []rest) {
	if !slices.ContainsFunc(matters, func(m *matter) bool { return m.lacks() }) {
		return nil
	}
	parts, _ := fromManagers(ctx, q.survey, q.Stack.ArrsOf(servarr.Prowlarr), "which indexers are failing", func(arr *stack.Arr) (rests []rest, err error) {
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
		for _, c := range m.Copies {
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
