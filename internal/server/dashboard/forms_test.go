package dashboard_test

import (
	"fmt"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bosun/internal/config"
	"bosun/internal/sim"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

func TestWithoutScriptsARefusedFormComesBackAsTyped(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{"sonarr"}}).signIn()
	radarr := s.simulated("radarr")
	address, key := radarr.URL.String(), radarr.APIKey.Reveal()
	refused := s.post("/apps", "app", "radarr", "name", "Radarr 4K", "address", address, "key", key, "readOnly", "on", "caFile", "none.pem", "do", "test").
		want(400, "<p>instances.radarr-4k.ca_file names a file", "type them again",
			`value="Radarr 4K"`, `value="`+address+`"`, `name="readOnly" checked`, `name="enabled">`, "<details open>", `value="none.pem"`)
	if strings.Contains(refused.body, key) || strings.Contains(refused.body, "autofocus") {
		t.Error("the key came back, or a field takes the focus and scrolls the answer out of sight")
	}
	s.post("/apps", "name", "sonarr", "readOnly", "on", "do", "test").want(200, "The connection works", `name="readOnly" checked`)
	s.post("/connect/policy", "name", "kids", "profile", "observe", "groups", "seerr", "approvals", "prompt", "expires", "2020-01-01", "seerrUser", "7").
		want(400, "The last day is not", `value="kids"`, `value="observe" checked`, `value="manage">`, `value="seerr" checked`, `value="prompt" selected`, `value="2020-01-01"`, `value="7"`)
	s.post("/connect/policy", "name", " ").want(400, "The connection has no name")
	s.post("/routines/save", "new", "on", "name", "mine", "schedule", "7am", "notify", "trouble", "steps", "health_check\t{}\nstack_status{}").
		want(400, "daily or weekly", `value="mine"`, `value="7am"`, `value="trouble" selected`, "health_check\t{}\nstack_status{}</textarea>")
	s.post("/routines/save", "name", "morning-report", "shown", "as before", "steps", "health_check {").want(400, "Step 1", `value="as before"`, "health_check {</textarea>")
	s.post("/backups/schedule", "schedule", "0 4 * * *").want(400, "<p>backups.schedule is not", `value="0 4 * * *"`)
	s.get("/connect?client=codex&profile=admin&groups=arr&container=a+b").want(400, "not a container's name", `value="codex" selected`, "selected>admin", `value="arr" checked`, `value="a b"`)
	s.post("/account/password", "password", password, "again", "other").want(400, "differ", `name="again"`)
}

func TestAFailedTestIsExplainedAsInTheTerminal(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{"sonarr"}, Sim: sim.Options{URLBase: "/arr"}}).signIn()
	radarr := s.simulated("radarr")
	add := func(address string) page {
		return s.post("/apps", "app", "radarr", "name", "radarr", "address", address, "key", radarr.APIKey.Reveal(), "enabled", "on")
	}
	add(radarr.URL.Host).want(422, "sends its API to the address below", ">"+radarr.URL.String()+"</pre>") // Though Sonarr has the same host.
	add(s.simulated("sonarr").URL.String()).want(422, "the address of Sonarr, not of Radarr")
	add("radarr").want(400, "Write it as http://host:1234 or https://host/prefix")
	add(radarr.URL.Host+radarr.URL.Path).want(200, "Saved radarr")
}

func TestAnAddressPastedFromTheBrowser(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{"sonarr"}, Sim: sim.Options{URLBase: "/arr"}}).signIn()
	radarr := s.simulated("radarr")
	add := func(address, do string) page {
		return s.post("/apps", "app", "radarr", "name", "radarr", "address", address, "key", radarr.APIKey.Reveal(), "enabled", "on", "do", do)
	}

	add("http:/"+radarr.URL.Host, "untested").want(400, "two slashes", "Write it as http://host:1234")
	add(radarr.URL.String()+"/settings/general?x=1#security", "").want(200, "Saved radarr")

	if saved, _ := s.Core.Settings().Instance("radarr"); *saved.URL != *radarr.URL {
		t.Errorf("saved %s, want %s", saved.URL, radarr.URL)
	}
}

// await loads a page until it holds the words, or no longer does.
func (s *site) await(path, words string, present bool) {
	s.T.Helper()
	for giveUp := time.Now().Add(time.Minute); strings.Contains(s.get(path).body, words) != present; time.Sleep(5 * time.Millisecond) {
		if time.Now().After(giveUp) {
			s.T.Fatalf("%s: %q was never present=%t", path, words, present)
		}
	}
}

