package scenario

import (
	"strings"
	"testing"
	"time"

	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/prowlarr"
	"bosun/internal/sim/pvr"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/scenario/standin"
)

type simulator struct {
	t       *testing.T
	stack   *sim.Stack
	tracker *prowlarr.Tracker
	apps    Apps
	relays  map[Service]*relay
}

// OpenSimulator is the simulator's [Open]. The seeded library stays, but nothing in it is amiss.
func OpenSimulator(t *testing.T) Backend {
	stack, err := sim.Start(sim.Options{})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)

	stack.ClearQueues()
	for _, app := range []*sim.App{stack.Sonarr, stack.Radarr} {
		app.Revise("health", withoutSeededWarnings)
		app.Revise("downloadclient", onlyQBittorrent)
	}

	apps := simulatedApps(stack)
	if err := apps[QBittorrent].signIn(); err != nil {
		t.Fatal(err)
	}
	return &simulator{t: t, stack: stack, tracker: stack.UseOneTracker(), apps: apps, relays: startRelays(t, apps)}
}

func withoutSeededWarnings(warnings []object) []object {
	return servarr.Filter(warnings, func(warning object) bool {
		message := warning["message"].(string)
		return !strings.Contains(message, "Night Owl") && !strings.Contains(message, "Seedbox")
	})
}

func onlyQBittorrent(clients []object) []object {
	return servarr.Filter(clients, func(client object) bool { return client["implementation"] == "QBittorrent" })
}

func simulatedApps(stack *sim.Stack) Apps {
	return Apps{
		Sonarr:      newAPI(Sonarr, stack.Sonarr.URL, "", stack.Sonarr.Key),
		Radarr:      newAPI(Radarr, stack.Radarr.URL, "", stack.Radarr.Key),
		Prowlarr:    newAPI(Prowlarr, stack.Prowlarr.URL, "", stack.Prowlarr.Key),
		QBittorrent: newAPI(QBittorrent, stack.QBittorrent.URL, downloader.Username, stack.QBittorrent.Password),
	}
}

func (s *simulator) Setup() Setup {
	return Setup{
		Apps:    s.apps,
		Env:     relayedEnv(s.apps, s.relays),
		Roots:   map[Service][]string{Sonarr: {"/media/tv", "/archive/tv"}, Radarr: {"/media/movies", "/archive/movies"}},
		Profile: stockProfile,
		Indexer: s.tracker.Name(),
		// Real apps move on while bosun waits.
		Sleep: func(time.Duration) { s.Step() },
	}
}

func (s *simulator) managers() []*pvr.App { return []*pvr.App{s.stack.Shows(), s.stack.Films()} }

func (s *simulator) managerOf(title standin.Title) *pvr.App {
	if title.IsSeries() {
		return s.stack.Shows()
	}
	return s.stack.Films()
}

func (s *simulator) Offer(title standin.Title) {
	app := s.managerOf(title)
	app.Offer(title.ID, title.Name, title.Year, title.Seasons...)
	app.Publish(title.ID)
}

func (s *simulator) Publish(release standin.Release) {
	s.tracker.Publish(release.Name(), release.Size())
	s.managerOf(release.Title).Publish(release.Title.ID, pvr.Published{
		Name: release.Name(), Group: release.Group, Season: release.Season, Episode: release.Episode,
		Height: release.Height, Size: release.Size(), Plight: plightOf(release.Flaw),
	})
}

func plightOf(flaw standin.Flaw) pvr.Plight {
	switch flaw {
	case standin.Dead:
		return pvr.Stalled
	case standin.Program:
		return pvr.Executable
	case standin.Mislabelled:
		return pvr.MatchedByID
	default:
		return pvr.Downloading
	}
}

func (s *simulator) Step() { s.stack.Step() }

func (s *simulator) SetDown(service Service, down bool) {
	if relay, isApp := s.relays[service]; isApp {
		relay.setDown(s.t, down)
	}
	if service == Indexer {
		s.tracker.SetFailing(down)
	}

	for _, app := range s.managers() {
		switch {
		case service == Metadata:
			app.SetMetadataDown(down)
		case service == QBittorrent:
			app.SetClientsDown(down)
		case service != Indexer && service != Prowlarr:
		case down:
			app.BreakIndexers(1, 2, 3)
		default:
			app.BreakIndexers()
			app.EndBackoffs()
		}
	}
}

func (s *simulator) Files(service Service, folder string) map[string]int64 {
	app := s.stack.Radarr
	if service == Sonarr {
		app = s.stack.Sonarr
	}

	files := map[string]int64{}
	app.Locked(func() {
		for _, path := range app.Disk().Under(folder) {
			files[path], _ = app.Disk().Size(path)
		}
	})
	return files
}
