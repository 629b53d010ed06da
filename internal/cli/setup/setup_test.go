package setup_test

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/bosun"
	"bosun/internal/cli/setup"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
)

var owner = bosun.Owner("terminal")

// simulated returns the entries that reach each simulated app.
func simulated(t *testing.T, b *bosuntest.Bosun) map[string]setup.Entry {
	settings, err := config.FromEnvironment(apps.All, b.Sim.Env())
	if err != nil {
		t.Fatal(err)
	}
	entries := map[string]setup.Entry{}
	for _, i := range settings.Instances {
		entries[i.Name] = setup.Entry{Name: i.Name, Address: i.URL.String(), Key: i.APIKey, Username: i.Username, Password: i.Password}
	}
	return entries
}

func file(b *bosuntest.Bosun) string {
	text, _ := os.ReadFile(filepath.Join(b.Home, config.FileName))
	return string(text)
}

func refused(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
	bosuntest.Screen(t, "the error", err.Error())
}

func TestEveryAppIsTestedSavedAndRemoved(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{}, File: "# mine\n"})
	entries := simulated(t, b)
	for name, entry := range entries {
		before := file(b)
		if _, err := setup.Test(t.Context(), b.Core, entry); err != nil || file(b) != before {
			t.Fatalf("testing %s: %v, or it wrote the file", name, err)
		}
		if _, err := setup.Save(t.Context(), b.Core, owner, entry); err != nil {
			t.Fatal(name, err)
		}
		if _, err := setup.Test(t.Context(), b.Core, setup.Entry{Name: name}); err != nil {
			t.Fatal(name, err)
		}
	}
	if got := len(b.Core.Catalog.Stack().Members); got != len(entries) || !strings.Contains(file(b), "# mine") {
		t.Fatalf("%d of %d are in force, in\n%s", got, len(entries), file(b))
	}
	for name := range entries {
		if err := setup.Remove(t.Context(), b.Core, owner, name); err != nil {
			t.Fatal(err)
		}
	}
	logged, err := b.Core.Activity.List(t.Context(), activity.Filter{Viewer: owner, Tool: "setup", Status: gate.StatusSuccess}, 100)
	if err != nil || len(logged) != 2*len(entries) || len(b.Core.Settings().Instances) != 0 {
		t.Fatalf("%d acts logged (%v), and left: %s", len(logged), err, file(b))
	}
	bosuntest.Screen(t, "the log and the file", fmt.Sprintf("%+v %s", logged, file(b)))
}

func TestAFailedTestSaysWhy(t *testing.T) {
	undocumented := sim.Options{Observe: func(sim.Exchange) {}} // A wrong prefix is in no API document.
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{}, Sim: undocumented})
	good := simulated(t, b)["sonarr"]
	login := http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>Sign in</html>") })
	page, secure := httptest.NewServer(login), httptest.NewTLSServer(login)
	defer page.Close()
	defer secure.Close()
	for want, entry := range map[string]setup.Entry{
		"Check that the address is Sonarr's own address, with its URL base": {Address: good.Address + "/tv", Key: good.Key},
		"a login page":                      {Address: page.URL, Key: good.Key},
		"Give a CA file":                    {Address: secure.URL, Key: good.Key},
		"Settings > General again.":         {Address: good.Address, Key: config.NewSecret("0123456789")},
		"The address is not a web address":  {Address: "sonarr:8989", Key: good.Key},
		"The API key is missing":            {Address: good.Address},
		"a character that no key has":       {Address: good.Address, Key: config.NewSecret("two words")},
		"takes no such sign-in":             {Address: good.Address, Password: good.Key},
		"The proxy's sign-in is half given": {Address: good.Address, Key: good.Key, ProxyUser: "owner"},
	} {
		entry.Name = "sonarr"
		_, err := setup.Test(t.Context(), b.Core, entry)
		refused(t, err, want)
	}
	refused(t, setup.Validate(b.Core, setup.Entry{Name: "sonar"}), "not a name")
}

func TestAStoredSecretNeverReachesANewAddress(t *testing.T) {
	var requests atomic.Int32
	elsewhere := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		if requests.Add(1); strings.Contains(fmt.Sprint(r.Header), "stored") || r.Header.Get("Authorization") != "" {
			t.Errorf("sent %v", r.Header)
		}
	}))
	defer elsewhere.Close()
	keyFile := filepath.Join(t.TempDir(), "key")
	if err := os.WriteFile(keyFile, []byte("stored-key"), 0o600); err != nil {
		t.Fatal(err)
	}
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"radarr"}, Env: []string{"SONARR_ANIME_API_KEY=stored-key"}, File: `instances:
  sonarr: &usual
    url: http://sonarr.invalid
    api_key: stored-key
    headers: {X-Gate: stored-header}
    basic_auth: {username: owner, password: stored-password}
  sonarr-4k: *usual
  prowlarr: {url: "http://prowlarr.invalid", api_key_file: "` + filepath.ToSlash(keyFile) + `"}
`})
	typed := config.NewSecret("typed-again")
	for name, want := range map[string]string{"radarr": "the environment", "sonarr-anime": "the environment", "prowlarr": "read from a file"} {
		_, err := setup.Test(t.Context(), b.Core, setup.Entry{Name: name, Address: elsewhere.URL, Key: typed})
		refused(t, err, want)
	}
	refused(t, setup.Validate(b.Core, setup.Entry{Name: "radarr", Key: typed}), "would overrule")
	refused(t, setup.Remove(t.Context(), b.Core, owner, "radarr"), "the environment")
	_, err := setup.Test(t.Context(), b.Core, setup.Entry{Name: "sonarr", Address: elsewhere.URL})
	refused(t, err, "needs the API key again")
	if requests.Load() != 0 {
		t.Fatal("a refused test was sent")
	}
	if _, err := setup.Save(t.Context(), b.Core, owner, setup.Entry{Name: "sonarr", Address: "http://sonarr.invalid/api/v3/", ReadOnly: new(true)}); err != nil {
		t.Fatal(err)
	}
	if kept, _ := b.Core.Settings().Instance("sonarr"); !kept.ReadOnly || len(kept.Headers) != 1 {
		t.Fatalf("the same address lost something:\n%s", file(b))
	}
	for _, name := range []string{"sonarr-4k", "sonarr"} {
		entry := setup.Entry{Name: name, Address: elsewhere.URL, Key: typed}
		_, _ = setup.Test(t.Context(), b.Core, entry)
		if _, err := setup.Save(t.Context(), b.Core, owner, entry); err != nil {
			t.Fatal(err)
		}
		if moved, _ := b.Core.Settings().Instance(name); len(moved.Headers) > 0 || moved.ProxyPassword.IsSet() || moved.APIKey.Reveal() != typed.Reveal() {
			t.Errorf("%s kept a secret:\n%s", name, file(b))
		}
	}
	if requests.Load() < 2 {
		t.Fatalf("%d requests, and\n%s", requests.Load(), file(b))
	}
}

func TestTextPastTheLimitIsRefusedAndNotCut(t *testing.T) {
	for size, refused := range map[int]bool{1 << 20: false, 1<<20 + 1: true} {
		text, err := setup.ReadText(strings.NewReader(strings.Repeat("k", size)))
		if (err != nil) != refused || !refused && len(text) != size {
			t.Errorf("%d bytes read as %d: %v", size, len(text), err)
		}
	}
}
