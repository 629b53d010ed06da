package jellyfin

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
)

// restartsPerPage is small, because few of the items that are not marked played have a date.
const restartsPerPage = 100

// scope is a library, a series or one item, with every video in it as Jellyfin lists them for no user.
type scope struct {
	// selector is the query parameter that takes id.
	selector, id string
	// titleOf gives the film or series of each film, episode and other version, by its id.
	titleOf map[string]string
	// listed counts the films and episodes.
	listed int
	// versions has the ids of each film or episode that has several files.
	versions [][]string
}

func (s *scope) query(pairs ...string) url.Values {
	return query("Movie Episode", append(pairs, s.selector, s.id)...)
}

func (c *Client) readScope(ctx context.Context, selector, id string) (*scope, error) {
	s := &scope{selector: selector, id: id, titleOf: map[string]string{}}

	var withVersions []string
	err := c.each(ctx, s.query("fields", "MediaSourceCount"), func(b *baseItem) {
		s.titleOf[b.ID] = b.titleID()
		if b.MediaSourceCount > 1 {
			withVersions = append(withVersions, b.ID)
		}
	})
	if err != nil {
		return nil, err
	}
	s.listed = len(s.titleOf)

	return s, c.addVersions(ctx, s, withVersions)
}

// addVersions reads the other versions of some videos. They are in no list, and a player may keep its progress under a version's own id.
func (c *Client) addVersions(ctx context.Context, s *scope, withVersions []string) error {
	known := map[string]bool{}
	return c.eachByID(ctx, withVersions, url.Values{"fields": {"MediaSources"}}, func(b *baseItem) {
		var ids []string
		for _, source := range b.MediaSources {
			if !c.isID(source.ID) || known[source.ID] {
				continue
			}
			known[source.ID] = true
			ids = append(ids, source.ID)
			if s.titleOf[source.ID] == "" {
				s.titleOf[source.ID] = b.titleID()
			}
		}
		s.versions = append(s.versions, ids)
	})
}

// record is one user's state of one video.
type record struct {
	titleID string
	episode bool
	// episodes is more than 1 for a file that holds several.
	episodes    int
	finished    bool
	partWatched bool
	lastPlayed  media.Time
}

// progress is all that could be learnt of one user's watching.
type progress struct {
	// records is by the id of the video.
	records map[string]record
	// hidden has the titles with a video that Jellyfin does not show to the user, and so keeps their record of to itself.
	hidden map[string]bool
	// blank has the titles with a video that was played, and whose record Jellyfin shows as empty.
	blank map[string]bool
}

func newProgress() *progress {
	return &progress{records: map[string]record{}, hidden: map[string]bool{}, blank: map[string]bool{}}
}

func (c *Client) readProgress(ctx context.Context, u user, scopes []*scope, p *progress) error {
	*p = *newProgress()

	for _, s := range scopes {
		reader := progressReader{client: c, user: u, scope: s, progress: p, seen: map[string]bool{}}
		if err := reader.read(ctx); err != nil {
			return err
		}
	}
	return nil
}

// progressReader reads one user's records in one scope.
type progressReader struct {
	client   *Client
	user     user
	scope    *scope
	progress *progress
	// seen has the videos whose record has been shown.
	seen map[string]bool
	// withheld is set once Jellyfin has counted a video that it did not list.
	withheld bool
}

func (r *progressReader) read(ctx context.Context) error {
	if r.scope.listed == 0 {
		return nil
	}

	counted, err := r.readRecords(ctx)
	if err != nil {
		return err
	}

	if !r.withheld && counted == r.scope.listed {
		return nil
	}
	return r.findHidden(ctx)
}

// readRecords notes every video that the user has played, and returns how many Jellyfin counted, played or not.
func (r *progressReader) readRecords(ctx context.Context) (int, error) {
	// After an upgrade a record can be blank until Jellyfin restarts, while the filters still find it. So a match is believed.
	played, err := r.list(ctx, "IsPlayed", func(rec *record) { rec.finished = true })
	if err != nil {
		return 0, err
	}
	if _, err := r.list(ctx, "IsResumable", func(rec *record) { rec.partWatched = true }); err != nil {
		return 0, err
	}

	unplayed, err := r.readRestarts(ctx)
	if err != nil {
		return 0, err
	}
	return played + unplayed, r.readVersions(ctx)
}

// list notes the videos that a filter selects, and returns how many Jellyfin counted.
func (r *progressReader) list(ctx context.Context, filter string, matched func(*record)) (int, error) {
	shown := 0
	total, err := r.client.eachShown(ctx, r.scope.query("userId", r.user.ID, "filters", filter), func(b *baseItem) {
		shown++
		r.note(b, matched)
	})

	r.withheld = r.withheld || shown < total
	return total, err
}

