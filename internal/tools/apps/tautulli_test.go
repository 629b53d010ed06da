package apps_test

import (
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/host"
	"bosun/internal/sim/tautulli"
	"bosun/internal/testkit/bosuntest"
)

func startTautulli(t *testing.T, env ...string) companion {
	t.Parallel()

	return startCompanion(t, "tautulli", bosuntest.Options{Env: env, Sim: sim.Options{URLBase: "/tools"}})
}

func TestTautulliStatusSaysWhatIsNotRecorded(t *testing.T) {
	c := startTautulli(t)
	c.expect(c.read("status", nil), "version server connected plays", "2.17.2 Living room true 20")

	c.Sim.Tautulli.Configure(func(s *tautulli.Settings) {
		s.Installed = c.Clock.Now().AddDate(0, 0, -30)
		s.UnrecordedUsers = []string{"kids"}
		s.UnrecordedLibraries = []string{"TV Shows"}
	})

	c.expect(c.read("status", nil), "historySince usersWithoutHistory.0 librariesWithoutHistory.0", "2026-05-11T12:03:00Z kids TV Shows")
}

func TestTautulliStreams(t *testing.T) {
	c := startTautulli(t)
	c.expect(c.read("streams", nil), "items.*.user items.*.state items.*.delivery items.*.kbps", "guest;kids playing;paused transcode;direct_play 4200;8400")

	c.Sim.Tautulli.Configure(func(s *tautulli.Settings) { s.Disconnected = true })

	c.Fails("apps_read", c.named("streams", nil), "cannot reach Plex")
}

func TestTautulliHistory(t *testing.T) {
	c := startTautulli(t)

	first := c.read("history", bosuntest.Args{"user": "Guest", "kind": "movie", "pageSize": 1})
	c.expect(first, "page.total items.0.title items.0.percent", "2 Metropolis (1927) 40")
	second := c.read("history", bosuntest.Args{"user": "Guest", "kind": "movie", "pageSize": 1, "cursor": first.Str("page.cursor")})
	c.expect(second, "items.0.title items.0.watched", "Nosferatu (1922) true")

	c.expect(c.read("history", bosuntest.Args{"since": "2026-05-31", "until": "2026-06-05"}), "items.*.user", "guest;guest;guest")
	c.Fails("apps_read", c.named("history", bosuntest.Args{"since": "2026-06-05", "until": "2026-05-31"}), "until is before since")
	c.Fails("apps_read", c.named("history", bosuntest.Args{"user": "nobody"}), "no such user", "guest")
}

func TestTautulliFindsWatchersInEitherSpelling(t *testing.T) {
	c := startTautulli(t)
	c.Sim.Plex.Watch("kids", "Caf\u00e9 Meridian S01E01", c.Clock.Now())

	for title, want := range map[string]int{"Cafe\u0301 Meridian": 1, "caf\u00e9": 1, "Caf\u00e8 Meridian": 0} {
		if found := c.read("watchers", bosuntest.Args{"title": title}).List("items"); len(found) != want {
			t.Errorf("%+q found %v", title, found)
		}
	}
}

func TestTautulliWatchersAndTop(t *testing.T) {
	c := startTautulli(t)

	c.expect(c.read("watchers", bosuntest.Args{"title": "lighthouse"}), "items.*.user items.*.finished items.0.partWatched", "owner;guest 6;2 true")
	if found := c.read("watchers", bosuntest.Args{"title": host.SecretHost[:6]}).List("items"); len(found) != 0 {
		t.Errorf("a search for a player's address found %v", found)
	}

	c.expect(c.read("top", bosuntest.Args{"days": 100}), "items.0.name items.0.plays", "Big Buck Bunny (2008) 2")
	c.expect(c.read("top", bosuntest.Args{"of": "series"}), "items.*.name items.*.plays", "The Lighthouse Ledger 3")
	c.expect(c.read("top", bosuntest.Args{"of": "users"}), "items.*.name items.*.plays", "guest;kids;owner 4;1;1")
}

func TestTautulliBrokenDatabaseIsNotAnEmptyHistory(t *testing.T) {
	c := startTautulli(t)
	c.Sim.Tautulli.Configure(func(s *tautulli.Settings) { s.DatabaseBroken = true })

	for _, operation := range []string{"status", "history", "top"} {
		c.Fails("apps_read", c.named(operation, nil), "could not read its")
	}
}

func TestTautulliKeyIsInNoAddressOrAnswer(t *testing.T) {
	const wrongKey = "0123456789abcdef0123456789abcdef"
	c := startTautulli(t, "TAUTULLI_API_KEY="+wrongKey)

	refused := c.Fails("apps_read", c.named("streams", nil), "upstream_authentication", "TAUTULLI_API_KEY")

	if strings.Contains(refused.Text, wrongKey) {
		t.Errorf("the key is shown: %s", refused.Text)
	}
	for _, request := range c.Sim.Tautulli.Requests() {
		if strings.Contains(request.Query.Encode(), wrongKey) {
			t.Errorf("the key is in the address of %s", request.Query.Get("cmd"))
		}
	}
}

func TestHealthFindsATautulliThatHasLostPlex(t *testing.T) {
	c := startTautulli(t)
	const problem = "not connected to Plex"
	if report := c.Call("health_check", bosuntest.Args{"all": true}); strings.Contains(report.Text, problem) {
		t.Fatal(report.Text)
	}

	c.Sim.Tautulli.Configure(func(s *tautulli.Settings) { s.Disconnected = true })

	if report := c.Call("health_check", bosuntest.Args{"all": true}); !strings.Contains(report.Text, problem) {
		t.Error(report.Text)
	}
}
