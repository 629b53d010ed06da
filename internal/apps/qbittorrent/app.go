package qbittorrent

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes qBittorrent.
var App = config.App{
	Name:         "qbittorrent",
	Title:        "qBittorrent",
	ShortNames:   []string{"qb", "qbt", "qbit"},
	Subject:      "torrents",
	Capabilities: media.DownloadsTorrents,
	New:          config.Constructor(New),

	APIPath:  "/api/v2",
	Key:      config.APIKey,
	KeyPlace: "Options > WebUI",
	Login:    config.UserAndPassword,
	Open:     true,

	Port:  8080,
	Pages: []string{"/index.html"},
}
