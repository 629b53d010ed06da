package deluge

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Deluge.
var App = config.App{
	Name:         "deluge",
	Title:        "Deluge",
	Subject:      "torrents",
	Capabilities: media.DownloadsTorrents,
	New:          config.Constructor(New),

	KeyPlace: "web interface preferences",
	Login:    config.PasswordAlone,

	Port:          8112,
	PastedEndings: []string{"/json"},
}
