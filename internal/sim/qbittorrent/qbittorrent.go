// Package qbittorrent simulates qBittorrent's Web API. Its version, 5.1.4 at
// first, decides its ways: before 4.5.1 nothing says what is private; before
// 5.0 only a torrent's properties do, and stop and start are pause and resume;
// from 5.2 empty successes are 204, a wrong password is 401, the cookie has
// another name, Key works, and a Basic header is a sign-in.
// Five wrong passwords ban. The first list after a
// pause or resume shows the old state, and the first report of free space is 0.
package qbittorrent

import (
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Key is the API key, from 5.2.
const Key = "qbt_" + host.SecretPassword + "0123456789abcd"

const banned = "Your IP address has been banned after too many failed authentication attempts."

type (
	world  = downloader.World
	item   = downloader.Item
	object = downloader.Object
)

// App is the simulated qBittorrent.
type App struct {
	*downloader.Client
	// lagging holds the old Paused of the torrents that have not been listed since it changed.
	lagging  map[*item]bool
	measured bool
}

// New returns the app, as the client of sources.
func New(config host.Config, sources ...downloader.Source) *App {
	a := &App{lagging: map[*item]bool{}}
	a.Client = downloader.New("qbittorrent", "5.1.4", false, config, a.serve, sources...)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string {
	return []string{"QBITTORRENT_URL=" + a.URL, "QBITTORRENT_USERNAME=" + downloader.Username, "QBITTORRENT_PASSWORD=" + a.Password}
}

func cookie(s *world) http.Cookie {
	return http.Cookie{Name: rest.If(s.Version >= "5.2", "QBT_SID_8080", "SID"), Value: fmt.Sprint(host.SecretCookie, s.Epoch), HttpOnly: true, Path: "/"}
}

func done(s *world, w http.ResponseWriter, oldText string) {
	if s.Version >= "5.2" {
		w.WriteHeader(http.StatusNoContent)
		return
	}
	downloader.Say(w, http.StatusOK, oldText)
}

func (a *App) login(s *world, w http.ResponseWriter, r *http.Request) {
	switch {
	case s.FailedLogins >= 5:
		downloader.Say(w, http.StatusForbidden, banned)
	case r.PostFormValue("username") == downloader.Username && r.PostFormValue("password") == a.Password:
		s.FailedLogins = 0
		http.SetCookie(w, new(cookie(s)))
		done(s, w, "Ok.")
	case s.Version >= "5.2":
		s.FailedLogins++
		downloader.Say(w, http.StatusUnauthorized, "Unauthorized")
	default:
		s.FailedLogins++
		downloader.Say(w, http.StatusOK, "Fails.")
	}
}

// basicLogin comes before any route, the login's too. It has answered if it returns false.
func (a *App) basicLogin(s *world, w http.ResponseWriter, user, password string) bool {
	switch {
	case s.FailedLogins >= 5:
		downloader.Say(w, http.StatusForbidden, banned)
	case user == downloader.Username && password == a.Password:
		s.FailedLogins = 0
		http.SetCookie(w, new(cookie(s)))
		return true
	default:
		s.FailedLogins++
		downloader.Say(w, http.StatusUnauthorized, "Unauthorized")
	}
	return false
}

func (a *App) serve(s *world, path string, w http.ResponseWriter, r *http.Request) {
	w.Header().Set("X-Content-Type-Options", "nosniff")
	w.Header().Set("X-Xss-Protection", "1; mode=block")

	route, isAPI := strings.CutPrefix(path, "api/v2/")
	key, keyed := strings.CutPrefix(r.Header.Get("Authorization"), "Bearer ")
	keyed = keyed && s.Version >= "5.2"
	session, _ := r.Cookie(cookie(s).Name)
	signedIn := session != nil && session.Value == cookie(s).Value

	if user, password, basic := r.BasicAuth(); basic && !signedIn && s.Version >= "5.2" {
		if !a.basicLogin(s, w, user, password) {
			return
		}
		signedIn = true
	}

	switch {
	case !isAPI:
		downloader.Say(w, http.StatusNotFound, "Not Found")
	case route == "auth/login" && signedIn && s.Version >= "5.2":
		done(s, w, "")
	case route == "auth/login" && !keyed && r.Method == http.MethodPost:
		a.login(s, w, r)
	case keyed && (key != Key || route == "auth/login"), !keyed && !signedIn:
		downloader.Say(w, http.StatusForbidden, "Forbidden")
	case a.read(s, route, w, r):
	case r.Method != http.MethodPost:
		downloader.Say(w, http.StatusMethodNotAllowed, "Method Not Allowed")
	default:
		a.write(s, route, w, r)
	}
}

// chosen reads hashes, where "all" is every torrent and an unknown hash is passed over.
func chosen(s *world, hashes string) []*item {
	list := strings.Split(strings.ToLower(hashes), "|")
	return s.Select(func(i *item) bool { return hashes == "all" || slices.Contains(list, i.ID) })
}

func (a *App) write(s *world, route string, w http.ResponseWriter, r *http.Request) {
	stop, start := "torrents/pause", "torrents/resume"
	if s.Version >= "5" {
		stop, start = "torrents/stop", "torrents/start"
	}
	down, up := s.Limits()
	limit, _ := strconv.ParseInt(r.PostFormValue("limit"), 10, 64)
	var each func(*item)
	switch route {
	case "torrents/add":
		add(s, w, r)
		return
	case "transfer/setDownloadLimit", "transfer/setUploadLimit":
		*rest.If(route == "transfer/setUploadLimit", up, down) = limit / 1024 * 1024
		done(s, w, "")
		return
	case stop, start:
		each = func(i *item) { a.lagging[i], i.Paused = i.Paused, route == stop }
	case "torrents/recheck":
		each = func(i *item) { i.Rechecks++ }
	case "torrents/reannounce":
		each = func(i *item) { i.Reannounces++ }
	case "torrents/topPrio", "torrents/bottomPrio":
		if s.Unordered {
			downloader.Say(w, http.StatusConflict, "Torrent queueing must be enabled")
			return
		}
		each = func(i *item) { s.Move(i, route == "torrents/topPrio") }
	case "torrents/delete":
		each = func(i *item) { s.Remove(i, r.PostFormValue("deleteFiles") == "true") }
	default:
		downloader.Say(w, http.StatusNotFound, "Not Found")
		return
	}
	if !r.PostForm.Has("hashes") || route == "torrents/delete" && !r.PostForm.Has("deleteFiles") {
		downloader.Say(w, http.StatusBadRequest, "Bad Request")
		return
	}
	for _, i := range chosen(s, r.PostFormValue("hashes")) {
		each(i)
	}
	done(s, w, "")
}

func add(s *world, w http.ResponseWriter, r *http.Request) {
	var added []string
	links := strings.Split(r.PostFormValue("urls"), "\n")
	for _, link := range links {
		if i, fresh := s.AddMagnet(link); fresh {
			i.Category, added = r.PostFormValue("category"), append(added, i.ID)
		}
	}
	switch {
	case s.Version < "5.2":
		downloader.Say(w, http.StatusOK, rest.If(added != nil, "Ok.", "Fails."))
	case added == nil:
		downloader.Say(w, http.StatusConflict, "Conflict")
	default:
		downloader.Send(w, object{"success_count": len(added), "failure_count": len(links) - len(added), "pending_count": 0, "added_torrent_ids": added})
	}
}
