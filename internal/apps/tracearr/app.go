package tracearr

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Tracearr.
var App = config.App{
	Name:         "tracearr",
	Title:        "Tracearr",
	Subject:      "viewing history",
	Capabilities: media.KeepsHistory,
	New:          config.Constructor(New),

	APIPath:  "/api",
	Key:      config.APIKey,
	KeyPlace: "Settings",

	Port: 3000,
	Pages: []string{
		"/map", "/history", "/activity", "/stats/*", "/library/...", "/users/...", "/rules", "/violations", "/settings/...",
		"/api-docs", "/login", "/setup",
	},
	PastedEndings: []string{"/api/v1/public", "/api/v2/public"},
}
