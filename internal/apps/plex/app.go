package plex

import (
	"time"

	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Plex.
var App = config.App{
	Name:         "plex",
	Title:        "Plex",
	Subject:      "media server",
	Capabilities: media.ServesMedia,
	New:          config.Constructor(New),

	DefaultTimeout: 30 * time.Second,
	Key:            config.Token,
	KeyPlace:       "View XML link (X-Plex-Token)",

	Port:          32400,
	PastedEndings: []string{"/web/index.html", "/web"},
	Images:        []string{"pms-docker"},
	FixMatch:      "Fix Match",
}
