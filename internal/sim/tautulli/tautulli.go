// Package tautulli simulates Tautulli 2.17 watching the simulated Plex: its users, libraries, streams and
// plays, the unfinished ones too, are those of that [shelf.Shelf]. It keeps history for everyone, and
// was installed ten years ago, when the owner watched a film that has since left. All of its data is authored.
package tautulli

import (
	"net/http"
	"net/url"
	"sync"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
)

// Key is the API key.
const Key = "tautulli" + host.SecretPassword

type object = shelf.Object

// Settings are what a test may change.
type Settings struct {
	// Installed is when it recorded its first play. It has none from before.
	Installed time.Time
	// UnrecordedUsers and UnrecordedLibraries name those with Keep History off.
	UnrecordedUsers     []string
	UnrecordedLibraries []string
	// DeletedLibraries were deleted in Tautulli, which then neither lists nor records them.
	DeletedLibraries []string
	// Missed picks the plays that it did not see, as when it was not running. It may be nil.
	Missed func(shelf.Sitting) bool
	// ServerID is the machine identifier of the Plex that it follows.
	ServerID string
	// Disconnected is set while it cannot reach Plex.
	Disconnected bool
	// DatabaseBroken makes its lists come back empty, with success.
	DatabaseBroken bool
}

// App is a simulated Tautulli.
type App struct {
	*host.Server

	mu       sync.Mutex
	settings Settings
}

// New returns an app that is not listening yet.
func New(config host.Config, plex *shelf.Shelf) *App {
	a := &App{settings: Settings{Installed: config.Now().AddDate(-10, 0, 0), ServerID: host.PlexServerID}}

	letThrough := func(*shelf.World, *http.Request) (int, any) { return 0, nil }
	a.Server = plex.Serve("tautulli", config, nil, letThrough, func() map[string]shelf.Handler {
		return map[string]shelf.Handler{"/api/v2": a.serve}
	})
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"TAUTULLI_URL=" + a.URL, "TAUTULLI_API_KEY=" + Key} }

// Configure changes the settings.
func (a *App) Configure(change func(*Settings)) {
	a.mu.Lock()
	defer a.mu.Unlock()

	change(&a.settings)
}

func (a *App) serve(w *shelf.World, r *http.Request) (int, any) {
	a.mu.Lock()
	defer a.mu.Unlock()

	if r.ParseForm() != nil {
		return refusal("Parameter apikey is required")
	}
	return newDatabase(w, a.settings, a.Now()).answer(r.Form)
}

// answer takes the arguments of the query and the form alike, and no header.
func (d *database) answer(arguments url.Values) (int, any) {
	if !arguments.Has("apikey") {
		return refusal("Parameter apikey is required")
	}
	if arguments.Get("apikey") != d.key {
		return refusal("Invalid apikey")
	}

	var data any
	switch command := arguments.Get("cmd"); command {
	case "get_tautulli_info":
		data = info()
	case "get_server_info":
		data = d.serverInfo()
	case "server_status":
		data = object{"connected": d.connected}
	case "get_users":
		data = d.listUsers()
	case "get_libraries_table":
		data = d.librariesTable()
	case "get_history":
		data = d.history(arguments)
	case "get_activity":
		data = d.activity()
	case "get_home_stats":
		data = d.homeStats(arguments)
	default:
		return refusal("Unknown command: " + command + ". Possible commands are: get_activity, get_history")
	}
	return http.StatusOK, object{"response": object{"result": "success", "message": nil, "data": data}}
}

func refusal(message string) (int, any) {
	return http.StatusBadRequest, object{"response": object{"result": "error", "message": message, "data": object{}}}
}
