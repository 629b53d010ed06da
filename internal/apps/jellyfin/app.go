package jellyfin

import (
	"time"

	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Jellyfin.
var App = config.App{
	Name:         "jellyfin",
	Title:        "Jellyfin",
	Subject:      "media server",
	Capabilities: media.ServesMedia,
	New:          config.Constructor(New),

	DefaultTimeout: 30 * time.Second,
	Key:            config.APIKey,
	KeyPlace:       "Dashboard > API Keys",

	Port:          8096,
	Pages:         []string{"/web/*.html"},
	PastedEndings: []string{"/web/index.html", "/web"},
	FixMatch:      "Identify",
	TitlePage:     "{public_url}/web/index.html#!/details?id={item}&serverId={server}",
}
