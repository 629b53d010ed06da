package servarr

import (
	"time"

	"bosun/internal/config"
	"bosun/internal/media"
)

// The apps' names.
const (
	Sonarr   = "sonarr"
	Radarr   = "radarr"
	Prowlarr = "prowlarr"
)

// SonarrApp describes Sonarr.
var SonarrApp = Describe(config.App{
	Name:           Sonarr,
	Title:          "Sonarr",
	Subject:        "series",
	Capabilities:   media.ManagesSeries,
	MinimumVersion: "4.0.19.2979",
	New:            config.Constructor(New),

	APIPath: "/api/v3",
	Options: config.DefaultsOption,

	Port:  8989,
	Pages: []string{"/series/*", "/add/new", "/add/import/...", "/calendar", "/activity/*", "/wanted/*", "/statistics"},
})

// RadarrApp describes Radarr.
var RadarrApp = Describe(config.App{
	Name:           Radarr,
	Title:          "Radarr",
	Subject:        "films",
	Capabilities:   media.ManagesFilms,
	MinimumVersion: "6.3.0.10514",
	New:            config.Constructor(New),

	APIPath: "/api/v3",
	Options: config.DefaultsOption,

	Port:  7878,
	Pages: []string{"/movie/*", "/collections", "/add/new", "/add/discover", "/add/import/...", "/calendar", "/activity/*", "/wanted/*"},
})

// ProwlarrApp describes Prowlarr.
var ProwlarrApp = Describe(config.App{
	Name:           Prowlarr,
	Title:          "Prowlarr",
	Subject:        "indexers",
	Capabilities:   media.ManagesIndexers,
	MinimumVersion: "2.5.2.5491",
	New:            config.Constructor(New),

	APIPath: "/api/v1",

	Port:  9696,
	Pages: []string{"/search", "/history", "/indexers/stats"},
	Links: config.ProviderLinks,
})

// Describe completes a descriptor with what every app of the family has.
func Describe(app config.App) config.App {
	app.Capabilities |= media.MakesBackups
	app.Options |= config.VersionOption
	app.TimeoutVariable = "ARR_UPSTREAM_TIMEOUT_MS"
	app.DefaultTimeout = 30 * time.Second
	app.Key = config.APIKey
	app.KeyPlace = "Settings > General"
	app.ConfigXML = true
	app.Pages = append(app.Pages, "/login", "/settings/...", "/system/*/...")

	return app
}
