// Package bazarr simulates Bazarr, with the titles and files that the simulated
// Sonarr and Radarr have at that moment. Its searches answer when they are done, as in 1.5.
//
// Every title wants English and French, except "Sintel", which has no languages
// profile. Every video has English. French is missing from "Metropolis",
// "Nosferatu", "Charade" and the second season of "The Lighthouse Ledger".
// Providers have everything but French for "Nosferatu", and Bazarr cannot
// see the file of "Charade".
//
// What is missing is as of the last scan, and a search writes over any file with the name that it saves.
package bazarr

import (
	"maps"
	"net/http"
	"slices"

	"bosun/internal/sim/host"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

// Key is the API key.
const Key = host.SecretPassword + "-bazarr"

type object = rest.Object

// App is a simulated Bazarr.
type App struct {
	*rest.App
	world          World
	series, movies *side
	// throttled holds the reason by the provider, and failing what each will be throttled for when it is next asked.
	throttled, failing map[string]string
	singleLanguage     bool
	lostFolders        []string
}

// Some of the reasons for which a provider is throttled.
const (
	LimitExceeded = "DownloadLimitExceeded"
	WrongPassword = "AuthenticationError"
)

// New returns the seeded app, linked to a Sonarr and a Radarr.
func New(config host.Config, sonarr, radarr *pvr.App) *App {
	return NewIn(config, seeded(sonarr, radarr))
}

// NewIn returns an app in a world of the caller's.
func NewIn(config host.Config, world World) *App {
	a := &App{App: rest.New("bazarr", config), world: world, throttled: map[string]string{}, failing: map[string]string{}}
	a.series = &side{app: a, source: world.Series, tv: true, id: "seriesid", folders: map[string]*folder{}}
	a.movies = &side{app: a, source: world.Movies, id: "radarrid", folders: map[string]*folder{}}

	a.guard("GET /api/system/status", func(*http.Request) (int, any) {
		return http.StatusOK, object{"data": object{"bazarr_version": "1.5.2", "bazarr_config_directory": "/" + host.SecretFolder}}
	})
	a.guard("GET /api/system/health", a.health)
	a.guard("GET /api/system/languages", func(*http.Request) (int, any) {
		return http.StatusOK, rest.Render(languages, nil, func(l language) object {
			return object{"name": l.name, "code2": l.code2, "code3": l.code3, "enabled": slices.Contains(a.world.Profiles[1], Kind{Code: l.code2})}
		})
	})
	a.guard("GET /api/system/settings", func(*http.Request) (int, any) {
		return http.StatusOK, object{
			"general":          object{"single_language": a.singleLanguage},
			"auth":             object{"apikey": Key},
			"opensubtitlescom": object{"username": host.SecretUsername, "password": host.SecretPassword},
		}
	})
	a.guard("POST /api/system/tasks", a.startTask)
	a.guard("GET /api/badges", func(*http.Request) (int, any) {
		return http.StatusOK, object{"episodes": a.series.countMissing(), "movies": a.movies.countMissing(), "providers": len(a.throttled), "status": 0}
	})
	a.guard("GET /api/providers", a.providers)
	a.guard("POST /api/providers", func(r *http.Request) (int, any) {
		if r.FormValue("action") != "reset" {
			return http.StatusBadRequest, "Unknown action"
		}
		clear(a.throttled)
		return http.StatusNoContent, nil
	})
	a.guard("GET /api/series", a.series.listTitles)
	a.guard("GET /api/movies", a.movies.listTitles)
	a.guard("GET /api/episodes", a.series.listEpisodes)
	a.guard("PATCH /api/series", a.series.act)
	a.guard("PATCH /api/movies", a.movies.act)
	for videos, s := range map[string]*side{"episodes": a.series, "movies": a.movies} {
		a.guard("GET /api/"+videos+"/wanted", func(r *http.Request) (int, any) { return paged(r, rest.Render(s.wanted(), nil, s.renderWanted)) })
		a.guard("GET /api/"+videos+"/history", func(r *http.Request) (int, any) { return paged(r, append([]object{}, s.history...)) })
		a.guard("PATCH /api/"+videos+"/subtitles", s.searchOne)
	}
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"BAZARR_URL=" + a.URL, "BAZARR_API_KEY=" + Key} }