func TestEditedSettingsAreFollowedAndAMistakeIsShown(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}}).signIn()
	s.get("/").want(200, "No app is switched on yet")
	deluge := s.simulated("deluge")
	write := func(name, text string) {
		if err := os.WriteFile(filepath.Join(s.Home, name), []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	settings := fmt.Sprintf("instances:\n  deluge:\n    url: %s\n    password_file: deluge.password\n", deluge.URL)
	write(config.FileName, "\n"+settings+"    readonly: true\n")
	if s.Core.Reload() == nil {
		t.Fatal("the mistake was loaded")
	}
	go s.Core.FollowSettings(t.Context(), time.Millisecond)
	s.get("/apps").want(200, "config.yaml has a mistake", "line 6", "Did you mean read_only")
	s.get("/api/status").want(200, `"settingsMistake":"config.yaml line`)
	s.post("/backups/schedule", "schedule", "daily 04:00").want(400, "line 6")

	write(config.FileName, settings)
	s.await("/apps", "Did you mean", false)
	s.get("/apps").want(200, "names a file that cannot be read")
	write("deluge.password", "not the right one")
	s.await("/apps", "has a mistake", false)
	s.get("/").want(200, "Correct instances.deluge.password in config.yaml.")
	write("deluge.password", deluge.Password.Reveal()) // No restart, and config.yaml is untouched.
	s.await("/apps", "failing", false)
	s.Call("downloads_query", args{"view": "list"})
}

func TestAPasswordCorrectedInTheDashboardIsTriedAtOnce(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}}).signIn()
	app := s.simulated("qbittorrent")
	s.post("/apps", "app", "qbittorrent", "name", "qbittorrent", "address", app.URL.String(), "username", app.Username, "password", "not the right one", "enabled", "on", "do", "untested").
		want(200, "failing")
	s.post("/apps", "name", "qbittorrent", "password", app.Password.Reveal(), "enabled", "on", "do", "untested").want(200, `good">ok`)
}

func TestAnApprovalListsEveryDownloadOfALargePlan(t *testing.T) {
	const stuck = 40
	s := serve(t, bosuntest.Options{Sim: sim.Options{Movies: stuck}}).signIn()
	s.Sim.ClearQueues()
	for n := range stuck {
		s.Sim.SnagMovie(pvr.Snag{Plight: pvr.Executable, Age: 72 * time.Hour}, 26+n)
	}
	s.As(queued("claude")).Fails("media_triage", args{"mode": "apply"}, "approval_pending")
	shown := s.get("/approvals").want(200, " more.<details><summary>All ")
	queue, err := s.Core.Catalog.Stack().Arr("radarr").QueueOf(t.Context(), 0)
	if err != nil || len(queue) != stuck {
		t.Fatal(len(queue), err)
	}
	for _, download := range queue { // A short line names the films, and a list the releases.
		if !strings.Contains(shown.body, download.Name) {
			shown.want(200, download.TitleName)
		}
	}
}

// A page's script is sent the notice alone, and keeps the form itself.
func TestAScriptIsAnsweredWithoutThePage(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}}).signIn()
	answer := s.send(http.MethodPost, "/connect/policy", url.Values{"csrf": {s.csrf}}, "Bosun-Inline", "1").want(400, "has no name")
	if strings.Contains(answer.body, "<form") {
		t.Error(answer.body)
	}
}

func TestThePublicAddressIsSavedKeptAndForgotten(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{"sonarr", "jellyfin"}}).signIn()
	save := func(fields ...string) string {
		s.post("/apps", append([]string{"name", "jellyfin", "enabled", "on"}, fields...)...).want(200, "Saved jellyfin")
		instance, _ := s.Core.Settings().Instance("jellyfin")
		return string(instance.TitlePage())
	}

	s.post("/apps", "name", "jellyfin", "enabled", "on", "publicURL", "watch").want(400, "public_url is not a web address", `value="watch"`)
	for _, fields := range [][]string{{"publicURL", "https://watch.example/web/#/home"}, nil} {
		if got := save(fields...); !strings.HasPrefix(got, "https://watch.example/web/index.html#!") {
			t.Errorf("after %q links are %q", fields, got)
		}
	}

	s.get("/apps/jellyfin").want(200, "Forget the public address")
	if got := save("dropPublicURL", "on"); got != "" {
		t.Errorf("links are still %q", got)
	}
	if strings.Contains(s.get("/apps/sonarr").body, "publicURL") {
		t.Error("Sonarr's form asks for a public address")
	}
}
