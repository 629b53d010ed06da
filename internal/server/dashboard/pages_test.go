package dashboard_test

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/bosun"
	"bosun/internal/cli/kit"
	"bosun/internal/sim"
	"bosun/internal/sim/servarr"
	"bosun/internal/testkit/bosuntest"
)

func (s *site) yes(question page) page {
	s.T.Helper()
	return s.post(question.want(200, "Nothing has changed yet").path)
}

func TestMarkupInTitlesAndNamesStaysText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)>'</textarea>`
	s := serve(t, bosuntest.Options{})
	s.Sim.Radarr.Intercept(func(w http.ResponseWriter, r *http.Request, app http.Handler) { app.ServeHTTP(retitled{w, markup}, r) })
	s.signIn()
	assistant := s.As(queued(markup))
	reference := film(assistant, "img").Str("reference")
	assistant.Call("arr_library_change", args{"intent": "set_monitoring", "mode": "apply", "items": []string{reference}, "monitored": false})
	assistant.Fails("arr_library_change", deletion(reference), "approval_pending")
	entry := s.get("/activity").find(`(/activity/\d+)/undo`)
	creating := s.post("/connect/policy", "name", markup)
	for _, p := range []page{
		s.get("/"), s.get("/approvals"), s.get("/approvals/live"), s.get("/activity"), s.get(entry), s.post(entry + "/undo"),
		creating, s.yes(creating), s.get("/connect"), s.post("/routines/save", "new", "on", "name", markup, "steps", "health_check"),
	} {
		if p.want(200, "<img src=x onerror"); strings.Contains(p.body, "<img") {
			t.Errorf("%s holds the markup itself", p.path)
		}
	}
}

// retitled renames a film in an app's answers.
type retitled struct {
	http.ResponseWriter
	title string
}

func (w retitled) WriteHeader(status int) {
	w.Header().Del("Content-Length")
	w.ResponseWriter.WriteHeader(status)
}

func (w retitled) Write(body []byte) (int, error) {
	w.Header().Del("Content-Length")
	_, err := w.ResponseWriter.Write([]byte(strings.ReplaceAll(string(body), `"Nosferatu"`, `"`+w.title+`"`)))
	return len(body), err
}

func TestAppsAreEditedWithoutShowingASecret(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{}}).signIn()
	sonarr := s.simulated("sonarr")
	address, key := sonarr.URL.String(), sonarr.APIKey.Reveal()
	s.get("/routines").want(200, "Add an app first")
	s.post("/apps", "app", "sonarr", "name", "radarr", "address", address, "key", key).want(400, "does not fit")
	s.post("/apps", "app", "sonarr", "name", "sonarr", "address", address, "key", key, "enabled", "on").want(200, "Saved sonarr")
	s.post("/apps", "app", "sonarr", "name", "sonarr", "address", address, "key", key).want(409, "has that name")
	s.post("/apps", "name", "sonarr", "address", s.simulated("radarr").URL.String(), "do", "test").want(400, "needs the API key again")
	if sent := s.Sim.Radarr.Requests(); len(sent) != 0 {
		t.Fatalf("the stored key went to the new address: %v", sent)
	}
	s.post("/apps", "name", "sonarr", "enabled", "on", "readOnly", "on").want(200, "read-only")
	s.get("/connect?container="+key).want(200, "[redacted]") // Even what is only echoed.
	s.Sim.Sonarr.Stop()
	s.post("/checks").want(200, "failing", "The disks of sonarr could not be read")

	removing := s.post("/apps/sonarr/remove")
	s.stranger().signIn().post(removing.path).want(409) // The question is this session's.
	s.get("/apps/sonarr").want(200)
	s.yes(removing).want(200, "Removed sonarr", "No apps yet")
}

