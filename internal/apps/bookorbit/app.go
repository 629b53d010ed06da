package bookorbit

import "bosun/internal/config"

// App describes BookOrbit.
var App = config.App{
	Name:    "bookorbit",
	Title:   "BookOrbit",
	Subject: "books",
	New:     config.Constructor(New),

	APIPath:  "/api/v1",
	KeyPlace: "sign-in page",
	Login:    config.UserAndPassword,

	Port: 3000,
	Pages: []string{
		"/library/*", "/book/*/...", "/read/*/*", "/authors/...", "/series/...", "/collection/*", "/smart-scope/*", "/book-dock",
		"/statistics", "/achievements", "/tools/...", "/settings/...", "/login", "/setup",
	},
}
