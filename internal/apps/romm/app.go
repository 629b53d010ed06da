package romm

import "bosun/internal/config"

// App describes RomM.
var App = config.App{
	Name:    "romm",
	Title:   "RomM",
	Subject: "games",
	New:     config.Constructor(New),

	APIPath:  "/api",
	Key:      config.Token,
	KeyPlace: "client tokens page",
	Login:    config.UserAndPassword,

	Port: 8080,
	Pages: []string{
		"/platforms", "/platform/*", "/collections", "/collection/...", "/rom/*/...", "/search", "/scan", "/upload", "/activity",
		"/user/*", "/user-interface", "/library-management", "/scan-settings", "/metadata-sources", "/client-api-tokens",
		"/administration", "/server-stats", "/logs", "/console/...", "/login", "/setup",
	},
}
