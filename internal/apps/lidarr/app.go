package lidarr

import (
	"bosun/internal/apps/servarr"
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Lidarr.
var App = servarr.Describe(config.App{
	Name:         "lidarr",
	Title:        "Lidarr",
	Subject:      "music",
	Capabilities: media.ManagesMusic,
	New:          config.Constructor(New),

	APIPath: "/api/v1",
	Options: config.DefaultsOption,

	Port:  8686,
	Pages: []string{"/artist/*", "/album/*", "/add/search", "/unmapped", "/calendar", "/activity/*", "/wanted/*"},
})
