// Package deluge simulates the JSON-RPC of Deluge 2's web interface. Every
// answer has status 200. It starts, and restarts, with no daemon attached, and
// until one is the daemon's methods are unknown. Pausing an empty list pauses
// everything, a torrent in error is at 100%, and failures hold a traceback.
package deluge

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"sync/atomic"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

type (
	world  = downloader.World
	item   = downloader.Item
	object = downloader.Object
)

// App is the simulated Deluge.
type App struct {
	*downloader.Client
	// DaemonDown stops the daemon behind the web interface, and NoLabels disables the Label plugin.
	DaemonDown, NoLabels atomic.Bool

	// attachedIn is one more than the epoch in which the daemon was attached.
	attachedIn int
	labels     []string
}

func New(config host.Config) *App {
	a := &App{labels: []string{"music"}}
	a.Client = downloader.New("deluge", "2.0.3", false, config, a.serve)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"DELUGE_URL=" + a.URL, "DELUGE_PASSWORD=" + a.Password} }

type failure struct {
	Message string `json:"message"`
	Code    int    `json:"code"`
}

func raise(class, text string) failure {
	return failure{fmt.Sprintf("Failure: [Failure instance: Traceback: <class 'deluge.error.%s'>: %s\n/usr/lib/%s/rpcserver.py:326:dispatch\n]",
		class, text, host.SecretStackFrame), 4}
}

type params []jsontext.Value

func param[T any](p params, n int) (value T) {
	if n < len(p) {
		_ = json.Unmarshal(p[n], &value) // Python takes what it is given.
	}
	return value
}

func (a *App) serve(s *world, path string, w http.ResponseWriter, r *http.Request) {
	if path != "json" {
		http.NotFound(w, r)
		return
	}
	var request struct {
		Method string `json:"method"`
		Params params `json:"params"`
		ID     any    `json:"id"`
	}
	session := http.Cookie{Name: "_session_id", Value: fmt.Sprint(host.SecretCookie, s.Epoch), Path: "/json"}
	given, _ := r.Cookie(session.Name)
	attached := a.attachedIn == s.Epoch+1 && !a.DaemonDown.Load()
	var result any
	switch {
	case r.Header.Get("Content-Type") != "application/json" || json.UnmarshalRead(r.Body, &request) != nil:
		result = failure{"JSONException: Invalid JSON request", 5}
	case request.Method == "auth.login" && param[string](request.Params, 0) == a.Password:
		http.SetCookie(w, &session)
		result = true
	case request.Method == "auth.login":
		s.FailedLogins++
		result = false
	case !attached && !strings.HasPrefix(request.Method, "web."), a.NoLabels.Load() && strings.HasPrefix(request.Method, "label."):
		result = failure{"Unknown method", 2}
	case given == nil || given.Value != session.Value:
		result = failure{"Not authenticated", 1}
	case request.Method == "web.connected":
		result = attached
	default:
		result = a.call(s, request.Method, request.Params)
	}
	answer := object{"result": result, "error": nil, "id": request.ID}
	if _, failed := result.(failure); failed {
		answer["result"], answer["error"] = nil, result
	}
	downloader.Send(w, answer)
}

func kib(bytes int64) float64 { return rest.If(bytes > 0, float64(bytes)/1024, -1) }

func (a *App) call(s *world, method string, p params) any {
	switch method {
	case "web.get_hosts":
		return [][]any{{"c0ffee", host.SecretHost, 58846, downloader.Username}}
	case "web.connect":
		if param[string](p, 0) == "c0ffee" && !a.DaemonDown.Load() {
			a.attachedIn = s.Epoch + 1
			return []string{"core.get_torrents_status", "daemon.get_version"}
		}
	case "daemon.get_version":
		return s.Version
	case "core.get_config_values":
		all := object{"max_download_speed": kib(s.DownLimit), "max_upload_speed": kib(s.UpLimit), "download_location": downloader.Folder}
		return only(all, param[[]string](p, 0))
	case "core.set_config":
		for key, limit := range map[string]*int64{"max_download_speed": &s.DownLimit, "max_upload_speed": &s.UpLimit} {
			if value, given := param[map[string]float64](p, 0)[key]; given {
				*limit = int64(max(value, 0) * 1024)
			}
		}
	case "core.get_session_status":
		down, up := s.Speeds()
		all := object{"payload_download_rate": float64(down) + 0.25, "payload_upload_rate": up, "net.has_incoming_connections": rest.If(s.Connection == "connected", 1, 0)}
		return only(all, param[[]string](p, 0))
	case "core.get_free_space":
		return s.Free
	case "core.get_enabled_plugins":
		return rest.If(a.NoLabels.Load(), nil, []string{"Label"})
	case "label.get_labels":
		return a.labels
	case "label.add":
		if slices.Contains(a.labels, param[string](p, 0)) {
			return raise("WrappedException", "Label already exists")
		}
		a.labels = append(a.labels, strings.ToLower(param[string](p, 0)))
	default:
		return a.callOnTorrents(s, method, p)
	}
	return nil
}

