package scenario

import (
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/testkit/scenario/standin"
)

// envPrefix keeps the suite from the apps that bosun's own variables name.
const envPrefix = "BOSUN_SCENARIO_"

// Real is real apps that run on this machine, and the stand-ins for all that they would ask the internet.
type Real struct {
	apps Apps
	// dir holds the root folders and the downloads. The apps see it at the same path.
	dir      string
	relays   map[Service]*relay
	standIns *standin.Server
}

// HasReal reports whether the environment says anything of real apps.
func HasReal(environ []string) bool {
	return slices.ContainsFunc(environ, func(line string) bool { return strings.HasPrefix(line, envPrefix) })
}

// FindReal returns the apps that the environment names, if they hold nothing of anyone's. It changes nothing in them.
func FindReal(getenv func(string) string) (*Real, error) {
	var missing []string
	setting := func(name string) string {
		name = envPrefix + strings.ToUpper(name)
		if getenv(name) == "" {
			missing = append(missing, name)
		}
		return getenv(name)
	}

	r := &Real{apps: Apps{}, dir: filepath.Clean(setting("dir"))}
	for _, service := range []Service{Sonarr, Radarr, Prowlarr} {
		r.apps[service] = newAPI(service, setting(string(service)+"_url"), "", setting(string(service)+"_api_key"))
	}
	r.apps[QBittorrent] = newAPI(QBittorrent, setting("qbittorrent_url"), setting("qbittorrent_username"), setting("qbittorrent_password"))

	if len(missing) > 0 {
		return nil, fmt.Errorf("To run on real apps, also set %s.", strings.Join(missing, ", "))
	}
	if !filepath.IsAbs(r.dir) {
		return nil, fmt.Errorf("%sDIR must be an absolute path, as the apps see it.", envPrefix)
	}
	if err := r.apps[QBittorrent].signIn(); err != nil {
		return nil, err
	}
	if err := checkEmpty(r.apps, r.dir); err != nil {
		return nil, fmt.Errorf("The scenarios delete what they find, so they run only on new, empty apps. Nothing was changed: %w", err)
	}
	return r, nil
}

// Open is the real apps' [Open]. What the scenario leaves in them is removed when it ends.
func (r *Real) Open(t *testing.T) Backend {
	t.Cleanup(func() { r.reset(t) })
	return &realBackend{t: t, real: r}
}

func (r *Real) roots(app Service) []string {
	return []string{filepath.Join(r.dir, "library", string(app)), filepath.Join(r.dir, "archive", string(app))}
}

func (r *Real) downloads() string { return filepath.Join(r.dir, "downloads") }

// reset removes the titles, torrents and files, and keeps the configuration.
func (r *Real) reset(t *testing.T) {
	for _, service := range []Service{Sonarr, Radarr} {
		app := r.apps[service]
		waitFor(t, string(service)+" to be idle", app.isIdle)
		deleteAll(t, app, TitleRoute(service))
		deleteAll(t, app, exclusionRoute(service))
	}

	client := r.apps[QBittorrent]
	client.Send(t, http.MethodPost, "torrents/delete", url.Values{"hashes": {"all"}, "deleteFiles": {"true"}})
	waitFor(t, "the torrents to go", func() bool { return len(client.List(t, "torrents/info")) == 0 })

	for _, service := range []Service{Sonarr, Radarr} {
		r.apps[service].run(t, "RefreshMonitoredDownloads")
		for _, root := range r.roots(service) {
			emptyFolder(t, root)
		}
	}
	r.apps[Prowlarr].run(t, "ClearHistory")
}

// TitleRoute is where Sonarr or Radarr keeps its titles.
func TitleRoute(app Service) string {
	if app == Sonarr {
		return "series"
	}
	return "movie"
}

func exclusionRoute(app Service) string {
	if app == Sonarr {
		return "importlistexclusion"
	}
	return "exclusions"
}

func deleteAll(t *testing.T, app *API, route string) {
	for _, record := range app.List(t, route) {
		app.Send(t, http.MethodDelete, route+"/"+record.Str("id"), nil)
	}
}

func emptyFolder(t *testing.T, folder string) {
	entries, err := os.ReadDir(folder)
	for _, entry := range entries {
		err = errors.Join(err, os.RemoveAll(filepath.Join(folder, entry.Name())))
	}
	if err != nil {
		t.Error(err)
	}
}

type realBackend struct {
	t    *testing.T
	real *Real
}

func (b *realBackend) Setup() Setup {
	return Setup{
		Apps:    b.real.apps,
		Env:     relayedEnv(b.real.apps, b.real.relays),
		Roots:   map[Service][]string{Sonarr: b.real.roots(Sonarr), Radarr: b.real.roots(Radarr)},
		Profile: ownName,
		Indexer: ownName,
		Sleep:   time.Sleep,
	}
}

func (b *realBackend) Offer(title standin.Title) { b.real.standIns.Offer(title) }

func (b *realBackend) Publish(release standin.Release) { b.real.standIns.Publish(release) }

func (b *realBackend) Step() {
	time.Sleep(500 * time.Millisecond)

	// Left alone, they look once a minute.
	b.real.apps[Sonarr].run(b.t, "RefreshMonitoredDownloads")
	b.real.apps[Radarr].run(b.t, "RefreshMonitoredDownloads")
}

func (b *realBackend) SetDown(service Service, down bool) {
	switch service {
	case Metadata:
		b.real.standIns.MetadataDown.Store(down)
	case Indexer:
		b.real.standIns.IndexerDown.Store(down)
	default:
		b.real.relays[service].setDown(b.t, down)
	}
	if down {
		return
	}

	// A test that passes ends a back-off.
	switch service {
	case Indexer, Prowlarr:
		b.testAll("indexer", Prowlarr, Sonarr, Radarr)
	case QBittorrent:
		b.testAll("downloadclient", Sonarr, Radarr)
	}
}

func (b *realBackend) testAll(route string, apps ...Service) {
	for _, app := range apps {
		b.real.apps[app].Send(b.t, http.MethodPost, route+"/testall", nil)
		b.real.apps[app].run(b.t, "CheckHealth")
	}
}

func (b *realBackend) Files(_ Service, folder string) map[string]int64 {
	files := map[string]int64{}
	err := filepath.WalkDir(folder, func(path string, entry fs.DirEntry, err error) error {
		var info fs.FileInfo
		if err == nil {
			info, err = entry.Info()
		}

		switch {
		case errors.Is(err, fs.ErrNotExist):
			return nil // An app is moving or deleting it.
		case err == nil && !info.IsDir():
			files[path] = info.Size()
		}
		return err
	})
	if err != nil {
		b.t.Fatal(err)
	}
	return files
}
