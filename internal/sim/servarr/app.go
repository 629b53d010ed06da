// Package servarr simulates what Sonarr, Radarr and Prowlarr have in common: the HTTP front, the
// error pipeline, paging, commands, provider settings and a disk.
package servarr

import (
	"context"
	"fmt"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"
)

// Config is what the stack decides for one app.
type Config struct {
	Now     func() time.Time
	URLBase string
	Gzip    bool
	Observe func(Exchange)
}

// Identity is what tells one app from another.
type Identity struct {
	Name, Version, APIVersion, Key string
	Workers                        int
	// CommandResults is false for Prowlarr, whose commands have no result.
	CommandResults bool
}

// Interceptor stands between the network and an app.
type Interceptor = func(w http.ResponseWriter, r *http.Request, next http.Handler)

// App is one simulated application.
type App struct {
	// URL includes the URL base.
	URL string
	Key string

	identity Identity
	config   Config
	urlBase  string
	started  time.Time
	routes   map[string]map[string]Handler // by path, then by method

	// state guards the app's world. Handlers, commands and steps run with it held.
	state    sync.Mutex
	version  string
	disk     Disk
	commands commandQueue
	releases map[string]cachedRelease
	onStep   func() bool

	log         exchangeLog
	interceptor atomic.Pointer[Interceptor]
	server      *http.Server
	cancel      context.CancelFunc
}

// New returns an app that has the shared routes and is not listening yet.
func New(identity Identity, config Config) *App {
	a := &App{
		Key: identity.Key, identity: identity, config: config, version: identity.Version,
		routes:   map[string]map[string]Handler{},
		releases: map[string]cachedRelease{},
		disk:     Disk{files: map[string]int64{}},
		commands: commandQueue{kinds: map[string]commandKind{}},
	}
	if base := strings.Trim(config.URLBase, "/"); base != "" {
		a.urlBase = "/" + base + "/" + a.slug()
	}
	a.started = a.Now().Add(-26 * time.Hour)
	a.Route("GET system/status", a.systemStatus)
	a.routeCommands()
	return a
}

func (a *App) slug() string { return strings.ToLower(a.identity.Name) }

// Name is "Sonarr", "Radarr" or "Prowlarr".
func (a *App) Name() string { return a.identity.Name }

// Now is the app's clock: UTC, in whole seconds.
func (a *App) Now() time.Time { return a.config.Now().UTC().Truncate(time.Second) }

// Listen serves the app on a free loopback port.
func (a *App) Listen() error {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return fmt.Errorf("starting the simulated %s: %w", a.Name(), err)
	}
	ctx, cancel := context.WithCancel(context.Background())
	a.URL = "http://" + listener.Addr().String() + a.urlBase
	a.server = &http.Server{
		Handler:           a.Handler(),
		ReadHeaderTimeout: time.Minute,
		BaseContext:       func(net.Listener) context.Context { return ctx },
	}
	a.cancel = func() {
		cancel()
		// The server closes only a listener that Serve has already picked up.
		_ = listener.Close()
	}
	go func() { _ = a.server.Serve(listener) }()
	return nil
}

// Stop closes the port and every connection. Observe is not called once it has returned.
func (a *App) Stop() {
	if a.server != nil {
		_ = a.server.Close()
		a.cancel()
	}
	a.log.stopObserving()
}

// Intercept puts f in front of the app; nil removes it.
func (a *App) Intercept(f Interceptor) {
	if f == nil {
		a.interceptor.Store(nil)
		return
	}
	a.interceptor.Store(&f)
}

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
		"urlBase": a.urlBase, "runtimeVersion": "8.0.27", "runtimeName": ".NET",
		"packageVersion": a.version, "packageAuthor": "bosun simulator", "packageUpdateMechanism": "docker",
		"databaseVersion": "3.50.4", "databaseType": "sqLite",
	})
}