func (a *App) callOnTorrents(s *world, method string, p params) any {
	var each func(*item)
	hashes := param[[]string](p, 0)
	switch method {
	case "core.get_torrents_status":
		wanted := param[map[string][]string](p, 0)["id"]
		return a.rows(s, s.Select(func(i *item) bool { return wanted == nil || slices.Contains(wanted, i.ID) }), param[[]string](p, 1))
	case "core.add_torrent_magnet":
		i, fresh := s.AddMagnet(param[string](p, 0))
		if i == nil {
			return raise("AddTorrentError", "Unable to add magnet, invalid magnet info: "+param[string](p, 0))
		} else if !fresh {
			return raise("AddTorrentError", "Torrent already in session ("+i.ID+").")
		}
		return i.ID
	case "core.remove_torrent", "label.set_torrent":
		i := s.Find(param[string](p, 0))
		switch label := param[string](p, 1); {
		case i == nil:
			return raise("InvalidTorrentError", "torrent_id "+param[string](p, 0)+" not in session.")
		case method == "core.remove_torrent":
			s.Remove(i, param[bool](p, 1))
			return true
		case !slices.Contains(a.labels, label):
			return raise("WrappedException", "Unknown Label")
		default:
			i.Category = label
			return nil
		}
	case "core.pause_torrents", "core.resume_torrents":
		each = func(i *item) { i.Paused = method == "core.pause_torrents" }
	case "core.force_recheck":
		each = func(i *item) { i.Rechecks++ }
	case "core.force_reannounce":
		each = func(i *item) { i.Reannounces++ }
	case "core.queue_top", "core.queue_bottom":
		each = func(i *item) { s.Move(i, method == "core.queue_top") }
	default:
		return failure{"Unknown method", 2}
	}
	everything := len(hashes) == 0 && strings.HasSuffix(method, "_torrents")
	for _, i := range s.Select(func(i *item) bool { return everything || slices.Contains(hashes, i.ID) }) {
		each(i)
	}
	return nil
}

// only drops the keys that it does not know.
func only(all object, keys []string) object {
	some := make(object, len(keys))
	for _, key := range keys {
		if value, known := all[key]; known {
			some[key] = value
		}
	}
	return some
}

func state(i *item) string {
	if i.Paused && i.Phase != downloader.Failed {
		return "Paused"
	}
	if word, ok := map[downloader.Phase]string{downloader.Failed: "Error", downloader.Checking: "Checking", downloader.Waiting: "Queued", downloader.Unpacking: "Moving"}[i.Phase]; ok {
		return word
	}
	return rest.If(i.Done(), "Seeding", "Downloading")
}

func (a *App) rows(s *world, items []*item, keys []string) downloader.Rows {
	positions := s.Positions()
	return downloader.Rows{Items: items, ByID: true, Row: func(i *item) object {
		failed := i.Phase == downloader.Failed
		all := object{
			"name": i.Name, "state": state(i), "message": rest.If(failed, i.Error, "OK"), "download_location": i.SavePath,
			"queue": positions[i] - 1, "progress": rest.If(failed, 100, i.Progress()*100), "total_wanted": i.Size,
			"total_done": i.Size - i.Left + i.Unwanted, "total_remaining": i.Left, "total_size": i.Size + i.Unwanted,
			"download_payload_rate": s.DownSpeed(i), "upload_payload_rate": s.UpSpeed(i), "eta": s.SecondsLeft(i, 0),
			"time_added": i.Added.Unix(), "completed_time": downloader.Unix(i.Completed, 0), "time_since_transfer": s.Now.Sub(i.LastActivity).Seconds(),
			"private": i.Private && i.Phase != downloader.NoMetadata, "ratio": rest.If(i.Left == i.Size, -1, i.Ratio), "seeding_time": i.SeedTime.Seconds(),
			"is_auto_managed": !i.Forced, "stop_at_ratio": i.RatioGoal > 0, "stop_ratio": rest.If(i.RatioGoal > 0, i.RatioGoal, 2),
			"num_seeds": rest.If(s.DownSpeed(i) > 0, 12, 0), "num_peers": rest.If(s.UpSpeed(i) > 0, 1, 0),
			"tracker_status": rest.If(i.TrackerMessage == "", "Announce OK", "Error: "+i.TrackerMessage),
			"tracker":        downloader.Tracker, "trackers": []object{{"url": downloader.Tracker, "tier": 0}},
		}
		if !a.NoLabels.Load() {
			all["label"] = i.Category
		}
		return only(all, keys)
	}}
}
