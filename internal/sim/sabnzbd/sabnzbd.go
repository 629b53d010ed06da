// Package sabnzbd simulates SABnzbd's API. Its version is 5.0.4 at first; as
// 3.7.1 it has no time_added and lists the jobs in post-processing whatever
// ids are asked for. Most numbers are strings, failures have status 200, the
// version needs no key, every job that is not paused says Downloading, a bare
// limit up to 100 is a percentage, and "all" as an id deletes everything.
package sabnzbd

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

type (
	world  = downloader.World
	item   = downloader.Item
	object = downloader.Object
)

// App is the simulated SABnzbd.
type App struct{ *downloader.Client }

// New returns the app, as the client of sources.
func New(config host.Config, sources ...downloader.Source) *App {
	a := &App{}
	a.Client = downloader.New("sabnzbd", "5.0.4", true, config, a.serve, sources...)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string {
	return []string{"SABNZBD_URL=" + a.URL, "SABNZBD_API_KEY=" + a.Password}
}

func (a *App) serve(s *world, path string, w http.ResponseWriter, r *http.Request) {
	switch key := r.FormValue("apikey"); {
	case path != "api":
		http.NotFound(w, r)
	case r.FormValue("mode") == "version":
		downloader.Send(w, object{"version": s.Version})
	case key != a.Password:
		s.FailedLogins++
		downloader.Say(w, http.StatusForbidden, rest.If(key == "", "API Key Required", "API Key Incorrect"))
	default:
		downloader.Send(w, call(s, r))
	}
}

func inQueue(i *item) bool { return !i.Ended() && i.Phase != downloader.Unpacking }

func number(r *http.Request, name string) int {
	return max(rest.Int(r.FormValue(name), 0), 0)
}

func call(s *world, r *http.Request) object {
	value, erase := r.FormValue("value"), r.FormValue("del_files") == "1"
	ids := strings.Split(value, ",")
	switch operation := strings.TrimSpace(r.FormValue("mode") + " " + r.FormValue("name")); operation {
	case "queue":
		return object{"queue": queue(s, number(r, "start"), number(r, "limit"))}
	case "history":
		return object{"history": history(s, r)}
	case "get_config":
		return object{"config": object{"misc": object{"complete_dir": downloader.Folder}}}
	case "pause", "resume":
		s.Held = operation == "pause"
	case "config speedlimit":
		digits, inKiB := strings.CutSuffix(value, "K")
		// With no line speed set, a percentage is ignored.
		if limit, _ := strconv.ParseInt(digits, 10, 64); inKiB || limit == 0 || limit > 100 {
			s.DownLimit = limit * rest.If[int64](inKiB, 1024, 1)
		}
	case "queue pause", "queue resume":
		for _, i := range s.Select(func(i *item) bool { return inQueue(i) && slices.Contains(ids, i.ID) }) {
			i.Paused = operation == "queue pause"
		}
	case "switch":
		jobs, i, place := s.Select(inQueue), s.Find(value), number(r, "value2")
		if !slices.Contains(jobs, i) || place >= len(jobs) || jobs[place] == i {
			return object{"result": object{"position": -1, "priority": 0}}
		}
		s.Move(i, place == 0)
		return object{"result": object{"position": place, "priority": 0}}
	case "queue delete":
		var removed []string
		for _, i := range s.Select(func(i *item) bool {
			return inQueue(i) && (strings.EqualFold(value, "all") || slices.Contains(ids, i.ID))
		}) {
			s.Remove(i, erase)
			removed = append(removed, i.ID)
		}
		return object{"status": removed != nil, "nzo_ids": removed}
	case "history delete":
		for _, i := range s.History() {
			if strings.EqualFold(value, "all") || strings.EqualFold(value, historyStatus(i)) || slices.Contains(ids, i.ID) {
				s.Remove(i, erase && i.Phase == downloader.Failed)
			}
		}
	default:
		return object{"status": false, "error": "not implemented"}
	}
	return object{"status": true}
}

func page(items []*item, start, limit int) []*item {
	return rest.Window(items, start, cmp.Or(limit, len(items)))
}

func scaled(bytes int64, shift int) string {
	return fmt.Sprintf("%.2f", float64(bytes)/float64(int64(1)<<shift))
}

func added(s *world, i *item, row object) object {
	if s.Version >= "4" {
		row["time_added"] = i.Added.Unix()
	}
	return row
}

func queue(s *world, start, limit int) object {
	jobs := s.Select(inQueue)
	speed, _ := s.Speeds()
	paused := s.Held || s.PausedToUnpack()
	return object{
		"version": s.Version, "paused": paused, "status": rest.If(paused, "Paused", rest.If(speed > 0, "Downloading", "Idle")),
		"kbpersec": scaled(speed, 10), "speedlimit_abs": strconv.FormatInt(s.DownLimit, 10), "noofslots": len(jobs), "noofslots_total": len(jobs),
		"diskspace1": scaled(s.Free, 30), "diskspace2": scaled(s.Free, 30), "diskspacetotal1": "2000.00", "diskspacetotal2": "2000.00",
		"slots": downloader.Rows{Items: page(jobs, start, limit), Row: func(i *item) object {
			status, left := rest.If(i.Phase == downloader.Checking, "Checking", "Downloading"), s.SecondsLeft(i, 0)
			if i.Paused || s.Held {
				status = rest.If(i.Paused, "Paused", "Queued")
			}
			return added(s, i, object{
				"nzo_id": i.ID, "filename": i.Name, "status": status, "cat": cmp.Or(i.Category, "*"), "priority": "Normal",
				"password": rest.If(i.NoPassword, "", host.SecretPassword),
				"mb":       scaled(i.Size, 20), "mbleft": scaled(i.Left, 20), "percentage": strconv.Itoa(int(i.Progress() * 100)), "labels": append([]string{}, i.Labels...),
				"timeleft": fmt.Sprintf("%d:%02d:%02d", left/3600, left/60%60, left%60),
			})
		}},
	}
}

func historyStatus(i *item) string {
	return rest.If(i.Phase == downloader.Failed, "Failed", rest.If(i.Phase == downloader.Unpacking, "Extracting", "Completed"))
}

func history(s *world, r *http.Request) object {
	busy := s.Select(func(i *item) bool { return i.Phase == downloader.Unpacking })
	ids := r.FormValue("nzo_ids")
	jobs := slices.DeleteFunc(append(busy, s.History()...), func(i *item) bool {
		return ids != "" && !slices.Contains(strings.Split(ids, ","), i.ID) && (s.Version >= "4" || i.Ended())
	})
	return object{"noofslots": len(jobs), "version": s.Version, "slots": downloader.Rows{
		Items: page(jobs, number(r, "start"), cmp.Or(number(r, "limit"), 10)),
		Row: func(i *item) object {
			source := "https://" + host.SecretHost + "/getnzb?apikey=" + host.SecretIndexerKey
			return added(s, i, object{
				"nzo_id": i.ID, "name": i.Name, "status": historyStatus(i), "category": cmp.Or(i.Category, "*"), "fail_message": i.Error,
				"storage": rest.If(i.Ended(), i.ContentPath, ""), "bytes": i.Size, "completed": i.LastActivity.Unix(),
				"url": source, "url_info": source, "password": host.SecretPassword, "stage_log": []object{{"name": "Source", "actions": []string{source}}},
			})
		},
	}}
}
