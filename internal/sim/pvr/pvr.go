// Package pvr simulates Sonarr and Radarr. They are one program with two vocabularies: a title
// (series or movie) has items (episodes; a movie is its own only item), and an item may have a file.
package pvr

import (
	"slices"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

type (
	request = servarr.Request
	reply   = servarr.Reply
	object  = servarr.Object
)

const (
	day = 24 * time.Hour
	gib = int64(1) << 30
)

// App is a simulated Sonarr or Radarr.
type App struct {
	*servarr.App

	tv bool
	// noun is "series" or "movie", and model the same with a capital.
	noun, model string

	qualities []quality
	languages []language
	profiles  []profile
	// format is the one custom format, or nil.
	format         *customFormat
	releaseProfile releaseProfile
	// importCategory is where qBittorrent is to move what has been imported, or "".
	importCategory string
	// warnings are the health checks' complaints that nothing in the simulated world causes.
	warnings        []object
	roots           []string
	pathMappings    []object
	downloadConfig  object
	mediaManagement object
	metadataConfig  object

	// catalogue is the metadata service: every title that can be looked up, by TVDB or TMDb id.
	catalogue   map[int]*metadata
	titles      map[int]*title
	byExternal  map[int]*title
	items       map[int]*item
	files       map[int]*file
	collections map[int]*collection
	history     map[int]*event
	blocklist   map[int]*blocked
	exclusions  []object
	downloads   []*download
	// handed is what the download clients hold, in the queue or not.
	handed  []*download
	storage storage
	outages outages
	// stock, if set, is all that the indexers have, in place of generated releases.
	stock []*release
	// published holds, by TVDB or TMDb id, the releases of the titles that have no invented ones.
	published map[int][]Published
	onSearch  func()
	// suggestions, if set, replaces the films that the metadata service suggests.
	suggestions *Suggestions

	last struct{ title, item, file, event, blocked, download int }
}

// metadata is what the metadata service knows about a title.
type metadata struct {
	externalID int
	imdbID     string
	name       string
	year       int
	runtime    int
	genres     []string
	alternates []string
	language   string
	overview   string
	// edited, unless nil, is a description that a test has set.
	edited *Description
	// scarce titles have no acceptable release anywhere.
	scarce bool
	// delisted titles have been deleted at the metadata service.
	delisted bool
	// offers, unless nil, is all that the indexers have: a release each, with its rejections.
	offers [][]string

	inCinemas, digital, physical time.Time
	collection                   *collection

	// numbering is anime or daily for a series whose releases are not named by season.
	numbering string
	ended     bool
	seasons   []season
	// episodeName, if set, replaces the invented names.
	episodeName func(season, number int) string
}

// season is a run of episodes, which are weekly unless the series is daily.
type season struct {
	number, episodes int
	premiere         time.Time
}

type title struct {
	*metadata
	id        int
	path      string
	profileID int
	monitored bool
	tags      []int
	added     time.Time
	options   *addOptions
	items     []*item

	minimumAvailability string

	seriesType, monitorNewItems string
	seasonFolder                bool
	seasonMonitored             map[int]bool

	// encoded is the title's entry in the library list. Only generated titles keep one, because
	// their dates are long past; changed drops it.
	encoded   []byte
	generated bool
}

func (t *title) changed() { t.encoded = nil }

type item struct {
	id             int
	title          *title
	season, number int
	airs           time.Time
	monitored      bool
	lastSearch     time.Time
	file           *file
}

type file struct {
	id           int
	title        *title
	relativePath string
	size         int64
	added        time.Time
	sceneName    string
	edition      string
	// fromPack is set if it came in a season pack.
	fromPack bool
	// probed, if set, changes what the app found inside it.
	probed func(*MediaInfo)
	traits
}

// traits are what a release, a download and the file they become have in common.
type traits struct {
	quality      qualityModel
	languages    []language
	group        string
	indexerFlags int
}

func (f *file) path() string { return f.title.path + "/" + f.relativePath }

func (f *file) items() []*item {
	return servarr.Filter(f.title.items, func(i *item) bool { return i.file == f })
}

func (t *title) files() []*file {
	var files []*file
	for _, i := range t.items {
		if i.file != nil && !slices.Contains(files, i.file) {
			files = append(files, i.file)
		}
	}
	return files
}

func (t *title) season(number int) []*item {
	return servarr.Filter(t.items, func(i *item) bool { return i.season == number })
}

// NewSonarr returns Sonarr with its seeded library and that many generated series.
func NewSonarr(config servarr.Config, generated int) *App {
	a := newApp(true, config, servarr.Identity{Name: "Sonarr", Version: "4.0.19.2979", Key: host.SonarrKey, Workers: 3})
	a.routeEpisodes()
	a.seedSeries()
	a.generate(generated, a.generateSeries)
	return a
}

// NewRadarr returns Radarr with its seeded library and that many generated movies.
func NewRadarr(config servarr.Config, generated int) *App {
	a := newApp(false, config, servarr.Identity{Name: "Radarr", Version: "6.3.0.10514", Key: host.RadarrKey, Workers: 2})
	a.routeCollections()
	a.routeDiscovery()
	a.seedMovies()
	a.generate(generated, a.generateMovie)
	return a
}

func newApp(tv bool, config servarr.Config, identity servarr.Identity) *App {
	identity.APIVersion, identity.CommandResults = "v3", true
	a := &App{
		App: servarr.New(identity, config), tv: tv,
		catalogue: map[int]*metadata{}, titles: map[int]*title{}, byExternal: map[int]*title{},
		items: map[int]*item{}, files: map[int]*file{}, collections: map[int]*collection{},
		history: map[int]*event{}, blocklist: map[int]*blocked{},
		storage: storage{unmounted: map[string]int64{}},
	}
	a.noun, a.model = a.word("series", "movie"), a.word("Series", "Movie")
	a.routeQualities()
	a.routeSettings()
	a.routeLibrary()
	a.routeLookup()
	a.routeFiles()
	a.routeWanted()
	a.routeReleases()
	a.routeQueue()
	a.routeHistory()
	a.routeManualImport()
	a.defineCommands()
	a.OnStep(a.step)
	return a
}

// word picks this app's spelling.
func (a *App) word(sonarr, radarr string) string {
	if a.tv {
		return sonarr
	}
	return radarr
}

func (a *App) step() bool {
	deleted := a.finishDeletions()
	return a.stepDownloads() || deleted
}

// inOrder returns the rows to keep, by id. A nil keep keeps all.
func inOrder[T any](table map[int]*T, keep func(*T) bool) []*T {
	ids := make([]int, 0, len(table))
	for id, row := range table {
		if keep == nil || keep(row) {
			ids = append(ids, id)
		}
	}
	slices.Sort(ids)
	return servarr.Map(ids, func(id int) *T { return table[id] })
}

func (a *App) title(id int) *title { return servarr.Row(a.titles, a.model, id) }

func next(counter *int) int {
	*counter++
	return *counter
}

func itemIDs(items []*item) []int { return servarr.Map(items, func(i *item) int { return i.id }) }

func overlap(a, b []*item) bool {
	return slices.ContainsFunc(a, func(i *item) bool { return slices.Contains(b, i) })
}

// earliest ignores unset times.
func earliest(times ...time.Time) (first time.Time) {
	for _, t := range times {
		if !t.IsZero() && (first.IsZero() || t.Before(first)) {
			first = t
		}
	}
	return first
}

func within(t, start, end time.Time) bool { return !t.IsZero() && !t.Before(start) && !t.After(end) }

// tagSet returns tags as the apps keep them: no repeats, never null.
func tagSet(tags []int) []int {
	set := append([]int{}, tags...)
	slices.Sort(set)
	return slices.Compact(set)
}
