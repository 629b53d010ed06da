package tautulli

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Tautulli.
var App = config.App{
	Name:         "tautulli",
	Title:        "Tautulli",
	Subject:      "Plex history",
	Capabilities: media.KeepsHistory,
	New:          config.Constructor(New),

	APIPath:  "/api",
	Key:      config.APIKey,
	KeyPlace: "Settings > Web Interface",

	Port:          8181,
	Pages:         []string{"/libraries", "/library", "/users", "/user", "/graphs", "/info", "/search", "/sync", "/logs", "/support", "/auth/login"},
	PastedEndings: []string{"/home", "/history", "/settings"},
}
