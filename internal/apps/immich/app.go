package immich

import "bosun/internal/config"

// App describes Immich.
var App = config.App{
	Name:    "immich",
	Title:   "Immich",
	Subject: "photos",
	New:     config.Constructor(New),

	APIPath:  "/api",
	Key:      config.APIKey,
	KeyPlace: "Account Settings > API Keys",

	Port: 2283,
	Pages: []string{
		"/photos/...", "/albums/...", "/people/...", "/explore", "/places", "/map/...", "/search/...", "/favorites/...",
		"/archive/...", "/locked/...", "/trash/...", "/folders/...", "/tags/...", "/memory/...", "/memories/...",
		"/recently-added/...", "/partners/...", "/sharing", "/shared-links/...", "/utilities/...", "/workflows/...", "/user-settings",
		"/admin/...", "/auth/*",
	},
}
