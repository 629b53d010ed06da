package seerr

import (
	"maps"
	"slices"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

const privateAddress = "https://" + host.SecretHost + ".example"

func (a *App) status(*call) reply {
	return ok(object{
		"version": [...]string{"3.1.0", "2.3.0", "1.35.0"}[a.settings.Flavour], "commitTag": "local",
		"updateAvailable": false, "commitsBehind": 0, "restartRequired": false,
	})
}

func (a *App) publicSettings(*call) reply {
	s := &a.settings
	out := object{
		"initialized": true, "applicationTitle": [...]string{"Seerr", "Jellyseerr", "Overseerr"}[s.Flavour], "applicationUrl": privateAddress,
		"hideAvailable": false, "localLogin": true, "originalLanguage": "", "cacheImages": false, "locale": "en", "newPlexLogin": true,
		"movie4kEnabled": s.server(false, true, nil) != nil, "series4kEnabled": s.server(true, true, nil) != nil, "partialRequestsEnabled": s.PartialRequests,
		"vapidPublic": host.SecretWebhook, "enablePushRegistration": false, "emailEnabled": false,
	}
	if s.Flavour == Overseerr {
		out["region"] = s.Region
		return ok(out)
	}
	maps.Copy(out, object{
		"mediaServerType": rest.If(s.usesEmby, 3, 2), "enableSpecialEpisodes": s.Specials, "jellyfinExternalHost": privateAddress, "jellyfinForgotPasswordUrl": privateAddress + "/forgot",
		"discoverRegion": s.Region, "streamingRegion": "US", "userEmailRequired": false,
	})
	if s.Flavour == Seerr {
		maps.Copy(out, object{"hideBlocklisted": false, "mediaServerLogin": true, "youtubeUrl": ""})
	}
	return ok(out)
}

func renderServer(tv bool, s Server) object {
	out := object{
		"id": s.ID, "name": s.Name, "is4k": s.Is4K, "isDefault": s.IsDefault, "activeDirectory": s.Root, "activeProfileId": s.ProfileID, "activeTags": []int{},
	}
	if tv {
		out["activeAnimeProfileId"], out["activeAnimeDirectory"] = s.ProfileID, "/"+host.SecretFolder+"/anime"
	}
	return out
}

func (a *App) listServers(tv bool) reply {
	return ok(rest.Render(a.settings.servers(tv), nil, func(s Server) object { return renderServer(tv, s) }))
}

func (a *App) getServer(tv bool, id int) reply {
	s := a.settings.server(tv, false, &id)
	switch {
	case s == nil:
		return refuse(404, rest.If(tv, "Sonarr server with provided ID does not exist.", "Radarr server with provided ID  does not exist."))
	case s.Health == Hanging, s.Health == Down && !tv:
		return reply{} // The Radarr route catches no error, so it never answers.
	case s.Health == Down:
		return refuse(500, "[Sonarr] Failed to retrieve system status: connect ECONNREFUSED "+host.SecretHost+":8989")
	}
	profiles, roots := a.library(tv).Choices()
	server := renderServer(tv, *s)
	out := object{
		"server":   server,
		"profiles": rest.Render(slices.Sorted(maps.Keys(profiles)), nil, func(id int) object { return object{"id": id, "name": profiles[id]} }),
		"rootFolders": rest.Render(roots, nil, func(path string) object {
			return object{"id": slices.Index(roots, path) + 1, "path": path, "freeSpace": int64(3_500_000_000_000)}
		}),
		"tags": []object{{"id": 1, "label": "2-" + host.SecretUsername}},
	}
	if tv {
		out["languageProfiles"], server["activeAnimeTags"] = nil, []int{}
	}
	return ok(out)
}

func (a *App) serviceErrors(tv bool) []object {
	failing := slices.DeleteFunc(slices.Clone(a.settings.servers(tv)), func(s Server) bool { return s.Health != Down && s.Health != Hanging })
	return rest.Render(failing, nil, func(s Server) object { return object{"id": s.ID, "name": s.Name} })
}
