package config

import (
	"time"

	"bosun/internal/lists"
)

// App describes how one kind of app is configured.
type App struct {
	Name  string
	Title string
	// APIPath is appended to the address, and forgiven when pasted with it.
	APIPath string
	// TimeoutVariable, if any, overrides DefaultTimeout for every instance of the app.
	TimeoutVariable string
	DefaultTimeout  time.Duration

	// Key is what the app calls its key in a variable's name, or blank if it has none.
	Key string
	// KeyPlace says where a person finds the credential.
	KeyPlace string
	Login    Login
	// Open is set when the app may be used with no credential.
	Open bool
}

// Login is the kind of sign-in that an app takes.
type Login int

// The kinds.
const (
	NoLogin Login = iota
	UserAndPassword
	PasswordAlone
)

// Docker is the name of the container engine's instance, which may be Podman.
const Docker = "docker"

const (
	apiKey = "API_KEY"
	token  = "TOKEN"
	// Apps on a home network answer in far less, and a hanging one holds up a whole health check.
	usualTimeout = 15 * time.Second
)

// Apps lists the apps that can be configured, in the order results use.
var Apps = []App{
	servarr("sonarr", "Sonarr", "/api/v3"),
	servarr("radarr", "Radarr", "/api/v3"),
	servarr("prowlarr", "Prowlarr", "/api/v1"),
	servarr("lidarr", "Lidarr", "/api/v1"),
	{Name: "bazarr", Title: "Bazarr", APIPath: "/api", Key: apiKey, KeyPlace: "Settings > General"},
	{Name: "seerr", Title: "Seerr", APIPath: "/api/v1", Key: apiKey, KeyPlace: "Settings > General", TimeoutVariable: "SEERR_REQUEST_TIMEOUT_MS"},
	{Name: "qbittorrent", Title: "qBittorrent", APIPath: "/api/v2", Key: apiKey, Login: UserAndPassword, Open: true, KeyPlace: "Options > WebUI"},
	{Name: "transmission", Title: "Transmission", APIPath: "/transmission", Login: UserAndPassword, Open: true, KeyPlace: "remote access settings"},
	{Name: "deluge", Title: "Deluge", Login: PasswordAlone, KeyPlace: "web interface preferences"},
	{Name: "sabnzbd", Title: "SABnzbd", Key: apiKey, KeyPlace: "Config > General"},
	{Name: "nzbget", Title: "NZBGet", Login: UserAndPassword, KeyPlace: "Settings > Security"},
	{Name: "plex", Title: "Plex", Key: token, KeyPlace: "View XML link (X-Plex-Token)", DefaultTimeout: 30 * time.Second},
	{Name: "jellyfin", Title: "Jellyfin", Key: apiKey, KeyPlace: "Dashboard > API Keys", DefaultTimeout: 30 * time.Second},
	{Name: "immich", Title: "Immich", APIPath: "/api", Key: apiKey, KeyPlace: "Account Settings > API Keys"},
	{Name: "romm", Title: "RomM", APIPath: "/api", Key: token, Login: UserAndPassword, KeyPlace: "client tokens page"},
	{Name: "maintainerr", Title: "Maintainerr", APIPath: "/api", Open: true},
	{Name: "tracearr", Title: "Tracearr", APIPath: "/api", Key: apiKey, KeyPlace: "Settings"},
	{Name: "bookorbit", Title: "BookOrbit", APIPath: "/api/v1", Login: UserAndPassword, KeyPlace: "sign-in page"},
	{Name: Docker, Title: "Docker", Open: true},
}

func servarr(name, title, apiPath string) App {
	return App{
		Name: name, Title: title, APIPath: apiPath, Key: apiKey, KeyPlace: "Settings > General",
		TimeoutVariable: "ARR_UPSTREAM_TIMEOUT_MS", DefaultTimeout: 30 * time.Second,
	}
}

// AppOf returns the app that an instance's name belongs to.
func AppOf(instance string) (App, bool) {
	return lists.Find(Apps, func(app App) bool { return app.owns(instance) })
}

// pastedEndings are the paths that people copy along with an app's address.
func (a App) pastedEndings() []string {
	own := map[string][]string{
		"transmission": {"/transmission/rpc", "/transmission/web"},
		"deluge":       {"/json"},
		"nzbget":       {"/jsonrpc"},
		"plex":         {"/web/index.html", "/web"},
		"jellyfin":     {"/web/index.html", "/web"},
		"tracearr":     {"/api/v1/public", "/api/v2/public"},
	}
	// Any version's, since /api/v3 is pasted for Prowlarr too.
	return append(own[a.Name], "/api/v1", "/api/v2", "/api/v3", "/api", a.APIPath)
}

// AppNames lists the names of all apps.
func AppNames() []string {
	return lists.Map(Apps, func(app App) string { return app.Name })
}
