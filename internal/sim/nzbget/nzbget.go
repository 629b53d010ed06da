// Package nzbget simulates NZBGet's JSON-RPC. Its version is 25.4 at first.
// Sizes come in two halves. A
// job's id for an *arr is its parameter "drone". Deleting a job moves it to the
// history, and deleting a failed or deleted one from there erases its folder.
package nzbget

import (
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

// deleted is the Error of a job that a person deleted.
const deleted = "DELETED/MANUAL"

// App is the simulated NZBGet.
type App struct{ *downloader.Client }

func New(config host.Config) *App {
	a := &App{}
	a.Client = downloader.New("nzbget", "25.4", true, config, a.serve)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string {
	return []string{"NZBGET_URL=" + a.URL, "NZBGET_USERNAME=" + downloader.Username, "NZBGET_PASSWORD=" + a.Password}
}

func (a *App) serve(s *world, path string, w http.ResponseWriter, r *http.Request) {
	var request struct {
		Method string `json:"method"`
		Params []any  `json:"params"`
	}
	if user, password, _ := r.BasicAuth(); user != downloader.Username || password != a.Password {
		s.FailedLogins++
		downloader.Say(w, http.StatusUnauthorized, "")
		return
	}
	if path != "jsonrpc" {
		http.NotFound(w, r)
		return
	}
	answer := object{"version": "1.1", "error": object{"name": "JSONRPCError", "code": 2, "message": "Invalid parameter"}}
	if json.UnmarshalRead(r.Body, &request) == nil {
		if result := call(s, request.Method, append(request.Params, nil, nil, nil)); result != nil {
			answer = object{"version": "1.1", "result": result}
		}
	}
	downloader.Send(w, answer)
}

// call returns nil for a method or parameters that it does not take.
func call(s *world, method string, params []any) any {
	switch method {
	case "version":
		return s.Version
	case "status":
		speed, _ := s.Speeds()
		return split(object{
			"DownloadRate": speed, "DownloadLimit": s.DownLimit, "DownloadPaused": s.Held, "PostPaused": s.ProcessingHeld, "QuotaReached": s.QuotaReached,
		}, "FreeDiskSpace", s.Free)
	case "listgroups":
		return downloader.Rows{Items: s.Select(func(i *item) bool { return !i.Ended() }), Row: func(i *item) object {
			group := row(i, queueStatus(s, i))
			split(group, "FileSize", i.Size+i.Unwanted)
			split(group, "RemainingSize", i.Left+i.Unwanted)
			return split(group, "PausedSize", rest.If(i.Paused, i.Left, 0)+i.Unwanted)
		}}
	case "history":
		return downloader.Rows{Items: s.History(), Row: func(i *item) object {
			ended := row(i, "SUCCESS/ALL")
			ended["Name"], ended["HistoryTime"] = i.Name, i.LastActivity.Unix()
			if i.Error == deleted {
				ended["Status"], ended["DeleteStatus"] = deleted, "MANUAL"
			} else if i.Phase == downloader.Failed {
				ended["Status"], ended["ParStatus"] = "FAILURE/PAR", "FAILURE"
			}
			return ended
		}}
	case "pausedownload", "resumedownload":
		s.Held = method == "pausedownload"
		return true
	case "rate":
		if kib, ok := params[0].(float64); ok && kib >= 0 {
			s.DownLimit = int64(kib) * 1024
			return true
		}
	case "editqueue":
		command, _ := params[0].(string)
		ids, _ := params[2].([]any)
		chosen := s.Select(func(i *item) bool {
			return slices.Contains(ids, any(float64(i.Number))) && i.Ended() == (command == "HistoryDelete")
		})
		for _, i := range chosen {
			if !edit(s, command, i) {
				return nil
			}
		}
		return len(chosen) > 0
	}
	return nil
}

func edit(s *world, command string, i *item) (known bool) {
	switch command {
	case "GroupPause", "GroupResume":
		i.Paused = command == "GroupPause"
	case "GroupMoveTop", "GroupMoveBottom":
		s.Move(i, command == "GroupMoveTop")
	case "GroupDelete", "GroupParkDelete":
		i.Phase, i.Error, i.LastActivity = downloader.Failed, deleted, s.Now
		if command == "GroupDelete" {
			s.Erase(i)
		}
	case "HistoryDelete":
		s.Remove(i, i.Phase == downloader.Failed)
	default:
		return false
	}
	return true
}

func queueStatus(s *world, i *item) string {
	switch {
	case i.Phase == downloader.Unpacking:
		return "UNPACKING"
	case i.Paused:
		return "PAUSED"
	case s.Held || s.QuotaReached || s.PausedToUnpack() || i.Phase == downloader.Waiting:
		return "QUEUED"
	}
	return "DOWNLOADING"
}

func split(into object, name string, size int64) object {
	into[name+"Hi"], into[name+"Lo"], into[name+"MB"] = size>>32, uint32(size), size>>20
	return into
}

func row(i *item, status string) object {
	return split(object{
		"NZBID": i.Number, "NZBName": i.Name, "Kind": "NZB", "Status": status, "Category": i.Category, "DestDir": i.ContentPath, "FinalDir": "",
		"ParStatus": "NONE", "UnpackStatus": "NONE", "DeleteStatus": "NONE", "Health": 1000,
		"URL":        "https://" + host.SecretHost + "/getnzb?apikey=" + host.SecretIndexerKey,
		"Parameters": []object{{"Name": "*Unpack:Password", "Value": host.SecretPassword}, {"Name": "drone", "Value": i.ID}},
	}, "FileSize", i.Size)
}
