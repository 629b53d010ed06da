package prowlarr

import (
	"fmt"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

func category(id int, name string, subcategories ...object) object {
	return object{"id": id, "name": name, "subCategories": append([]object{}, subcategories...)}
}

func (a *App) renderIndexer(ix indexer) object {
	plain, site := servarr.Plain, fmt.Sprintf("https://indexer%d.example/", ix.ID)
	fields := []servarr.Field{plain("baseUrl", site), plain("apiPath", "/api"), servarr.Masked("apiKey", "apiKey"), plain("additionalParameters", nil)}
	if ix.implementation == "Cardigann" {
		// A definition's fields are never masked.
		fields = []servarr.Field{
			plain("definitionFile", "harbourtracker"), plain("baseUrl", site), plain("username", host.SecretUsername),
			plain("password", host.SecretPassword), plain("cookie", "uid="+host.SecretCookie), plain("pid", host.SecretPasskey),
		}
	}
	fields = append(fields, a.limitFields(ix)...)
	if ix.Protocol == "torrent" {
		fields = append(fields, plain("torrentBaseSettings.seedRatio", 1.5))
	}
	own := object{
		"indexerUrls": []string{site}, "legacyUrls": []string{}, "definitionName": ix.implementation, "description": "A simulated indexer.",
		"language": "en-US", "encoding": "Unicode (UTF-8)", "enable": ix.enabled, "redirect": ix.Protocol == "usenet",
		"supportsRss": true, "supportsSearch": true, "supportsRedirect": true, "supportsPagination": true, "appProfileId": 1,
		"protocol": ix.Protocol, "privacy": "private", "priority": 25, "downloadClientId": 0,
		"added": "2024-02-11T09:30:00Z", "sortName": strings.ToLower(ix.Name),
		"capabilities": object{
			"limitsMax": 100, "limitsDefault": 100, "supportsRawSearch": false,
			"categories":   []object{category(2000, "Movies", category(2040, "Movies/HD")), category(5000, "TV", category(5040, "TV/HD"))},
			"searchParams": []string{"q"}, "tvSearchParams": []string{"q", "season", "ep"}, "movieSearchParams": []string{"q", "imdbId"},
			"musicSearchParams": []string{}, "bookSearchParams": []string{},
		},
	}
	if a.backedOff(ix) {
		own["status"] = ix.status()
	}
	return servarr.Provider(ix.ID, ix.Name, ix.implementation, own, fields...)
}

func (a *App) routeSettings() {
	provider, plain := servarr.Provider, servarr.Plain
	address := func(port int) string { return fmt.Sprintf("http://%s:%d", host.SecretHost, port) }
	a.ServeTags("flaresolverr", "private")
	a.ServeList("notification", func() []object { return []object{servarr.Discord()} })
	a.ServeList("applications", func() []object {
		application := func(id int, name string, port int, categories ...int) object {
			return provider(id, name, name, object{"syncLevel": "fullSync"}, plain("prowlarrUrl", address(9696)), plain("baseUrl", address(port)),
				servarr.Masked("apiKey", "apiKey"), plain("syncCategories", categories))
		}
		return []object{application(1, "Sonarr", 8989, 5000, 5040), application(2, "Radarr", 7878, 2000, 2040)}
	})
	a.ServeList("downloadclient", func() []object {
		own := func(protocol string) object {
			return object{"enable": true, "protocol": protocol, "priority": 1, "categories": []object{}, "supportsCategories": true}
		}
		host := plain("host", host.SecretHost)
		return []object{
			provider(1, "qBittorrent", "QBittorrent", own("torrent"), host, plain("useSsl", false), servarr.Username(), servarr.Masked("password", "password")),
			provider(2, "SABnzbd", "Sabnzbd", own("usenet"), host, plain("useSsl", false), servarr.Masked("apiKey", "apiKey")),
		}
	})
	a.ServeList("indexerproxy", func() []object {
		return []object{provider(1, "FlareSolverr", "FlareSolverr", object{"tags": []int{1}, "onHealthIssue": false},
			plain("host", address(8191)), plain("requestTimeout", 60))}
	})
	a.ServeList("appprofile", func() []object {
		return []object{{"id": 1, "name": "Standard", "enableRss": true, "enableAutomaticSearch": true, "enableInteractiveSearch": true, "minimumSeeders": 1}}
	})
}
