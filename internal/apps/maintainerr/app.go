package maintainerr

import (
	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Maintainerr.
var App = config.App{
	Name:         "maintainerr",
	Title:        "Maintainerr",
	Subject:      "clean-up rules",
	Capabilities: media.KeepsExclusions,
	New:          config.Constructor(New),

	APIPath: "/api",
	Open:    true,

	Port:  6246,
	Pages: []string{"/overview", "/rules/...", "/collections/...", "/calendar", "/overlays/...", "/storage-metrics", "/settings/..."},
}
