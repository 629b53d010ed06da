package maintainerr

import "bosun/internal/config"

// App describes Maintainerr.
var App = config.App{
	Name:    "maintainerr",
	Title:   "Maintainerr",
	Subject: "clean-up rules",
	New:     config.Constructor(New),

	APIPath: "/api",
	Open:    true,

	Port: 6246,
}
