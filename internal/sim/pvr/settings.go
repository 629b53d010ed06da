package pvr

import (
	"path"
	"slices"

	"bosun/internal/sim/host"
	"bosun/internal/sim/servarr"
)

const (
	torrentClient = "qBittorrent"
	usenetClient  = "SABnzbd"
)

func indexers() []servarr.Indexer {
	return []servarr.Indexer{
		{ID: 1, Name: "Lantern News (Prowlarr)", Protocol: "usenet"},
		{ID: 2, Name: "Harbour Tracker (Prowlarr)", Protocol: "torrent"},
		{ID: 3, Name: "Open Reel (Prowlarr)", Protocol: "torrent"},
	}
}

func (a *App) routeSettings() {
	a.routeDisks()
	a.ServeTags("favourites", "kids", "4k", a.word("anime", "silent"))

	a.downloadConfig = object{
		"id": 1, "downloadClientWorkingFolders": "_UNPACK_|_FAILED_", "enableCompletedDownloadHandling": true,
		"autoRedownloadFailed": true, "autoRedownloadFailedFromInteractiveSearch": true,
	}
	a.mediaManagement = object{
		"id": 1, "recycleBin": "", "recycleBinCleanupDays": 7, "downloadPropersAndRepacks": "preferAndUpgrade",
		"deleteEmptyFolders": false, "fileDate": "none", "rescanAfterRefresh": "always", "copyUsingHardlinks": true,
		"skipFreeSpaceCheckWhenImporting": false, "minimumFreeSpaceWhenImporting": 100, "enableMediaInfo": true,
	}
	a.ServeSettings("config/downloadclient", a.downloadConfig)
	a.ServeSettings("config/mediamanagement", a.mediaManagement)
	if !a.tv {
		a.metadataConfig = object{"id": 1, "certificationCountry": "us"}
		a.ServeSettings("config/metadata", a.metadataConfig)
	}

	a.routeHealth()
	a.routeProviders()
	a.routeRules()
}

func (a *App) routeProviders() {
	provider, plain, masked := servarr.Provider, servarr.Plain, servarr.Masked
	a.ServeList("indexer", func() []object {
		own := func(protocol string, searches bool) object {
			return object{
				"enableRss": true, "enableAutomaticSearch": searches, "enableInteractiveSearch": searches,
				"supportsRss": true, "supportsSearch": searches, "protocol": protocol, "priority": 25, "downloadClientId": 0,
			}
		}
		categories := []int{2000, 2040}
		if a.tv {
			categories = []int{5030, 5040}
		}
		list := servarr.Map(indexers(), func(ix servarr.Indexer) object {
			fields := []servarr.Field{
				plain("baseUrl", "http://"+host.SecretHost+":9696/"), plain("apiPath", "/api"), masked("apiKey", "apiKey"),
				plain("categories", categories), plain("additionalParameters", nil),
			}
			if a.tv {
				fields = append(fields, plain("animeCategories", []int{5070}))
			}
			if ix.Protocol == "usenet" {
				return provider(ix.ID, ix.Name, "Newznab", own(ix.Protocol, true), fields...)
			}
			fields = append(fields, plain("minimumSeeders", 1), plain("seedCriteria.seedRatio", 1.5), plain("seedCriteria.seedTime", nil))
			return provider(ix.ID, ix.Name, "Torznab", own(ix.Protocol, true), fields...)
		})
		return append(list, provider(4, "Night Owl (Prowlarr)", "TorrentRssIndexer", own("torrent", false),
			plain("baseUrl", "https://tracker.example/rss?passkey="+host.SecretPasskey), plain("cookie", "uid="+host.SecretCookie)))
	})
	a.importCategory = "imported"
	a.ServeList("downloadclient", func() []object {
		own := func(protocol string, priority int) object {
			return object{"enable": true, "protocol": protocol, "priority": priority, "removeCompletedDownloads": true, "removeFailedDownloads": true}
		}
		host, category := plain("host", host.SecretHost), plain(a.word("tvCategory", "movieCategory"), a.word("tv", "movies"))
		return []object{
			provider(1, torrentClient, "QBittorrent", own("torrent", 1), host, plain("port", 8080), plain("useSsl", false),
				servarr.Username(), masked("password", "password"), category,
				plain(a.word("tvImportedCategory", "movieImportedCategory"), a.importCategory), plain("initialState", 0), plain("sequentialOrder", false)),
			provider(2, usenetClient, "Sabnzbd", own("usenet", 1), host, plain("port", 8085), plain("useSsl", false), masked("apiKey", "apiKey"), category),
			provider(3, "Seedbox", "Transmission", own("torrent", 2), host, plain("port", 9091), servarr.Username(), masked("password", "password"), plain("addPaused", false)),
		}
	})
	a.ServeList("notification", func() []object {
		return []object{servarr.Discord(), provider(2, "Home automation", "Webhook", object{"onGrab": false, "onDownload": true},
			plain("url", "https://hooks.example/"+host.SecretWebhook), plain("method", 1),
			plain("headers", []object{{"key": "Authorization", "value": "Bearer " + host.SecretPassword}}))}
	})
	a.ServeList("importlist", func() []object {
		own := object{"rootFolderPath": a.roots[0], "qualityProfileId": profile1080, "listType": "plex", "listOrder": 1, "minRefreshInterval": "06:00:00"}
		own[a.word("enableAutomaticAdd", "enableAuto")] = true
		if !a.tv {
			own["enabled"] = true
		}
		return []object{provider(1, "Watchlist", "PlexRssImport", own, plain("url", "https://rss.example/"+host.SecretPasskey))}
	})
	a.ServeList("metadata", func() []object {
		return []object{provider(1, "Kodi (XBMC) / Emby", "XbmcMetadata", object{"enable": false}, plain(a.noun+"Metadata", true))}
	})
}