// note keeps what an item says of the user's watching. matched, if not nil, adds what its filter proves.
func (r *progressReader) note(b *baseItem, matched func(*record)) {
	r.seen[b.ID] = true

	rec := r.progress.records[b.ID]
	rec.finished = rec.finished || b.UserData.Played
	rec.partWatched = rec.partWatched || b.UserData.PlaybackPositionTicks > 0
	rec.lastPlayed = max(rec.lastPlayed, b.UserData.LastPlayedDate)
	if matched != nil {
		matched(&rec)
	}
	if rec == (record{}) {
		return
	}

	rec.titleID = r.titleOf(b)
	rec.episode = b.Type == "Episode"
	rec.episodes = 1 + max(b.IndexNumberEnd-b.IndexNumber, 0)
	r.progress.records[b.ID] = rec
}

func (r *progressReader) titleOf(b *baseItem) string {
	if id := r.scope.titleOf[b.ID]; id != "" {
		return id
	}
	return b.titleID()
}

// readRestarts finds the plays that have only a date, and returns how many videos are not marked played.
// Starting a video clears its played mark, and a stop in the first minutes keeps no position, so no filter finds these.
func (r *progressReader) readRestarts(ctx context.Context) (int, error) {
	q := r.scope.query("userId", r.user.ID, "filters", "IsUnplayed")
	q["sortBy"] = []string{"DatePlayed", "DateCreated"}
	q["sortOrder"] = []string{"Descending", "Ascending"}

	// undated is the run of items without a date that the list has ended in so far.
	var undated []*baseItem
	for start := 0; ; start += restartsPerPage {
		items, total, err := r.client.page(ctx, q, start, restartsPerPage)
		if err != nil {
			return 0, err
		}
		r.withheld = r.withheld || len(items) < min(restartsPerPage, total-start)

		for i := range items {
			item := &items[i]
			r.note(item, nil)

			// Videos that were never played come last, oldest first. Any that breaks this order was sorted by a date that is not shown.
			dated := item.UserData.LastPlayedDate != 0
			if dated || len(undated) > 0 && item.DateCreated < undated[len(undated)-1].DateCreated {
				r.noteBlank(undated)
				undated = nil
			}
			if !dated {
				undated = append(undated, item)
			}
		}

		if len(undated) >= restartsPerPage/2 || start+restartsPerPage >= total {
			return total, nil
		}
	}
}

func (r *progressReader) noteBlank(items []*baseItem) {
	for _, item := range items {
		r.progress.blank[r.titleOf(item)] = true
	}
}

// readVersions asks for one version of each video at a time, because Jellyfin folds merged versions into one row.
func (r *progressReader) readVersions(ctx context.Context) error {
	for n := 0; ; n++ {
		var ids []string
		for _, versions := range r.scope.versions {
			if n < len(versions) {
				ids = append(ids, versions[n])
			}
		}
		if len(ids) == 0 {
			return nil
		}

		ids = slices.DeleteFunc(ids, func(id string) bool { return r.seen[id] })
		err := r.client.eachByID(ctx, ids, url.Values{"userId": {r.user.ID}}, func(b *baseItem) { r.note(b, nil) })
		if err != nil {
			return err
		}
		r.withheld = r.withheld || slices.ContainsFunc(ids, func(id string) bool { return !r.seen[id] })
	}
}

// findHidden lists all that the user is shown. Parental controls hide the rest, with any earlier record of it.
func (r *progressReader) findHidden(ctx context.Context) error {
	if _, err := r.list(ctx, "", nil); err != nil {
		return err
	}

	r.noteUnseen()
	return nil
}

func (r *progressReader) noteUnseen() {
	for id, titleID := range r.scope.titleOf {
		if !r.seen[id] {
			r.progress.hidden[titleID] = true
		}
	}
}

// addTo counts the user's records. under gives the id that a title's share goes under.
func (p *progress) addTo(tally *mediaserver.Tally, u user, under func(titleID string) string) {
	finishedFilms := map[string]bool{}
	for _, rec := range p.records {
		share := media.Viewer{User: u.Name, UserID: u.ID, PartWatched: rec.partWatched, LastPlayed: rec.lastPlayed}
		if rec.finished && !finishedFilms[rec.titleID] {
			share.Finished = rec.episodes
			// Two versions are one film.
			finishedFilms[rec.titleID] = !rec.episode
		}
		tally.Add(under(rec.titleID), share)
	}
}

func (p *progress) coverage(u user) media.AccountCoverage {
	account := media.AccountCoverage{UserID: u.ID, User: u.Name, Sees: media.AllPlays, ExceptTitles: map[string]bool{}}

	var gaps, fixes []string
	if len(p.hidden) > 0 {
		maps.Copy(account.ExceptTitles, p.hidden)
		gaps = append(gaps, "Jellyfin does not tell a user's record of a title that their parental controls hide.")
		fixes = append(fixes, "Lift the user's rating limit and tag rules while you plan, or connect Tracearr.")
	}
	if len(p.blank) > 0 {
		maps.Copy(account.ExceptTitles, p.blank)
		gaps = append(gaps, "Jellyfin shows an empty record for a title that was played before its file was replaced.")
		fixes = append(fixes, "Restart Jellyfin.")
	}

	account.Gap = strings.Join(gaps, " ")
	account.Fix = strings.Join(fixes, " ")
	return account
}
