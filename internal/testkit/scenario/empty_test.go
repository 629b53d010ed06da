package scenario

import (
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/sim"
	"bosun/internal/sim/downloader"
)

// lookAlike is a simulated stack in the place of real apps. It fails the test if it is sent a write.
type lookAlike struct {
	stack *sim.Stack
	env   map[string]string
}

// newLookAlike offers each read, as in "sonarr history", to answer first. The simulator answers the rest from its seeded data.
func newLookAlike(t *testing.T, answer func(route string, w http.ResponseWriter) (answered bool)) lookAlike {
	front := func(x sim.Exchange, w http.ResponseWriter, r *http.Request, app http.Handler) {
		if x.Method != http.MethodGet && !strings.HasSuffix(x.Path, "auth/login") {
			t.Errorf("%s was sent %s %s", x.App, x.Method, x.Path)
		}

		path := strings.SplitN(r.URL.Path, "/", 4)[3]
		if x.Method != http.MethodGet || !answer(x.App+" "+path, w) {
			app.ServeHTTP(w, r)
		}
	}
	stack, err := sim.Start(sim.Options{Front: front})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(stack.Close)

	env := map[string]string{envPrefix + "DIR": t.TempDir()}
	for _, line := range stack.Env() {
		name, value, _ := strings.Cut(line, "=")
		env[envPrefix+name] = value
	}
	return lookAlike{stack: stack, env: env}
}

func (l lookAlike) find() error {
	_, err := FindReal(func(name string) string { return l.env[name] })
	return err
}

func answerEmpty(route string, w http.ResponseWriter) bool {
	switch route {
	case "qbittorrent torrents/categories", "qbittorrent rss/items", "qbittorrent rss/rules":
		fmt.Fprint(w, "{}")
	case "qbittorrent app/preferences":
		fmt.Fprint(w, `{"scan_dirs":{}}`)
	default:
		fmt.Fprint(w, "[]")
	}
	return true
}

func wantRefusal(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want a refusal with %q", err, words)
	}
}

func TestEmptyAppsAreAccepted(t *testing.T) {
	stockOnly := func(route string, w http.ResponseWriter) bool {
		return !strings.HasSuffix(route, " qualityprofile") && !strings.HasSuffix(route, " appprofile") && answerEmpty(route, w)
	}
	if err := newLookAlike(t, stockOnly).find(); err != nil {
		t.Error(err)
	}
}

func TestAppsThatHoldAnythingAreRefusedBeforeAnyWrite(t *testing.T) {
	managers := "queue history blocklist rootfolder indexer downloadclient importlist notification customformat releaseprofile remotepathmapping tag"
	held := map[string]string{
		"sonarr":      "series importlistexclusion/paged " + managers,
		"radarr":      "movie collection exclusions/paged " + managers,
		"prowlarr":    "indexer applications downloadclient indexerproxy notification history tag",
		"qbittorrent": "torrents/info torrents/categories",
	}

	for app, paths := range held {
		for path := range strings.FieldsSeq(paths) {
			t.Run(app+" "+path, func(t *testing.T) {
				apps := newLookAlike(t, func(route string, w http.ResponseWriter) bool { return route != app+" "+path && answerEmpty(route, w) })
				apps.stack.QBittorrent.Change(func(s *downloader.State) { s.LimitsModes = map[string]string{"tv": "Default"} })

				wantRefusal(t, apps.find(), fmt.Sprintf("%s is not empty (%s)", app, path))
			})
		}
	}
}

func TestAProfileOfSomeonesIsRefused(t *testing.T) {
	apps := newLookAlike(t, func(route string, w http.ResponseWriter) bool {
		if route == "radarr qualityprofile" {
			fmt.Fprint(w, `[{"name":"Any"},{"name":"Family"}]`)
			return true
		}
		return answerEmpty(route, w)
	})
	wantRefusal(t, apps.find(), "radarr is not empty (qualityprofile)")
}

func TestAppsThatCannotBeReadAreRefused(t *testing.T) {
	failures := map[string]func(http.ResponseWriter){
		"an error":   func(w http.ResponseWriter) { w.WriteHeader(http.StatusInternalServerError) },
		"no body":    func(http.ResponseWriter) {},
		"a web page": func(w http.ResponseWriter) { fmt.Fprint(w, "<html>Sign in</html>") },
		"no list":    func(w http.ResponseWriter) { fmt.Fprint(w, "{}") },
	}

	for name, fail := range failures {
		t.Run(name, func(t *testing.T) {
			apps := newLookAlike(t, func(route string, w http.ResponseWriter) bool {
				if route == "radarr movie" {
					fail(w)
					return true
				}
				return answerEmpty(route, w)
			})
			wantRefusal(t, apps.find(), "cannot tell whether radarr is empty")
		})
	}
}

func TestAFolderThatHoldsAnythingIsRefused(t *testing.T) {
	apps := newLookAlike(t, answerEmpty)
	dir := apps.env[envPrefix+"DIR"]
	if err := os.Mkdir(filepath.Join(dir, "library"), 0o755); err != nil {
		t.Fatal(err)
	}

	wantRefusal(t, apps.find(), dir+" is not empty")
}

func TestSomeOfTheVariablesAreNotEnough(t *testing.T) {
	apps := newLookAlike(t, answerEmpty)
	delete(apps.env, "BOSUN_SCENARIO_PROWLARR_API_KEY")

	wantRefusal(t, apps.find(), "also set BOSUN_SCENARIO_PROWLARR_API_KEY.")
	if !HasReal([]string{"BOSUN_SCENARIO_SONARR_URL=" + apps.env["BOSUN_SCENARIO_SONARR_URL"]}) {
		t.Error("one variable of the suite's leaves it on the simulator")
	}
	if HasReal(apps.stack.Env()) {
		t.Error("bosun's own variables take the suite to real apps")
	}
}

// Each of these would bring torrents that the clean-up deletes with their files.
func TestAQBittorrentThatIsOnlyIdleIsRefused(t *testing.T) {
	for path, c := range map[string]struct{ body, named string }{
		"rss/items":       {body: `{"Shows":{"url":"https://feed.example/rss"}}`, named: "rss/items"},
		"rss/rules":       {body: `{"Weekly":{"enabled":true}}`, named: "rss/rules"},
		"app/preferences": {body: `{"scan_dirs":{"/watch":1}}`, named: "watched folders"},
	} {
		t.Run(path, func(t *testing.T) {
			apps := newLookAlike(t, func(route string, w http.ResponseWriter) bool {
				if route == "qbittorrent "+path {
					fmt.Fprint(w, c.body)
					return true
				}
				return answerEmpty(route, w)
			})
			wantRefusal(t, apps.find(), "qbittorrent is not empty ("+c.named+")")
		})
	}
}
