package bazarr

import "bosun/internal/config"

// App describes Bazarr.
var App = config.App{
	Name:    "bazarr",
	Title:   "Bazarr",
	Subject: "subtitles",
	New:     config.Constructor(New),

	APIPath:  "/api",
	Key:      config.APIKey,
	KeyPlace: "Settings > General",

	Port: 6767,
	Pages: []string{
		"/series", "/series/*", "/movies", "/movies/*", "/history/*", "/wanted/*", "/blacklist/*", "/settings/...", "/system/*",
		"/login",
	},
}
