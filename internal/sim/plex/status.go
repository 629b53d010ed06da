package plex

import (
	"net/http"
	"slices"
	"strconv"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// accountID is 1 for the owner, and the plex.tv id for anyone else.
func accountID(user *shelf.User) int {
	if user.ID == 1 {
		return 1
	}
	return 7_000_000 + user.ID
}

func (a *App) accounts(w *world, _ *http.Request) (int, any) {
	all := []object{{"id": 0, "key": "/accounts/0", "name": ""}}
	for _, user := range w.Users {
		if a.access[user.Name].Pending {
			continue
		}
		all = append(all, object{"id": accountID(user), "key": "/accounts/" + strconv.Itoa(accountID(user)), "name": user.Name, "thumb": avatar})
	}
	return container(list("Account", all))
}

const avatar = "https://" + host.SecretHost + ".example/users/" + host.SecretGUID + "/avatar"

func sessions(w *world, r *http.Request) (int, any) {
	return paged(r, w.Streams, func(s *shelf.Stream) object {
		state, location := "playing", "lan"
		if s.Paused {
			state = "paused"
		}
		if s.Remote {
			location = "wan"
		}
		record := describe(s.Item)
		record["librarySectionID"], record["sessionKey"], record["viewOffset"] = strconv.Itoa(s.Item.Library.ID), strconv.Itoa(s.ID), offset(s.Item, s.Percent)
		record["User"] = object{"id": strconv.Itoa(accountID(s.User)), "title": s.User.Name, "thumb": avatar}
		record["Session"] = object{"id": host.SecretCookie, "bandwidth": 4200, "location": location}
		record["Player"] = object{
			"title": host.SecretUsername + "'s TV", "product": "Plex for Android (TV)", "state": state, "local": !s.Remote, "relayed": s.Relayed,
			"address": host.SecretHost, "remotePublicAddress": host.SecretHost, "machineIdentifier": host.SecretGUID,
		}
		record["Media"].([]object)[0]["bitrate"] = s.OutputKbps()
		if s.Transcode || s.Remux {
			record["TranscodeSession"] = transcodeSession(s)
		}
		return record
	})
}

func transcodeSession(s *shelf.Stream) object {
	session := object{
		"key": "/transcode/sessions/" + host.SecretCookie, "throttled": false, "speed": 1.7000000476837158, "transcodeHwRequested": true,
		"sourceVideoCodec": "hevc", "sourceAudioCodec": "eac3", "videoCodec": "hevc", "audioCodec": "eac3", "videoDecision": "copy", "audioDecision": "copy",
	}
	if s.Transcode {
		session["videoDecision"], session["videoCodec"] = "transcode", "h264"
	}
	if s.Slow || s.Throttled {
		session["speed"] = 0.6
		session["throttled"] = s.Throttled
	}
	if s.Hardware {
		session["transcodeHwDecoding"] = "vaapi"
		session["transcodeHwEncoding"] = "vaapi"
	}
	if s.BurnIn {
		session["subtitleDecision"] = "burn"
	}
	return session
}

func (a *App) history(w *world, r *http.Request) (int, any) {
	if w.HistoryBroken {
		return refusal(http.StatusInternalServerError)
	}
	query, user := r.URL.Query(), a.viewer(w, r)
	excludes := func(filter string, ids ...int) bool {
		return query.Has(filter) && !slices.Contains(ids, rest.Int(query.Get(filter), 0))
	}
	plays := slices.DeleteFunc(slices.Clone(w.History), func(p shelf.Play) bool {
		ids := []int{p.Item.ID}
		if p.Item.Series != nil {
			ids = append(ids, p.Item.Series.ID)
		}
		return user != w.Users[0] && p.User != user || excludes("accountID", accountID(p.User)) ||
			excludes("librarySectionID", p.Item.Library.ID) || excludes("metadataItemID", ids...)
	})
	slices.SortStableFunc(plays, func(a, b shelf.Play) int { return a.At.Compare(b.At) })
	if query.Get("sort") == "viewedAt:desc" {
		slices.Reverse(plays)
	}
	return paged(r, plays, func(p shelf.Play) object { return historyRow(w, p) })
}

func historyRow(w *world, p shelf.Play) object {
	item := p.Item
	row := object{
		"historyKey": "/status/sessions/history/" + strconv.Itoa(item.ID+p.User.ID), "librarySectionID": strconv.Itoa(item.Library.ID),
		"title": item.Name, "type": typeName(item.Kind), "viewedAt": p.At.Unix(), "accountID": accountID(p.User), "deviceID": p.User.ID,
	}
	if item.Year != 0 {
		row["originallyAvailableAt"] = strconv.Itoa(item.Year) + "-06-01"
	}
	if item.Series != nil {
		row["grandparentTitle"], row["parentIndex"], row["index"] = item.Series.Name, item.Season, item.Number
	}
	if w.Item(item.ID) == nil {
		return row
	}
	row["ratingKey"], row["key"] = strconv.Itoa(item.ID), key(item)
	// Some servers leave the series out; here every other row does.
	if item.Series != nil && item.Number%2 == 1 {
		row["grandparentKey"] = key(item.Series)
	}
	return row
}
