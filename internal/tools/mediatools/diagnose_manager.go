package mediatools

import (
	"context"
	"slices"
	"strings"
	"sync"
	"time"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

const maxFolders = 100

// shelved is what one manager has of one title. With neither a copy nor lacking, that is unknown.
type shelved struct {
	copy              *diagnose.Copy
	lacking, excluded bool
	usual             usualPlace
	// lookedUp is a lacking title's metadata, if it had none.
	lookedUp *media.Title
}

func (m *matter) take(arr *stack.Arr, s shelved, rests []rest) {
	switch {
	case s.copy != nil:
		s.copy.Indexers.Value.Resting = restingOf(s.copy.Indexers.Value.Links, rests)
		m.Facts.Copies = append(m.Facts.Copies, s.copy)
	case s.lacking:
		if m.Lacking == nil {
			m.usual = s.usual
		}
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
func (q *inquiry) readManager(ctx context.Context, arr *stack.Arr, matters []*matter) (all []shelved) {
	if !slices.ContainsFunc(matters, func(m *matter) bool { return m.Kind == arr.TitleKind() }) {
		return nil
	}
	around := q.reader.WithContext(ctx)
	var queue diagnose.Read[[]media.Download]
	var indexers diagnose.Read[diagnose.Indexers]
	var commands diagnose.Read[[]media.Command]
	var manager *diagnose.Manager
	q.together(
		into(q.survey, &commands, arr.Name, "whether it is searching", func() ([]media.Command, error) { return arr.Commands(ctx) }),
		func() {
			all = fewAtOnce(q.survey, matters, func(m *matter) shelved { return q.readShelved(ctx, arr, m) })
		},
		func() { manager = around.Manager(arr) },
		into(q.survey, &queue, arr.Name, "what is downloading", func() ([]media.Download, error) { return arr.QueueOf(ctx, 0) }),
		into(q.survey, &indexers, arr.Name, "its indexers", func() (diagnose.Indexers, error) { return readIndexers(ctx, arr) }),
	)
	var copies []*diagnose.Copy
	var theirs []media.Download
	usual := sync.OnceValue(func() usualPlace { return usualPlaceOf(ctx, arr, manager.Roots) })
	for at, s := range all {
		if c := s.copy; c != nil {
			c.Manager, c.Indexers, c.Searching = manager, indexers, slices.ContainsFunc(commands.Value, isSearching)
			copies, theirs = append(copies, c), append(theirs, downloadsFor(c, queue.Value)...)
		} else if s.lacking {
			all[at].usual = usual()
		}
	}
	if !queue.Known {
		return all
	}
	downloads := around.DescribeDownloads(arr, theirs, queue.Value)
	var strays []diagnose.Download
	transfers := map[string]*media.Transfer{}
	for _, c := range copies {
		own := lists.Where(downloads, func(d diagnose.Download) bool { return d.TitleID == c.Title.ID })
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
	around.FindInClients(strays)
	for _, d := range strays {
		transfers[d.ClientID] = d.Transfer
	}
	for _, c := range copies {
		c.TransfersUnread = slices.ContainsFunc(strays, func(d diagnose.Download) bool { return d.ClientUnread })
	}
	return all
}

func isSearching(c media.Command) bool {
	return strings.HasSuffix(c.Name, "Search") && (c.Status == "queued" || c.Status == "started")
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

// readShelved reads the title's own record, since the snapshot can be a minute old.
func (q *inquiry) readShelved(ctx context.Context, arr *stack.Arr, m *matter) (s shelved) {
	if arr.TitleKind() != m.Kind {
		return s
	}
	var title *media.Title
	var err error
	held := slices.IndexFunc(m.work.Copies, func(h holding) bool { return h.Arr == arr })
	if held >= 0 {
		title, err = arr.Title(ctx, m.work.Copies[held].ID)
	}
	if m.ExternalID() != 0 && (held < 0 || fault.Is(err, fault.StaleReference)) {
		title, err = arr.TitleByExternalID(ctx, m.ExternalID())
	}
	switch {
	case q.missed(arr.Name, "its library", err):
	case title != nil:
		s.copy = q.readCopy(ctx, arr, title, m.Ask)
	case m.ExternalID() == 0 || m.work.Copies != nil:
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
		into(q.survey, &c.Files, arr.Name, "its files", func() ([]media.File, error) { return arr.Files(ctx, title.ID) }),
		into(q.survey, &c.History, arr.Name, "its history", func() ([]media.Event, error) { return arr.HistoryOf(ctx, title.ID) }),
	}
	if title.Series != nil {
		reads = append(reads, into(q.survey, &c.Episodes, arr.Name, "its episodes", func() ([]media.Episode, error) { return arr.Episodes(ctx, title.ID, nil) }))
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
	for at, listing := range fewAtOnce(q.survey, folders, func(folder string) (listing diagnose.Read[map[string]bool]) {
		into(q.survey, &listing, arr.Name, what, func() (map[string]bool, error) { return arr.Entries(ctx, folder) })()
		return listing
	}) {
		if listing.Known {
			c.Folders[folders[at]], empty = listing.Value, empty || len(listing.Value) == 0
		}
	}
	if empty {
		into(q.survey, &c.RootEmpty, arr.Name, what, func() (bool, error) {
			names, err := arr.Entries(ctx, media.ParentPath(title.Path))
			return len(names) == 0, err
		})()
	}
	return c
}

// usualPlace is what media_add would otherwise have to ask for: the profile and root folder that most titles have.
// Each is blank if the settings give one, or it is not known.
type usualPlace struct{ profile, folder string }

func usualPlaceOf(ctx context.Context, arr *stack.Arr, roots []media.RootFolder) (usual usualPlace) {
	snapshot, err := arr.Library.Snapshot(ctx, false)
	if err != nil || arr.QualityProfile != "" && arr.RootFolder != "" {
		return usual
	}
	byProfile, byFolder := map[int]int{}, map[string]int{}
	for _, t := range snapshot.Find(library.Query{}) {
		byProfile[t.ProfileID]++
		byFolder[t.RootFolder]++
	}
	if len(byProfile) == 0 {
		return usual
	}
	if names, _ := arr.Names(ctx, time.Minute); len(names.Profiles) > 1 && arr.QualityProfile == "" {
		usual.profile = slices.MaxFunc(names.Profiles, func(a, b media.Named) int { return byProfile[a.ID] - byProfile[b.ID] }).Name
	}
	if len(roots) > 1 && arr.RootFolder == "" {
		usual.folder = slices.MaxFunc(roots, func(a, b media.RootFolder) int {
			return byFolder[media.CleanPath(a.Path)] - byFolder[media.CleanPath(b.Path)]
		}).Path
	}
	return usual
}
