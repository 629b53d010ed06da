// Package emby describes Emby. Jellyfin was forked from it, so its adapter is a dialect of Jellyfin's.
package emby

import (
	"time"

	"bosun/internal/apps/jellyfin"
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Emby. Its /emby is no APIPath, because a proxy's URL base of that name must stay in links.
var App = config.App{
	Name:         "emby",
	Title:        "Emby",
	Subject:      "media server",
	Capabilities: media.ServesMedia,
	New:          config.Constructor(jellyfin.NewEmby),

	DefaultTimeout: 30 * time.Second,
	Key:            config.APIKey,
	KeyPlace:       "Manage Emby Server > Advanced > API Keys",

	Port:          8096,
	Pages:         []string{"/web/*.html"},
	PastedEndings: []string{"/web/index.html", "/web"},
	Images:        []string{"embyserver", "embyserver_arm64v8", "embyserver_arm32v7"},
	FixMatch:      "Identify",
	TitlePage:     "{public_url}/web/index.html#!/item?id={item}&serverId={server}",
}