// ThrottleAll leaves no provider to ask.
func (a *App) ThrottleAll() {
	a.Locked(func() {
		for _, name := range a.world.Providers {
			a.throttled[name] = LimitExceeded
		}
	})
}

// Throttle throttles a provider. The seeded ones are "gestdown" and "opensubtitlescom".
func (a *App) Throttle(name, reason string) { a.Locked(func() { a.throttled[name] = reason }) }

// LoseRootFolder makes one of Sonarr's root folders unreachable, which is a health warning.
func (a *App) LoseRootFolder(path string) {
	a.Locked(func() { a.lostFolders = append(a.lostFolders, path) })
}

// FailProvider has a provider fail when it is next asked, which throttles it.
func (a *App) FailProvider(name, reason string) { a.Locked(func() { a.failing[name] = reason }) }

// askProviders reports whether any of them answered.
func (a *App) askProviders() bool {
	maps.Copy(a.throttled, a.failing)
	clear(a.failing)
	return len(a.throttled) < len(a.world.Providers)
}

// Downloads counts the subtitles that were saved, those that replaced one too.
func (a *App) Downloads() (count int) {
	a.Locked(func() { count = len(a.series.history) + len(a.movies.history) })
	return count
}

// Step runs the tasks that were started.
func (a *App) Step() (moved bool) {
	a.Locked(func() {
		for _, s := range []*side{a.series, a.movies} {
			if s.tasked {
				moved, s.tasked = true, false
				for _, v := range s.wanted() {
					s.download(v, s.missing(v)...)
				}
			}
		}
	})
	return moved
}

func (a *App) guard(pattern string, handle rest.Handler) {
	a.Route(pattern, func(r *http.Request) (int, any) {
		if r.Header.Get("X-Api-Key") != Key && r.FormValue("apikey") != Key {
			return http.StatusUnauthorized, object{"message": "The server could not verify that you are authorized to access the URL requested."}
		}
		return handle(r)
	})
}

// window heeds start only together with length.
func window(r *http.Request, rows []object) []object {
	if length := rest.Int(r.FormValue("length"), -1); length > 0 {
		return rest.Window(rows, rest.Int(r.FormValue("start"), 0), length)
	}
	return rows
}

func paged(r *http.Request, rows []object) (int, any) {
	return http.StatusOK, object{"data": window(r, rows), "total": len(rows)}
}

// health says nothing of providers.
func (a *App) health(*http.Request) (int, any) {
	return http.StatusOK, object{"data": rest.Render(a.lostFolders, nil, func(path string) object {
		return object{
			"object": shown(path),
			"issue":  "This Sonarr root directory does not seem to be accessible by Bazarr. Please check path mapping or if directory/drive is online.",
		}
	})}
}

func (a *App) providers(*http.Request) (int, any) {
	return http.StatusOK, object{"data": rest.Render(a.world.Providers, nil, func(name string) object {
		if reason := a.throttled[name]; reason != "" {
			return object{"name": name, "status": reason, "retry": rest.If(reason == WrongPassword, "in 12 hours", "in 3 hours")}
		}
		return object{"name": name, "status": "Good", "retry": "-"}
	})}
}

func (a *App) startTask(r *http.Request) (int, any) {
	switch r.FormValue("taskid") {
	case "wanted_search_missing_subtitles_series":
		a.series.tasked = true
	case "wanted_search_missing_subtitles_movies":
		a.movies.tasked = true
	default:
		return http.StatusInternalServerError, object{"message": "Internal Server Error"}
	}
	return http.StatusNoContent, nil
}
