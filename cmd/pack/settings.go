package main

import (
	"strings"

	"bosun/internal/apps"
	"bosun/internal/config"
)

// setting is a variable that a host may ask its user for. All are optional.
type setting struct {
	variable, title, help string
	secret                bool
}

// settings follows apps.All, so that a new app reaches the packages by itself.
func settings() []setting {
	all := []setting{{
		variable: "BOSUN_MCP_PROFILE", title: "Profile",
		help: "What the assistant may do: observe, manage (if blank), admin or unrestricted, which never asks before it deletes.",
	}, {
		variable: "BOSUN_MCP_GROUPS", title: "Tool groups",
		help: "The groups to offer, separated by commas. Leave it blank for all.",
	}}
	for _, app := range apps.All {
		if app.AddressVariable != "" {
			all = append(all, setting{variable: app.AddressVariable, title: app.Title + " address", help: "The engine's socket, as unix://PATH, or a socket proxy, as tcp://HOST:PORT. Leave it blank to keep containers off."})
			continue
		}
		prefix, place := strings.ToUpper(app.Name)+"_", "See "+app.Title+"'s "+app.KeyPlace+"."
		all = append(all, setting{variable: prefix + "URL", title: app.Title + " address", help: "With http:// or https://, and the port. Leave it blank if you do not use " + app.Title + "."})
		if app.Key != "" {
			all = append(all, setting{variable: prefix + app.Key, title: app.Title + " " + app.KeyName(), help: place, secret: true})
		}
		if app.Key != "" && app.Login != config.NoLogin {
			place = "Only if you give no key or token."
		}
		if app.Login == config.UserAndPassword {
			all = append(all, setting{variable: prefix + "USERNAME", title: app.Title + " username", help: place})
		}
		if app.Login != config.NoLogin {
			all = append(all, setting{variable: prefix + "PASSWORD", title: app.Title + " password", help: place, secret: true})
		}
	}
	return all
}
