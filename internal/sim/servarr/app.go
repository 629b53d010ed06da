// Package servarr simulates what Sonarr, Radarr and Prowlarr have in common: the HTTP front, the
// error pipeline, paging, commands, provider settings and a disk.
package servarr

import (
	"net/http"
	"strings"
	"sync"
	"time"

	"bosun/internal/sim/host"
)

// Config is what the stack decides for one app.
type Config = host.Config

// Identity is what tells one app from another.
type Identity struct {
	Name, Version, APIVersion, Key string
	Workers                        int
	// CommandResults is false for Prowlarr, whose commands have no result.
	CommandResults bool
}

// App is one simulated application.
type App struct {
	*host.Server
	Key string

	identity Identity
	config   Config
	started  time.Time
	routes   map[string]map[string]Handler // by path, then by method

	// state guards the app's world. Handlers, commands and steps run with it held.
	state    sync.Mutex
	version  string
	disk     Disk
	german   bool
	tags     []string // labels, numbered from 1
	commands commandQueue
	backups  backups
	releases map[string]cachedRelease
	onStep   func() bool
}

// New returns an app that has the shared routes and is not listening yet.
func New(identity Identity, config Config) *App {
	a := &App{
		Key: identity.Key, identity: identity, config: config, version: identity.Version,
		routes:   map[string]map[string]Handler{},
		releases: map[string]cachedRelease{},
		disk:     Disk{files: map[string]int64{}, folders: map[string]bool{}},
		commands: commandQueue{kinds: map[string]commandKind{}},
	}
	a.Server = host.New(a.slug(), config, http.HandlerFunc(a.serve))
	a.started = a.Now().Add(-26 * time.Hour)
	a.Route("GET system/status", a.systemStatus)
	a.routeCommands()
	a.routeBackups()
	return a
}

func (a *App) slug() string { return strings.ToLower(a.identity.Name) }

// Name is "Sonarr", "Radarr" or "Prowlarr".
func (a *App) Name() string { return a.identity.Name }

// Locked runs f while no request or step can touch the app's world.
func (a *App) Locked(f func()) {
	a.state.Lock()
	defer a.state.Unlock()
	f()
}

// SetVersion changes the version the app reports.
func (a *App) SetVersion(version string) { a.Locked(func() { a.version = version }) }

// OnStep sets the app's own background work, which reports whether anything moved.
func (a *App) OnStep(f func() bool) { a.onStep = f }

// Step moves the app on once and reports whether anything changed.
func (a *App) Step() (moved bool) {
	a.Locked(func() {
		moved = a.stepCommands()
		if a.onStep != nil && a.onStep() {
			moved = true
		}
	})
	return moved
}

func (a *App) systemStatus(*Request) Reply {
	return OK(Object{
		"appName": a.Name(), "instanceName": a.Name(), "version": a.version,
		"buildTime": a.started.AddDate(0, -1, 0), "startTime": a.started,
		"isDebug": false, "isProduction": true, "isAdmin": false, "isUserInteractive": true,
		"startupPath": "/app/" + a.slug() + "/bin", "appData": "/config",
		"osName": "alpine", "osVersion": "3.24.1", "isNetCore": true,
		"isLinux": true, "isOsx": false, "isWindows": false, "isDocker": true,
		"mode": "console", "branch": "main", "authentication": "forms", "migrationVersion": 217,
		"urlBase": a.Base, "runtimeVersion": "8.0.27", "runtimeName": ".NET",
		"packageVersion": a.version, "packageAuthor": "bosun simulator", "packageUpdateMechanism": "docker",
		"databaseVersion": "3.50.4", "databaseType": "sqLite",
	})
}
