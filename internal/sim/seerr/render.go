package seerr

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

func stamp(t time.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

// mediaCode is the status in this flavour's numbers.
func (a *App) mediaCode(status MediaStatus) MediaStatus {
	switch flavour := a.settings.Flavour; {
	case flavour == Overseerr && status == Deleted:
		return 6
	case flavour == Overseerr && status == Blocklisted, flavour == Jellyseerr && status == Deleted:
		return Unknown
	}
	return status
}

func (a *App) requestCode(status RequestStatus) RequestStatus {
	return rest.If(a.settings.Flavour == Jellyseerr && status == Completed, Approved, status)
}

// renderUser gives away all that Seerr does. Lists leave out the user's settings.
func (a *App) renderUser(id int, withSettings bool) any {
	u := a.users[id]
	if u == nil {
		return nil
	}
	since := stamp(time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC))
	out := rest.Fill(object{
		"id": id, "email": Email(id), "username": rest.OrNull(u.Username), "displayName": cmp.Or(u.Username, u.ServerName, Email(id)),
		"permissions": u.Permissions, "userType": 2, "avatar": privateAddress + "/avatar", "createdAt": since, "updatedAt": since,
		"movieQuotaLimit": rest.OrNull(u.MovieQuota), "movieQuotaDays": rest.If[any](u.MovieQuota > 0, quotaDays, nil),
		"tvQuotaLimit": rest.OrNull(u.SeasonQuota), "tvQuotaDays": rest.If[any](u.SeasonQuota > 0, quotaDays, nil),
	}, nil, "recoveryLinkExpirationDate plexId plexUsername")
	// A local user who gave no name has a blank one.
	if u.Username == "" && u.ServerName == "" {
		out["username"] = ""
	}
	if u.PlexID != 0 {
		out["plexId"] = u.PlexID
		out["plexUsername"] = cmp.Or(u.ServerName, u.Username)
	}
	count := 0
	for _, r := range a.requests {
		count += rest.If(r.By == id, 1, 0)
	}
	if out["requestCount"] = count; a.settings.Flavour == Overseerr {
		out["plexUsername"] = rest.OrNull(u.ServerName)
	} else {
		maps.Copy(out, object{"jellyfinUsername": rest.OrNull(u.ServerName), "jellyfinUserId": rest.OrNull(u.JellyfinID), "warnings": []string{}, "avatarETag": nil, "avatarVersion": nil})
	}
	if a.settings.Flavour == Jellyseerr {
		maps.Copy(out, object{"jellyfinAuthToken": host.SecretCookie, "jellyfinDeviceId": host.SecretGUID, "plexToken": host.SecretCookie})
	}
	if withSettings {
		settings := rest.Fill(object{"id": id, "locale": "en", "notificationTypes": object{"email": 8190}}, nil,
			"discoverRegion streamingRegion originalLanguage pushoverSound telegramMessageThreadId telegramSendSilently watchlistSyncMovies watchlistSyncTv")
		out["settings"] = rest.Fill(settings, host.SecretWebhook, "pgpKey discordId pushbulletAccessToken pushoverApplicationToken pushoverUserKey telegramChatId")
	}
	return out
}

func (a *App) renderRecord(m *record) object {
	created := stamp(m.created)
	out := rest.Fill(object{
		"id": m.id, "mediaType": rest.If(m.title.TV, "tv", "movie"), "tmdbId": m.title.TMDB, "tvdbId": rest.OrNull(m.tvdb),
		"status": a.mediaCode(m.in(false)), "status4k": a.mediaCode(m.in(true)), "downloadStatus": []object{}, "downloadStatus4k": []object{},
		"createdAt": created, "updatedAt": created, "lastSeasonChange": stamp(m.seasonArrived), "mediaAddedAt": created,
	}, nil, "imdbId serviceId serviceId4k externalServiceId externalServiceId4k externalServiceSlug externalServiceSlug4k ratingKey ratingKey4k jellyfinMediaId jellyfinMediaId4k")
	if m.libraryID4K != 0 {
		maps.Copy(out, object{
			"serviceId4k": m.server4K, "externalServiceId4k": m.libraryID4K, "externalServiceSlug4k": host.SecretFolder,
			"serviceUrl4k": fmt.Sprint(privateAddress, "/", m.libraryID4K),
		})
	}
	if m.libraryID != 0 {
		maps.Copy(out, object{"serviceId": 0, "externalServiceId": m.libraryID, "externalServiceSlug": host.SecretFolder, "serviceUrl": fmt.Sprint(privateAddress, "/", m.libraryID)})
	}

	switch status := m.in(false); {
	case status == Processing && m.libraryID != 0:
		out["downloadStatus"] = []object{{"title": host.SecretFolder + ".1080p.WEB-DL", "downloadId": host.SecretTorrentID, "status": "downloading"}}
	case status != Available && status != Partial:
	case a.settings.Flavour == Overseerr:
		out["ratingKey"] = host.SecretGUID
		out["plexUrl"] = privateAddress + "/web"
	default:
		out["jellyfinMediaId"] = host.SecretGUID
		out["mediaUrl"] = privateAddress + "/web"
	}
	return out
}

func (a *App) renderRecordWithSeasons(m *record) object {
	out := a.renderRecord(m)
	out["seasons"] = a.renderSeasons(m)
	return out
}

func (a *App) renderSeasons(m *record) []object {
	return rest.Render(slices.Sorted(maps.Keys(m.Seasons)), nil, func(n int) object {
		return object{
			"id": m.id*100 + n, "seasonNumber": n, "status": a.mediaCode(m.Seasons[n].in(false)), "status4k": a.mediaCode(m.Seasons[n].in(true)),
			"createdAt": stamp(m.created), "updatedAt": stamp(m.created),
		}
	})
}

// renderRequest sends the users' settings and the title's seasons only with a request that is read alone.
func (a *App) renderRequest(r *Request, alone bool) object {
	created, status, m := stamp(r.Created), a.requestCode(r.Status), a.records[r.Title]
	info := a.renderRecord(m)
	if alone {
		info["seasons"] = a.renderSeasons(m)
	}
	return object{
		"id": r.ID, "status": status, "type": rest.If(r.Title.TV, "tv", "movie"), "is4k": r.Is4K, "createdAt": created, "updatedAt": created,
		"serverId": r.ServerID, "profileId": r.ProfileID, "rootFolder": r.RootFolder, "languageProfileId": r.LanguageProfileID, "tags": nil, "isAutoRequest": false,
		"requestedBy": a.renderUser(r.By, alone), "modifiedBy": a.renderUser(r.modifiedBy, alone), "media": info, "seasonCount": len(r.Seasons),
		"seasons": rest.Render(r.Seasons, nil, func(n int) object {
			return object{"id": r.ID*100 + n, "seasonNumber": n, "status": status, "createdAt": created, "updatedAt": created}
		}),
	}
}

func (a *App) renderIssue(i Issue, m *record) object {
	created, by := stamp(i.created), a.renderUser(i.By, false)
	return object{
		"id": i.id, "issueType": i.Type, "status": rest.If(i.Resolved, 2, 1), "problemSeason": i.Season, "problemEpisode": i.Episode,
		"createdAt": created, "updatedAt": created, "createdBy": by, "media": a.renderRecord(m), "modifiedBy": nil,
		"comments": []object{{"id": i.id, "message": cmp.Or(i.Message, "Write to me at "+Email(i.By)), "user": by, "createdAt": created, "updatedAt": created}},
	}
}
