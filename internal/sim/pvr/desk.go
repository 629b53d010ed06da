package pvr

import (
	"cmp"
	"path"
	"slices"
	"time"

	"bosun/internal/sim/servarr"
)

// seriesTMDBOffset is how far a series' TMDb id lies above its TVDB id.
const seriesTMDBOffset = 100_000

// Desk is the app as a request manager uses it, with the metadata service behind it.
// It goes round HTTP, so the app's log holds only its callers' requests.
type Desk struct{ app *App }

func (a *App) Desk() Desk { return Desk{a} }

// DeskTitle is a title that can be looked up, with what the library holds of it.
type DeskTitle struct {
	TMDB, TVDB           int
	IMDb, Name, Overview string
	Released             time.Time
	Runtime              int
	Ended                bool
	Seasons              []DeskSeason
	// LibraryID is 0 for a title that is not in the library.
	LibraryID int
	DeskHolding

	About Description
	// CollectionTMDB is 0 for a film that is in no collection.
	CollectionTMDB int
	CollectionName string
}

// DeskSeason is one season of a DeskTitle.
type DeskSeason struct {
	Number, Episodes int
	Premiere         time.Time
	DeskHolding
}

// DeskHolding is what the library has of a movie or a season. Files4K is among Files.
type DeskHolding struct {
	Monitored      bool
	Files, Files4K int
}

type DeskEpisode struct {
	Name string
	Airs time.Time
}

func (d Desk) metadata(tmdbID int) *metadata {
	if d.app.tv {
		tmdbID -= seriesTMDBOffset
	}
	return d.app.catalogue[tmdbID]
}

func deskHolding(monitored bool, items []*item) DeskHolding {
	h := DeskHolding{Monitored: monitored}
	for _, i := range items {
		if i.file == nil {
			continue
		}
		if h.Files++; i.file.quality.Quality.Resolution >= 2160 {
			h.Files4K++
		}
	}
	return h
}

func (d Desk) describe(m *metadata) DeskTitle {
	t := cmp.Or(d.app.byExternal[m.externalID], &title{})
	out := DeskTitle{
		TMDB: m.externalID, IMDb: m.imdbID, Name: m.name, Overview: cmp.Or(m.overview, inventedOverview(m.externalID)),
		Released: m.inCinemas, Runtime: m.runtime, Ended: m.ended, LibraryID: t.id, DeskHolding: deskHolding(t.monitored, t.items),
	}
	out.About = d.app.description(m)
	if c := m.collection; c != nil {
		out.CollectionTMDB = c.tmdbID
		out.CollectionName = c.name
	}
	if !d.app.tv {
		return out
	}
	out.TMDB, out.TVDB = m.externalID+seriesTMDBOffset, m.externalID
	for _, s := range m.seasons {
		if s.number == 1 {
			out.Released = s.premiere
		}
		out.Seasons = append(out.Seasons, DeskSeason{s.number, s.episodes, s.premiere, deskHolding(t.monitored && t.seasonMonitored[s.number], t.season(s.number))})
	}
	return out
}

// Title returns the title with a TMDb id.
func (d Desk) Title(tmdbID int) (found DeskTitle, ok bool) {
	d.app.Locked(func() {
		if m := d.metadata(tmdbID); m != nil {
			found, ok = d.describe(m), true
		}
	})
	return found, ok
}

// Search returns the titles that match words, an imdb: id or, for series, a tvdb: id.
func (d Desk) Search(term string) (found []DeskTitle) {
	d.app.Locked(func() { found = servarr.Map(d.app.lookUp(term), d.describe) })
	return found
}

// Notable returns every title but the generated ones, by id.
func (d Desk) Notable() (found []DeskTitle) {
	d.app.Locked(func() { found = servarr.Map(d.app.notable(), d.describe) })
	return found
}

// Episodes returns a season's episodes in order.
func (d Desk) Episodes(tmdbID, number int) (episodes []DeskEpisode) {
	d.app.Locked(func() {
		m := cmp.Or(d.metadata(tmdbID), &metadata{})
		for _, s := range m.seasons {
			for n := 1; s.number == number && n <= s.episodes; n++ {
				episodes = append(episodes, DeskEpisode{episodeName(&item{title: &title{metadata: m}, season: number, number: n}), m.airs(s, n)})
			}
		}
	})
	return episodes
}

// Choices returns the quality profiles' names by id, and the root folders.
func (d Desk) Choices() (profiles map[int]string, roots []string) {
	profiles = map[int]string{}
	d.app.Locked(func() {
		for _, p := range d.app.profiles {
			profiles[p.id] = p.name
		}
		roots = slices.Clone(d.app.roots)
	})
	return profiles, roots
}

// Accept adds the title if need be, monitors it and those seasons, and starts a search.
// It refuses an unknown title, profile or root folder.
func (d Desk) Accept(tmdbID, profileID int, root string, seasons []int) (accepted bool) {
	a := d.app
	a.Locked(func() {
		m := d.metadata(tmdbID)
		_, hasProfile := a.profile(profileID)
		accepted = m != nil && hasProfile && slices.Contains(a.roots, root)
		if !accepted {
			return
		}
		t := a.byExternal[m.externalID]
		if t == nil {
			t = a.candidate(m)
			t.path, t.profileID, t.added = path.Join(root, a.folderName(m)), profileID, a.Now()
			t.seasonFolder, t.minimumAvailability = true, "released"
			for number := range t.seasonMonitored {
				t.seasonMonitored[number] = false
			}
			a.insert(t)
		}
		t.monitored = true
		for _, number := range seasons {
			if _, exists := t.seasonMonitored[number]; exists {
				t.seasonMonitored[number] = true
			}
			for _, i := range t.season(number) {
				i.monitored = true
			}
		}
		t.options = &addOptions{Monitor: a.word("skip", "movieOnly"), SearchForMissingEpisodes: a.tv, SearchForMovie: !a.tv && len(t.files()) == 0}
		t.changed()
		a.Push("Refresh"+a.model, "unspecified", a.selection(t))
	})
	return accepted
}