func TestTokensAreShownOnceAndKitsAreWhole(t *testing.T) {
	s := serve(t, bosuntest.Options{}).signIn()
	creating := s.post("/connect/policy", "name", "kids", "profile", "observe", "groups", "seerr", "expires", "2026-07-01")
	first := s.yes(creating).find(`(bsn_mcp_[\w-]{40,})`)
	s.post(creating.path).want(409, "answered already")
	id := s.get("/connect").find(`id=(pol_\w+)`)
	s.get("/connect/policy?id="+id).want(200, `value="2026-07-01"`)
	s.yes(s.post("/connect/policy", "id", id, "profile", "manage")).want(200, "all groups")
	second := s.yes(s.post("/connect/policy/" + id + "/rotate")).find(`(bsn_mcp_[\w-]{40,})`)
	if s.connect(second).caller.Profile != "manage" || strings.Contains(s.get("/connect").body+s.get("/activity").body, second) {
		t.Error("the change was lost, or the token was shown again")
	}
	s.yes(s.post("/connect/policy/"+id+"/revoke")).want(200, "revoked")
	for _, token := range []string{first, second} {
		if _, works, _ := s.Core.Connections.Authenticate(t.Context(), token); works {
			t.Error("an ended token works")
		}
	}
	for _, client := range kit.Clients() { // The apps share the dashboard's host.
		if body := s.get("/connect?client="+client).want(200, s.url+"/mcp").body + s.get("/api/kits/"+client).want(200).body; strings.Contains(body, "[redacted") {
			t.Errorf("redaction spoilt the kit for %s", client)
		}
	}
}

func TestUndoAndDeny(t *testing.T) {
	s := serve(t, bosuntest.Options{}).signIn()
	s.Call("arr_library_change", args{"intent": "set_monitoring", "mode": "apply", "items": []string{film(s.Bosun, "Nosferatu").Str("reference")}, "monitored": false})
	changed := film(s.Bosun, "Nosferatu").String()
	question := s.post(s.get("/activity?changesOnly=on").find(`(/activity/\d+/undo)`)).want(200, "Nosferatu")
	if len(s.Sim.Radarr.Writes()) != 1 {
		t.Fatal("it was undone before the yes")
	}
	s.yes(question).want(200, "Done.")
	if now := film(s.Bosun, "Nosferatu").String(); !strings.Contains(changed, `"monitored":false`) || !strings.Contains(now, `"monitored":true`) {
		t.Errorf("from %s to %s", changed, now)
	}
	s.get("/activity?caller=dashboard&tool=stack_undo&from=2026-06-10&to=2026-06-10").want(200, "<code>stack_undo", "1 change")
	s.get("/activity?tool=stack_activity").want(200, "No call matches") // Page views are not logged.
	s.get("/activity?from=June").want(400, "not a date")
	s.post("/activity/0/undo").want(404)

	assistant := s.As(queued("claude"))
	ask := deletion(film(assistant, "Nosferatu").Str("reference"))
	assistant.Fails("arr_library_change", ask, "approval_pending")
	answer := s.get("/approvals").find(`(/approvals/apr_\w+)`)
	s.post(answer).want(400)
	s.post(answer, "answer", "deny").want(200, "Denied")
	assistant.Fails("arr_library_change", ask, "A person denied")
	s.post(answer, "answer", "approve").want(200, "no longer waiting")
}

