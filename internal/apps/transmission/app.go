package transmission

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Transmission.
var App = config.App{
	Name:         "transmission",
	Title:        "Transmission",
	Subject:      "torrents",
	Capabilities: media.DownloadsTorrents,
	New:          config.Constructor(New),

	APIPath:  "/transmission",
	KeyPlace: "remote access settings",
	Login:    config.UserAndPassword,
	Open:     true,

	Port:          9091,
	Pages:         []string{"/transmission/web/index.html"},
	PastedEndings: []string{"/transmission/rpc", "/transmission/web"},
}
