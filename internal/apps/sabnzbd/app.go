package sabnzbd

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes SABnzbd.
var App = config.App{
	Name:         "sabnzbd",
	Title:        "SABnzbd",
	ShortNames:   []string{"sab"},
	Subject:      "Usenet",
	Capabilities: media.DownloadsUsenet,
	New:          config.Constructor(New),

	Key:      config.APIKey,
	KeyPlace: "Config > General",

	Port:  8080,
	Pages: []string{"/config/...", "/wizard/...", "/login"},
}
