package seerr

import (
	"net/http"
	"slices"
	"sync"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
)

// Key is the API key.
const Key = host.SecretPassword + "-seerr"

// Flavour is which of the three programs is simulated.
type Flavour int

// The flavours.
const (
	Seerr Flavour = iota
	// Jellyseerr 2.3 has no completed requests, no deleted titles and no mediaType filter, and gives its users' tokens away.
	Jellyseerr
	// Overseerr 1.35 has no blocklist, sortDirection or mediaType, and numbers deleted titles 6.
	Overseerr
)

// RequestStatus is a request's state, as Seerr numbers it.
type RequestStatus int

// A request's states.
const (
	Pending RequestStatus = iota + 1
	Approved
	Declined
	Failed
	Completed
)

// MediaStatus is a title's or a season's state, as Seerr numbers it.
type MediaStatus int

// A title's states.
const (
	Unknown MediaStatus = iota + 1
	Requested
	Processing
	Partial
	Available
	Blocklisted
	Deleted
)

// Health is how a server treats Seerr.
type Health int

// The healths. Seerr never answers a question about a Radarr that is down, nor about anything that hangs.
const (
	Up Health = iota
	Down
	Hanging
	// Refusing answers reads and turns down every add.
	Refusing
)

// Server is a Radarr or Sonarr in Seerr's settings.
type Server struct {
	ID              int
	Name            string
	Is4K, IsDefault bool
	ProfileID       int
	Root            string
	Health          Health
	Address         Address
}

// Settings is what an admin decides, and how the services behind Seerr are doing.
type Settings struct {
	Flavour                         Flavour
	PartialRequests, Specials, CSRF bool
	// MetadataDown is a TMDB outage.
	MetadataDown bool
	// Region is the country that titles are discovered for, such as GB.
	Region         string
	Radarr, Sonarr []Server
	// Jellyfin is Emby's address too, once UseEmby has been called.
	Jellyfin Address
	usesEmby bool
}

func (s *Settings) servers(tv bool) []Server {
	if tv {
		return s.Sonarr
	}
	return s.Radarr
}

// server returns the server with that id, or without one the default for the quality.
func (s *Settings) server(tv, is4K bool, id *int) *Server {
	for _, server := range s.servers(tv) {
		if id != nil && server.ID == *id || id == nil && server.IsDefault && server.Is4K == is4K {
			return &server
		}
	}
	return nil
}

// Title names a movie or a show.
type Title struct {
	TV   bool
	TMDB int
}

// Movie names a movie by its TMDB id.
func Movie(tmdbID int) Title { return Title{false, tmdbID} }

// Show names a show by its TMDB id.
func Show(tmdbID int) Title { return Title{true, tmdbID} }

// Library is TMDB together with Radarr or Sonarr. pvr.Desk is one.
type Library interface {
	Title(tmdbID int) (pvr.DeskTitle, bool)
	Search(term string) []pvr.DeskTitle
	Notable() []pvr.DeskTitle
	Episodes(tmdbID, season int) []pvr.DeskEpisode
	Choices() (profiles map[int]string, roots []string)
	Accept(tmdbID, profileID int, root string, seasons []int) bool
}

// Request is a request as Seerr stores it.
type Request struct {
	ID      int
	Title   Title
	Status  RequestStatus
	Is4K    bool
	Seasons []int
	By      int
	Created time.Time

	ServerID, ProfileID, LanguageProfileID *int
	RootFolder                             *string

	modifiedBy int
}

func (r *Request) open() bool { return r.Status != Declined && r.Status != Completed }

// App is the simulated server.
type App struct {
	*host.Server
	movies, shows Library
	routes        func() *http.ServeMux

	mu       sync.Mutex
	settings Settings
	users    map[int]*User
	records  map[Title]*record
	requests []*Request
	noTVDB   map[int]bool
	// unlisted has the seasons that TMDB lacks, by the show's id.
	unlisted   map[int][]int
	others     []Other
	tmdb       overrides
	handedOn   int
	watchlists watchlists
	last       struct{ request, record, issue int }
}

// New returns a server with its users and servers and no requests. It is not listening yet.
func New(config host.Config, movies, shows Library) *App {
	a := &App{movies: movies, shows: shows, users: seedUsers(), records: map[Title]*record{}, noTVDB: map[int]bool{}}
	a.unlisted = map[int][]int{}
	a.tmdb = newOverrides()
	a.watchlists = newWatchlists()
	a.settings = Settings{
		PartialRequests: true,
		Radarr: []Server{
			{ID: 0, Name: "Radarr", IsDefault: true, ProfileID: 4, Root: "/media/movies"},
			{ID: 1, Name: "Radarr 4K", IsDefault: true, Is4K: true, ProfileID: 5, Root: "/archive/movies"},
		},
		Sonarr: []Server{{ID: 0, Name: "Sonarr", IsDefault: true, ProfileID: 4, Root: "/media/tv"}},
	}
	a.routes = sync.OnceValue(a.route)
	a.Server = host.New("seerr", config, http.HandlerFunc(a.serve))
	return a
}

// Env returns the settings that point bosun at the server.
func (a *App) Env() []string { return []string{"SEERR_URL=" + a.URL, "SEERR_API_KEY=" + Key} }

func (a *App) library(tv bool) Library {
	if tv {
		return a.shows
	}
	return a.movies
}

// lookUp asks TMDB, which can be down and can lack a show's TVDB id or a season.
func (a *App) lookUp(title Title) (pvr.DeskTitle, bool) {
	found, ok := a.library(title.TV).Title(title.TMDB)
	if a.noTVDB[title.TMDB] {
		found.TVDB = 0
	}
	found.Seasons = slices.DeleteFunc(slices.Clone(found.Seasons), func(s pvr.DeskSeason) bool { return slices.Contains(a.unlisted[title.TMDB], s.Number) })
	return found, ok && !a.settings.MetadataDown
}

// Seed adds the requests and the title states in the package's documentation.
func (a *App) Seed() {
	const guest = 2
	ago := func(days int) time.Time { return a.Now().AddDate(0, 0, -days) }
	for _, r := range []Request{
		{Title: Movie(653), Status: Completed, Created: ago(400)},
		{Title: Movie(10378), Status: Completed, By: guest, Created: ago(200)},
		{Title: Show(910001), Status: Approved, Seasons: []int{1, 2}, By: guest, Created: ago(60)},
		{Title: Show(910105), Status: Declined, Seasons: []int{1}, By: guest, Created: ago(30)},
		{Title: Movie(10331), Status: Approved, By: guest, Created: ago(20)},
		{Title: Movie(25768), Status: Failed, Created: ago(5)},
		{Title: Movie(133701), Status: Approved, By: 5, Created: ago(2), ServerID: new(0), ProfileID: new(4), RootFolder: new("/media/movies")},
		{Title: Movie(962), Status: Pending, By: 3, Created: ago(1)},
	} {
		a.Put(r)
	}
	a.Blocklist(Movie(37833))
	a.Report(Movie(19), Issue{Type: VideoIssue, By: guest})
}
