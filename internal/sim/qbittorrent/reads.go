package qbittorrent

import (
	"net/http"
	"strings"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/rest"
)

// read reports whether route is one of the reads.
func (a *App) read(s *world, route string, w http.ResponseWriter, r *http.Request) bool {
	switch route {
	case "app/version":
		downloader.Say(w, http.StatusOK, "v"+s.Version)
	case "app/defaultSavePath":
		downloader.Say(w, http.StatusOK, downloader.Folder)
	case "app/preferences":
		downloader.Send(w, preferences(s))
	case "torrents/categories":
		downloader.Send(w, categories(s))
	case "torrents/info":
		items := s.Items
		if hashes := r.FormValue("hashes"); hashes != "" { // Blank is every torrent.
			items = chosen(s, hashes)
		}
		downloader.Send(w, a.rows(s, items))
		clear(a.lagging)
	case "sync/maindata":
		down, up := s.Speeds()
		downLimit, upLimit := s.Limits()
		torrents := a.rows(s, s.Items)
		torrents.ByID = true
		downloader.Send(w, object{"rid": 1, "full_update": true, "torrents": torrents, "trackers": object{downloader.Tracker: []string{}}, "server_state": object{
			"connection_status": s.Connection, "dl_info_speed": down, "up_info_speed": up, "dl_rate_limit": *downLimit, "up_rate_limit": *upLimit,
			"use_alt_speed_limits": s.Alternative, "queueing": !s.Unordered, "global_ratio": "1.20", "free_space_on_disk": rest.If(a.measured, s.Free, 0),
		}})
		a.measured = true
	case "torrents/properties", "torrents/trackers":
		switch i := s.Find(strings.ToLower(r.FormValue("hash"))); {
		case i == nil:
			downloader.Say(w, http.StatusNotFound, "Not Found")
		case route == "torrents/trackers":
			downloader.Send(w, trackers(s, i))
		default:
			properties := object{"save_path": i.SavePath, "comment": downloader.Tracker, "share_ratio": i.Ratio, "total_size": i.Size}
			if s.Version >= "4.5.1" {
				properties["is_private"] = i.Private && i.Phase != downloader.NoMetadata
			}
			downloader.Send(w, properties)
		}
	default:
		return false
	}
	return true
}

func trackers(s *world, i *item) (rows []object) {
	for _, name := range []string{"DHT", "PeX", "LSD"} {
		rows = append(rows, object{"url": "** [" + name + "] **", "tier": -1, "status": rest.If(i.Private, 0, 2), "msg": rest.If(i.Private, "This torrent is private", "")})
	}
	status := rest.If(i.Paused, 1, 2)
	if i.TrackerMessage != "" {
		status = rest.If(s.Version >= "5.2", 5, 4)
	}
	return append(rows, object{"url": downloader.Tracker, "tier": 0, "status": status, "msg": i.TrackerMessage})
}

func state(s *world, i *item) string {
	direction := rest.If(i.Done(), "UP", "DL")
	switch {
	case i.Phase == downloader.Failed:
		return rest.If(i.Done(), "missingFiles", "error")
	case i.Phase == downloader.Unpacking:
		return "moving"
	case i.Phase == downloader.Checking:
		return "checking" + direction
	case i.Paused:
		return rest.If(s.Version >= "5", "stopped", "paused") + direction
	case i.Phase == downloader.NoMetadata:
		return "metaDL"
	case i.Phase == downloader.Waiting:
		return "queued" + direction
	case i.Forced:
		return "forced" + direction
	case s.DownSpeed(i) > 0:
		return "downloading"
	case s.UpSpeed(i) > 0:
		return "uploading"
	}
	return "stalled" + direction
}

func (a *App) rows(s *world, items []*item) downloader.Rows {
	positions := s.Positions()
	return downloader.Rows{Items: items, Row: func(held *item) object {
		i := new(*held)
		if paused, lags := a.lagging[held]; lags {
			i.Paused = paused
		}
		row := object{
			"hash": i.ID, "infohash_v1": i.ID, "name": i.Name, "state": state(s, i), "category": i.Category, "tags": strings.Join(i.Tags, ", "), "magnet_uri": i.Magnet(),
			"save_path": i.SavePath, "content_path": i.ContentPath, "priority": rest.If(s.Unordered, 0, positions[held]),
			"progress": i.Progress(), "size": i.Size, "total_size": i.Size + i.Unwanted, "amount_left": i.Left, "completed": i.Size - i.Left,
			"dlspeed": s.DownSpeed(i), "upspeed": s.UpSpeed(i), "eta": s.SecondsLeft(i, 8640000),
			"added_on": i.Added.Unix(), "completion_on": downloader.Unix(i.Completed, -1), "last_activity": i.LastActivity.Unix(),
			"time_active": int64((s.Now.Sub(i.Added) - i.Waited).Seconds()),
			"ratio":       i.Ratio, "seeding_time": int64(i.SeedTime.Seconds()), "max_ratio": rest.If(i.RatioGoal > 0, i.RatioGoal, -1),
			"max_seeding_time": rest.If(i.SeedGoal > 0, int64(i.SeedGoal.Minutes()), -1),
			"num_seeds":        rest.If(s.DownSpeed(i) > 0, 12, 0), "num_leechs": rest.If(s.UpSpeed(i) > 0, 1, 0),
			"tracker": rest.If(i.TrackerMessage == "" && !i.Paused, downloader.Tracker, ""), "trackers_count": 1,
		}
		addLimits(row, s, i)
		if s.Version >= "5" {
			row["private"] = rest.If[any](i.Phase == downloader.NoMetadata, nil, i.Private)
		}
		return row
	}}
}
