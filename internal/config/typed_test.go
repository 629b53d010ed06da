package config_test

import (
	"strings"
	"testing"

	"bosun/internal/apps"
	"bosun/internal/config"
)

func TestPastedPagesAreDropped(t *testing.T) {
	for name, pages := range map[string][]string{
		"sonarr":       {"/settings/general", "/series/wanted", "/activity/queue", "/add/new?term=a", "/login?returnUrl=%2F", "/system/logs/files/update", "/Calendar/"},
		"radarr":       {"/movie/653", "/add/discover", "/collections", "/wanted/missing", "/settings"},
		"prowlarr":     {"/search?query=a", "/indexers/stats", "/settings/applications", "/system/status"},
		"lidarr":       {"/artist/0383dadf", "/add/search", "/settings/general"},
		"bazarr":       {"/series", "/series/12", "/wanted/movies", "/history/series", "/settings/general", "/system/providers"},
		"seerr":        {"/discover/movies/genre/12", "/tv/1399/cast", "/requests?filter=all", "/settings/main", "/users/3/settings/main"},
		"qbittorrent":  {"/#/", "/index.html"},
		"transmission": {"/transmission/web/", "/transmission/web/#upload", "/transmission/web/index.html"},
		"deluge":       {"/#"},
		"sabnzbd":      {"/config/general/#apikey_display", "/login/"},
		"nzbget":       {"/#Config-SECURITY", "/index.html"},
		"plex":         {"/web/index.html#!/", "/web/index.html#!/settings/web/general", "/library/metadata/12?X-Plex-Token=abc"},
		"jellyfin":     {"/web/index.html#!/", "/web/#/dashboard/keys", "/web/index.html?start=wizard#!/home.html"},
		"emby":         {"/web/index.html#!/home", "/web/index.html#!/item?id=12&serverId=ab", "/web/#!/apikeys"},
		"immich":       {"/photos", "/albums/1f/photos/2e", "/user-settings?isOpen=api-keys", "/auth/login?continue=%2Fphotos"},
		"romm":         {"/platform/3", "/rom/9/ejs", "/client-api-tokens"},
		"maintainerr":  {"/overview", "/collections/2/exclusions", "/rules/edit/1", "/settings/main"},
		"tautulli":     {"/home", "/settings#tabs_tabs-web_interface", "/info?rating_key=5", "/auth/login?redirect_uri=/"},
		"tracearr":     {"/stats/users", "/library/storage", "/settings/servers"},
		"bookorbit":    {"/library/1", "/book/7/edit", "/settings/admin/users"},
	} {
		app, _ := apps.All.Of(name)
		for _, page := range append(pages, "", "/") {
			for _, base := range []string{"http://nas:1234", "https://media.example/" + name + "-2", "http://[::1]:1234/apps/Media"} {
				readings, err := app.ParseTyped(base + page)
				if err != nil || readings[len(readings)-1].String() != base {
					t.Errorf("%s at %s%s: %v, %v; want %[2]s", name, base, page, readings, err)
				}
			}
		}
	}
}

func TestTypedAddresses(t *testing.T) {
	for _, test := range []struct{ app, text, want string }{
		{app: "sonarr", text: " nas:8989/sonarr/settings/general ", want: "http://nas:8989/sonarr"},
		{app: "sonarr", text: "nas.lan/login?returnUrl=http://nas.lan/", want: "http://nas.lan"},
		{app: "sonarr", text: "http://nas/series", want: "http://nas/series"},
		{app: "sonarr", text: "http://nas/series/settings/general", want: "http://nas/series"},
		{app: "sonarr", text: "httpd.lan:8989", want: "http://httpd.lan:8989"},
		{app: "sonarr", text: "http.lan", want: "http://http.lan"},
		{app: "sonarr", text: "http://http:8989", want: "http://http:8989"},
		{app: "prowlarr", text: "http://nas/search/api/v1", want: "http://nas/search"},
		{app: "docker", text: "/run/engine.sock", want: "unix:///run/engine.sock"},
		{app: "docker", text: "tcp://proxy:2375", want: "http://proxy:2375"},
	} {
		app, _ := apps.All.Of(test.app)
		readings, err := app.ParseTyped(test.text)
		if err != nil || readings[len(readings)-1].String() != test.want {
			t.Errorf("%q: %v, %v; want %s", test.text, readings, err, test.want)
		}
	}
}

func TestMistypedAddressesAreRefusedWithTheFix(t *testing.T) {
	sonarr, _ := apps.All.Of("sonarr")
	for _, text := range []string{
		"http:/nas:8989", "HTTPS:/nas", "http:nas", "http:8989", "http//nas:8989", "https//nas.lan", "http/nas.lan", `http:\\nas`, "http;//nas.lan", "http.//nas",
		"http: //nas", "htp:/nas", "htp//nas.lan", "htp://nas", "://nas", "//nas", "http:///nas", "http://http://nas", "http://https://nas", "http://http//nas", "http://",
	} {
		if readings, err := sonarr.ParseTyped(text); err == nil || !strings.Contains(err.Error(), "Write it as http://host:1234") {
			t.Errorf("%q: %v, %v", text, readings, err)
		}
	}

	docker, _ := apps.All.Of("docker")
	for _, text := range []string{"tcp:/proxy:2375", "unix:/run/engine.sock"} {
		if readings, err := docker.ParseTyped(text); err == nil || !strings.Contains(err.Error(), "tcp://host:2375") {
			t.Errorf("%q: %v, %v", text, readings, err)
		}
	}

	plex, _ := apps.All.Of("plex")
	if readings, err := plex.ParseTyped("https://app.plex.tv/desktop/#!/"); err == nil || !strings.Contains(err.Error(), "server's own address") {
		t.Errorf("plex.tv's page: %v, %v", readings, err)
	}
}

func TestSettingsKeepAddressesAsTheyAre(t *testing.T) {
	load := func(address string) (*config.Settings, error) {
		return config.FromEnvironment(apps.All, []string{"PROWLARR_URL=" + address, "PROWLARR_API_KEY=key"})
	}

	settings, err := load("http://nas/search")
	if err != nil || settings.Instances[0].URL.Path != "/search" || len(settings.Warnings) != 0 {
		t.Errorf("a URL base with a page's name: %+v, %v", settings, err)
	}

	settings, err = load("http://http:/nas")
	if err != nil || len(settings.Warnings) != 1 || !strings.Contains(settings.Warnings[0], "PROWLARR_URL has its scheme twice") {
		t.Errorf("a doubled scheme: %+v, %v", settings, err)
	}

	if _, err := load("http:/nas"); err == nil || !strings.Contains(err.Error(), "Write it as http://host:1234") {
		t.Errorf("one slash: %v", err)
	}
}