// releaseProfile rejects the releases whose names have one of its terms.
type releaseProfile struct {
	name    string
	ignored []string
}

func (a *App) routeRules() {
	a.ServeList("customformat", func() []object {
		return []object{{"id": 1, "name": a.format.name, "includeCustomFormatWhenRenaming": false, "specifications": []object{{
			"name": a.format.rule, "implementation": "ReleaseGroupSpecification", "implementationName": "Release Group",
			"negate": false, "required": false, "fields": []servarr.Field{servarr.Plain("value", "^"+a.format.group+"$")},
		}}}}
	})
	a.releaseProfile = releaseProfile{name: "No burned-in subtitles", ignored: []string{"hardsub"}}
	a.ServeList("releaseprofile", func() []object {
		return []object{{"id": 1, "name": a.releaseProfile.name, "enabled": true, "required": []string{}, "ignored": a.releaseProfile.ignored, "indexerId": 0, "tags": []int{}}}
	})
	a.ServeList("delayprofile", func() []object {
		return []object{{
			"id": 1, "enableUsenet": true, "enableTorrent": true, "preferredProtocol": "usenet", "usenetDelay": 0, "torrentDelay": 120,
			"bypassIfHighestQuality": true, "bypassIfAboveCustomFormatScore": false, "minimumCustomFormatScore": 0, "order": 2147483647, "tags": []int{},
		}}
	})
	a.addPathMapping("/data/", "/downloads/")
	a.ServeList("remotepathmapping", func() []object { return a.pathMappings })

	route := a.word("importlistexclusion", "exclusions")
	a.ServeList(route, func() []object { return a.exclusions })
	a.Route("GET "+route+"/paged", func(r *request) reply {
		return servarr.Paged(servarr.ReadPage(r), slices.Clone(a.exclusions), func(x object) object { return x },
			servarr.By("id", func(x object) int { return x["id"].(int) }))
	})
}

func (a *App) excluded(m *metadata) bool {
	return slices.ContainsFunc(a.exclusions, func(x object) bool { return x[a.word("tvdbId", "tmdbId")] == m.externalID })
}

func (a *App) exclude(m *metadata) {
	if a.excluded(m) {
		return
	}
	row := object{"tmdbId": m.externalID, "movieTitle": m.name, "movieYear": m.year}
	if a.tv {
		row = object{"tvdbId": m.externalID, "title": m.name}
	}
	row["id"] = len(a.exclusions) + 1
	a.exclusions = append(a.exclusions, row)
}

// rootOf falls back to the parent folder for a title outside every root.
func (a *App) rootOf(folder string) string {
	for _, root := range a.roots {
		if servarr.Inside(root, folder) {
			return root
		}
	}
	return path.Dir(folder)
}
