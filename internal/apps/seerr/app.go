package seerr

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Seerr.
var App = config.App{
	Name:         "seerr",
	Title:        "Seerr",
	FormerNames:  []string{"overseerr", "jellyseerr"},
	Subject:      "requests",
	Capabilities: media.TakesRequests,
	New:          config.Constructor(New),

	APIPath:         "/api/v1",
	AddressSuffix:   "BASE_URL",
	TimeoutVariable: "SEERR_REQUEST_TIMEOUT_MS",
	Options:         config.UserOption,
	Key:             config.APIKey,
	KeyPlace:        "Settings > General",

	Port: 5055,
	Pages: []string{
		"/discover/...", "/movie/*/...", "/tv/*/...", "/collection/*", "/person/*", "/search", "/requests", "/issues/...",
		"/blocklist", "/blacklist", "/users/...", "/profile/...", "/settings/...", "/login/...", "/setup",
	},
	Links: config.SettingsLinks,
}
