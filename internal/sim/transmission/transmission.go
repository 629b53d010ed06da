// Package transmission simulates Transmission's RPC. Its version is 4.1.3 at
// first; as 3.00 it answers an unknown field with 0 and takes no labels with an
// addition. Every call needs the session id that a 409 hands out, a call
// without ids is about every torrent, and an unknown id is a success.
package transmission

import (
	"fmt"
	"net/http"
	"slices"

	"github.com/go-json-experiment/json"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

type (
	world  = downloader.World
	item   = downloader.Item
	object = downloader.Object
)

// App is the simulated Transmission.
type App struct{ *downloader.Client }

func New(config host.Config) *App {
	a := &App{}
	a.Client = downloader.New("transmission", "4.1.3", false, config, a.serve)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string {
	return []string{"TRANSMISSION_URL=" + a.URL, "TRANSMISSION_USERNAME=" + downloader.Username, "TRANSMISSION_PASSWORD=" + a.Password}
}

type arguments struct {
	IDs         []any    `json:"ids"`
	Fields      []string `json:"fields"`
	Labels      []string `json:"labels"`
	Filename    string   `json:"filename"`
	Path        string   `json:"path"`
	WithData    bool     `json:"delete-local-data"`
	Down        *int64   `json:"speed-limit-down"`
	Up          *int64   `json:"speed-limit-up"`
	DownLimited *bool    `json:"speed-limit-down-enabled"`
	UpLimited   *bool    `json:"speed-limit-up-enabled"`
	AltDown     *int64   `json:"alt-speed-down"`
	AltUp       *int64   `json:"alt-speed-up"`
}

func page(w http.ResponseWriter, status int) {
	w.Header().Set("Content-Type", "text/html; charset=ISO-8859-1")
	w.WriteHeader(status)
	_, _ = fmt.Fprintf(w, "<h1>%d: %s</h1>", status, http.StatusText(status))
}

func (a *App) serve(s *world, path string, w http.ResponseWriter, r *http.Request) {
	var request struct {
		Method    string    `json:"method"`
		Arguments arguments `json:"arguments"`
	}
	user, password, _ := r.BasicAuth()
	session := fmt.Sprint(host.SecretCookie, s.Epoch)
	switch {
	case user != downloader.Username || password != a.Password:
		s.FailedLogins++
		page(w, http.StatusUnauthorized)
	case path != rest.If(a.Base == "", "transmission/rpc", "rpc"): // A base takes the place of /transmission.
		page(w, http.StatusNotFound)
	case r.Header.Get("X-Transmission-Session-Id") != session:
		w.Header().Set("X-Transmission-Session-Id", session)
		page(w, http.StatusConflict)
	case json.UnmarshalRead(r.Body, &request) != nil:
		downloader.Send(w, object{"result": "no method name", "arguments": object{}})
	default:
		answer, result := call(s, request.Method, request.Arguments)
		downloader.Send(w, object{"result": result, "arguments": answer})
	}
}

func setLimit(limit, kilobytes *int64, enabled *bool) {
	if enabled != nil && !*enabled {
		*limit = 0
	} else if kilobytes != nil && (enabled != nil || *limit > 0) {
		*limit = max(*kilobytes*1000, 1)
	}
}

func call(s *world, method string, args arguments) (answer object, result string) {
	items := s.Select(func(i *item) bool {
		return args.IDs == nil || slices.Contains(args.IDs, any(i.ID)) || slices.Contains(args.IDs, any(float64(i.Number)))
	})
	each := func(*item) {}
	switch method {
	case "session-get":
		answer = object{
			"version": s.Version + " (838877323f)", "rpc-version": rest.If(s.Version < "4", 16, 19), "download-dir": downloader.Folder,
			"speed-limit-down": rest.If(s.DownLimit > 0, s.DownLimit/1000, 100), "speed-limit-down-enabled": s.DownLimit > 0,
			"speed-limit-up": rest.If(s.UpLimit > 0, s.UpLimit/1000, 100), "speed-limit-up-enabled": s.UpLimit > 0,
			"alt-speed-enabled": s.Alternative, "alt-speed-down": s.AltDownLimit / 1000, "alt-speed-up": s.AltUpLimit / 1000,
			"seedRatioLimit": 2, "seedRatioLimited": false, "session-id": fmt.Sprint(host.SecretCookie, s.Epoch),
		}
	case "session-set":
		setLimit(&s.DownLimit, args.Down, args.DownLimited)
		setLimit(&s.UpLimit, args.Up, args.UpLimited)
		setLimit(&s.AltDownLimit, args.AltDown, new(true))
		setLimit(&s.AltUpLimit, args.AltUp, new(true))
	case "session-stats":
		down, up := s.Speeds()
		answer = object{"downloadSpeed": down, "uploadSpeed": up, "torrentCount": len(s.Items)}
	case "free-space":
		if s.Free < 0 {
			return object{"path": args.Path, "size-bytes": -1}, "No such file or directory"
		}
		answer = object{"path": args.Path, "size-bytes": s.Free}
	case "torrent-get":
		answer = object{"torrents": rows(s, items, args.Fields)}
	case "torrent-add":
		i, fresh := s.AddMagnet(args.Filename)
		if i == nil {
			return nil, "invalid or corrupt torrent file"
		}
		if fresh && s.Version >= "4" && len(args.Labels) > 0 {
			i.Category = args.Labels[0]
		}
		answer = object{rest.If(fresh, "torrent-added", "torrent-duplicate"): object{"id": i.Number, "name": i.Name, "hashString": i.ID}}
	case "torrent-set":
		if len(args.Labels) > 0 {
			each = func(i *item) { i.Category = args.Labels[0] }
		}
	case "torrent-stop", "torrent-start":
		each = func(i *item) { i.Paused = method == "torrent-stop" }
	case "torrent-verify":
		each = func(i *item) { i.Rechecks++ }
	case "torrent-reannounce":
		each = func(i *item) { i.Reannounces++ }
	case "queue-move-top", "queue-move-bottom":
		each = func(i *item) { s.Move(i, method == "queue-move-top") }
	case "torrent-remove":
		each = func(i *item) { s.Remove(i, args.WithData) }
	default:
		return nil, "method name not recognized"
	}
	for _, i := range items {
		each(i)
	}
	return answer, "success"
}

func status(i *item) int {
	switch {
	case i.Paused || i.Phase == downloader.Failed:
		return 0
	case i.Phase == downloader.Checking:
		return 2
	case i.Phase == downloader.Waiting:
		return rest.If(i.Done(), 5, 3)
	}
	return rest.If(i.Done(), 6, 4)
}

func rows(s *world, items []*item, fields []string) downloader.Rows {
	positions := make(map[*item]int, len(s.Items))
	for n, i := range s.Items { // Finished torrents keep a place too.
		positions[i] = n
	}
	return downloader.Rows{Items: items, Row: func(i *item) object {
		described, works := i.Phase != downloader.NoMetadata, i.TrackerMessage == ""
		all := object{
			"id": i.Number, "hashString": i.ID, "name": i.Name, "status": status(i), "labels": append(rest.If(i.Category == "", nil, []string{i.Category}), i.Tags...),
			"downloadDir": i.SavePath, "queuePosition": positions[i], "magnetLink": i.Magnet(),
			"percentDone": i.Progress(), "metadataPercentComplete": rest.If(described, 1, 0), "sizeWhenDone": i.Size, "leftUntilDone": i.Left,
			"rateDownload": s.DownSpeed(i), "rateUpload": s.UpSpeed(i), "eta": s.SecondsLeft(i, -1),
			"addedDate": i.Added.Unix(), "doneDate": downloader.Unix(i.Completed, 0), "activityDate": i.LastActivity.Unix(),
			"isPrivate": i.Private && described, "uploadRatio": rest.If(i.Left == i.Size, -1, i.Ratio), "secondsSeeding": int64(i.SeedTime.Seconds()),
			"seedRatioMode": rest.If(i.NoLimits, 2, rest.If(i.RatioGoal > 0, 1, 0)), "seedRatioLimit": rest.If(i.RatioGoal > 0, i.RatioGoal, 2),
			"peersSendingToUs": rest.If(s.DownSpeed(i) > 0, 12, 0), "peersGettingFromUs": rest.If(s.UpSpeed(i) > 0, 1, 0),
			"error": rest.If(works, 0, 2), "errorString": i.TrackerMessage,
			"trackerStats": []object{{
				"announce": downloader.Tracker, "scrape": downloader.Tracker, "host": host.SecretHost, "hasAnnounced": true,
				"lastAnnounceSucceeded": works, "lastAnnounceResult": rest.If(works, "Success", i.TrackerMessage),
			}},
		}
		if i.Phase == downloader.Failed {
			all["error"], all["errorString"] = 3, i.Error
		}
		row := make(object, len(fields))
		for _, field := range fields {
			if value, known := all[field]; known {
				row[field] = value
			} else if s.Version < "4" {
				row[field] = 0
			}
		}
		return row
	}}
}
