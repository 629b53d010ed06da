package cli_test

import (
	"strings"
	"testing"

	"bosun/internal/sim"
)

func TestSetupTakesThePageThatTheBrowserShows(t *testing.T) {
	for _, test := range []struct{ app, base, page string }{
		{app: "sonarr", page: "/settings/general"},
		{app: "sonarr", base: "/sonarr", page: "/settings/general"},
		{app: "jellyfin", base: "/jellyfin", page: "/web/index.html#!/"},
		{app: "emby", page: "/web/index.html#!/home"},
		{app: "emby", base: "/media", page: "/web/index.html#!/home"},
		{app: "sabnzbd", base: "/sabnzbd", page: "/config/general/"},
		// These URL bases are also pages.
		{app: "prowlarr", base: "/search"},
		{app: "sonarr", base: "/series", page: "/calendar"},
	} {
		m := newMachine(t, sim.Options{URLBase: test.base, Emby: true})
		app, _ := m.simulated().Instance(test.app)

		m.pipe(app.APIKey.Reveal(), "setup", test.app, "--url", app.URL.String()+test.page, "--api-key-file", "-").want(0)
		m.run("setup", test.app, "--url", app.URL.String(), "--no-test").want(0)

		if saved := m.savedAs(test.app).URL; *saved != *app.URL {
			t.Errorf("%+v: saved %s, want %s", test, saved, app.URL)
		}
	}
}

func TestAnAddressWithOneSlashIsRefused(t *testing.T) {
	m := bareMachine(t)

	m.run("setup", "maintainerr", "--url", "http:/127.0.0.1:6246", "--no-test").want(1, "two slashes", "Write it as http://host:1234")

	if text := m.settingsText(); text != "" {
		t.Errorf("saved: %s", text)
	}
}

func TestDoctorNamesIgnoredVariables(t *testing.T) {
	m := machineWithApps(t)
	m.env = append(m.env, "RADARR4K_URL=http://never-shown", "RADARR4K_API_KEY=never-shown")
	working := m.run("doctor").want(0, "RADARR4K_URL is ignored. Use RADARR_4K_URL.", "RADARR4K_API_KEY is ignored. Use RADARR_4K_API_KEY.")

	m = bareMachine(t)
	m.env = append(m.env, "OVERSEERR_URL=http://never-shown", "SEERR_API_KEY=never-shown")
	failing := m.run("doctor").want(1, "OVERSEERR_URL is ignored. Use SEERR_URL.", "SEERR_URL is missing")

	if printed := working.stdout + working.stderr + failing.stdout + failing.stderr; strings.Contains(printed, "never-shown") {
		t.Errorf("a value is shown:\n%s", printed)
	}
}
