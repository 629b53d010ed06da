package seerr

import (
	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Address is where Seerr's settings say that another app is. The simulator never calls it.
type Address struct {
	Host      string
	Port      int
	Base, Key string
}

// forAdmin guards the routes that give away keys and addresses.
func forAdmin(handle func() reply) func(*call) reply {
	return func(c *call) reply {
		if !c.user.can(Admin) {
			return noRight
		}
		return handle()
	}
}

func (a *App) serverSettings(tv bool) reply {
	return ok(rest.Render(a.settings.servers(tv), nil, func(s Server) object {
		return object{
			"id": s.ID, "name": s.Name, "is4k": s.Is4K, "isDefault": s.IsDefault, "activeDirectory": s.Root, "activeProfileId": s.ProfileID,
			"hostname": s.Address.Host, "port": s.Address.Port, "useSsl": false, "baseUrl": s.Address.Base, "apiKey": s.Address.Key,
		}
	}))
}

func (a *App) jellyfinSettings() reply {
	if a.settings.Flavour == Overseerr {
		return invalid(404, "/api/v1/settings/jellyfin", "not found")
	}

	at := a.settings.Jellyfin
	return ok(object{"name": "Den", "ip": at.Host, "port": at.Port, "useSsl": false, "urlBase": at.Base, "apiKey": at.Key, "serverId": host.SecretGUID, "libraries": []object{}})
}

// plexSettings are those of a Seerr that has never been given a Plex.
func plexSettings() reply {
	return ok(object{"name": "", "ip": "", "port": 32400, "useSsl": false, "libraries": []object{}})
}