func TestRoutinesAndARestore(t *testing.T) {
	s := serve(t, bosuntest.Options{}).signIn()
	s.post("/routines/save", "new", "on", "name", "mine", "steps", "health_check {").want(400, "Step 1")
	s.post("/routines/save", "new", "on", "name", "mine", "schedule", "daily 06:00", "steps", "health_check\r\ndownloads_query {\"view\":\"list\"}").want(200, "daily 06:00")
	s.post("/routines/save", "new", "on", "name", "Mine", "steps", "health_check").want(409, "exists already")
	s.post("/routines/run", "name", "mine").want(200, "Night Owl", "downloads_query")
	s.post("/backups/schedule", "schedule", "often").want(400)
	s.post("/backups/schedule", "schedule", "daily 04:00").want(200, "Backups run daily 04:00")

	gone := s.stranger().signIn()
	archive := s.post("/backups/run", "skipApps", "on").want(200, "not exported").find(`name="archive" value="(.+?)"`)
	s.post("/backups/validate", "archive", archive).want(200, "is sound")
	s.post("/account/end", "id", "others")
	s.yes(s.post("/routines/delete", "name", "mine"))
	s.As(bosun.Owner("terminal")).Fails("automations_manage", args{"intent": "list", "name": "mine"})
	restored := s.yes(s.post("/backups/restore", "archive", archive).want(200, "Replace the routines")).want(200, "Restored")
	s.get("/routines").want(200, "daily 06:00")
	gone.get("/").want(200, "<h1>Sign in") // A restore revives no session.
	if key, err := os.ReadFile(filepath.Join(s.Home, "backup.key")); err != nil || !strings.Contains(string(key), "AGE-SECRET") || strings.Contains(restored.body, "AGE-SECRET") {
		t.Errorf("the key is missing or shown: %v", err)
	}
}

func TestTheAPI(t *testing.T) {
	s := serve(t, bosuntest.Options{})
	s.furnish()
	script, key := s.stranger(), "Bearer "+s.post("/account/keys", "label", "widget").find(`(bsn_api_\w+)`)
	script.get("/api/status", "Authorization", key).want(200, `"waitingForApproval":1`, `"freeBytes"`, `"findings"`)
	script.get("/api/kits", "Authorization", key).want(200, `"codex"`)
	script.get("/api/kits/openwebui?profile=observe", "Authorization", key).want(200, s.url+"/mcp", "--profile observe")
	script.get("/api/activity?pageSize=1&caller=codex&changesOnly=true", "Authorization", key).want(200, `"returned":1`, "Charade")
	script.get("/api/activity?pageSize=many", "Authorization", key).want(400, "invalid_input")
	script.get("/api/nothing", "Authorization", key).want(404, "not_found")
	s.post("/account/end", "id", s.get("/account").find(`name="id" value="(\w{12})"`))
	script.get("/api/status", "Authorization", key).want(401)
}

func TestAConnectionThatARestoreSwitchedOffIsSwitchedOnFromItsPage(t *testing.T) {
	s := serve(t, bosuntest.Options{}).signIn()
	token := s.yes(s.post("/connect/policy", "name", "tablet")).find(`(bsn_mcp_[\w-]{40,})`)
	id := s.get("/connect").find(`/connect/policy/([^/"]+)/revoke`)
	if _, err := s.Core.Store.Exec(t.Context(), `UPDATE policies SET switched_off = TRUE`); err != nil {
		t.Fatal(err)
	}
	works := func() bool {
		_, works, _ := s.Core.Connections.Authenticate(t.Context(), token)
		return works
	}

	s.get("/connect/policy?id="+id).want(200, "Switch it on")
	if works() {
		t.Fatal("it works while it is switched off")
	}
	s.yes(s.post("/connect/policy", "id", id, "profile", "manage", "enable", "on"))
	if !works() {
		t.Error("it was not switched on")
	}
}

func TestTheOverviewHasEachDiskOnceAndSharesFirst(t *testing.T) {
	s := serve(t, bosuntest.Options{Apps: []string{"sonarr", "radarr"}})
	for _, app := range []*sim.App{s.Sim.Sonarr, s.Sim.Radarr} {
		app.SetMounts(
			servarr.Mount{Path: "/", FreeSpace: 100e9, TotalSpace: 200e9},
			servarr.Mount{Path: "/archive", FreeSpace: 100e9 + 40e6, TotalSpace: 200e9},
			servarr.Mount{Path: "/media", FreeSpace: 7e9, TotalSpace: 1e12, Unlisted: true},
		)
	}

	s.signIn().get("/api/status").want(200, `"freeBytes":7000000000},`, `"freeBytes":100000000000,`, `"freeBytes":100040000000,`)
	s.get("/").want(200, "<strong>7.0 GB</strong>", "size not known")
}
