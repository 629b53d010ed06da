package nzbget

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes NZBGet.
var App = config.App{
	Name:         "nzbget",
	Title:        "NZBGet",
	Subject:      "Usenet",
	Capabilities: media.DownloadsUsenet,
	New:          config.Constructor(New),

	KeyPlace: "Settings > Security",
	Login:    config.UserAndPassword,

	Port:          6789,
	Pages:         []string{"/index.html"},
	PastedEndings: []string{"/jsonrpc"},
}
