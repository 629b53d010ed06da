package seerr

import (
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
)

type object = map[string]any

// reply is an answer. With status 0 none is ever sent.
type reply struct {
	status int
	body   any
}

func ok(body any) reply { return reply{http.StatusOK, body} }

func refuse(status int, message string) reply { return reply{status, object{"message": message}} }

// invalid is a refusal by the validator that stands before every route.
func invalid(status int, path, format string, args ...any) reply {
	message := fmt.Sprintf(format, args...)
	return reply{status, object{"message": message, "errors": []object{{"path": path, "message": message}}}}
}

var noRight = reply{http.StatusForbidden, object{"status": 403, "error": "You do not have permission to access this endpoint"}}

type call struct {
	*http.Request
	user  *User
	query url.Values
	body  []byte
}

func (c *call) number(name string) int {
	n, _ := strconv.Atoi(c.PathValue(name))
	return n
}

func (c *call) count(name string, otherwise int) int {
	if n, err := strconv.Atoi(c.query.Get(name)); err == nil && n > 0 {
		return n
	}
	return otherwise
}

type route struct {
	pattern string
	handle  func(*call) reply
	// parameters are the query's, which may differ by flavour. Any other is refused.
	parameters func() []string
	public     bool
}

func names(list string) func() []string { return func() []string { return strings.Fields(list) } }

func (a *App) route() *http.ServeMux {
	mux, none, language := http.NewServeMux(), names(""), names("language")
	for _, r := range append(a.discoveryRoutes(), []route{
		{"POST /issue", a.createIssue, none, false},
		{"GET /issue/{issueId}", a.getIssue, none, false},
		{"GET /status", a.status, none, true},
		{"GET /settings/public", a.publicSettings, none, true},
		{"GET /settings/radarr", forAdmin(func() reply { return a.serverSettings(false) }), none, false},
		{"GET /settings/sonarr", forAdmin(func() reply { return a.serverSettings(true) }), none, false},
		{"GET /settings/jellyfin", forAdmin(a.jellyfinSettings), none, false},
		{"GET /settings/plex", forAdmin(plexSettings), none, false},
		{"GET /auth/me", func(c *call) reply { return ok(a.renderUser(c.user.ID, true)) }, none, false},
		{"GET /user/{userId}/quota", a.getQuota, none, false},
		{"GET /user", a.listUsers, names("take skip"), false},
		{"GET /user/{userId}/watchlist", a.getWatchlist, names("page"), false},
		{"GET /search", a.search, names("query page language"), false},
		{"GET /movie/{movieId}", a.getMovie, language, false},
		{"GET /tv/{tvId}", a.getShow, language, false},
		{"GET /tv/{tvId}/season/{seasonNumber}", a.getSeason, language, false},
		{"GET /service/radarr", func(*call) reply { return a.listServers(false) }, none, false},
		{"GET /service/sonarr", func(*call) reply { return a.listServers(true) }, none, false},
		{"GET /service/radarr/{radarrId}", func(c *call) reply { return a.getServer(false, c.number("radarrId")) }, none, false},
		{"GET /service/sonarr/{sonarrId}", func(c *call) reply { return a.getServer(true, c.number("sonarrId")) }, none, false},
		{"GET /request", a.listRequests, a.listParameters, false},
		{"POST /request", a.create, none, false},
		{"GET /request/{request}", a.getRequest, none, false},
		{"DELETE /request/{request}", a.deleteRequest, none, false},
		{"POST /request/{request}/{verdict}", a.judgeRequest, none, false},
	}...) {
		mux.HandleFunc(strings.Replace(r.pattern, " ", " "+a.Base+"/api/v1", 1), func(w http.ResponseWriter, request *http.Request) {
			body, _ := io.ReadAll(request.Body) // The host has read it already.
			var answer reply
			a.locked(func() { answer = a.admit(r, &call{Request: request, body: body}) })
			send(w, request, answer)
		})
	}
	mux.HandleFunc("/", func(w http.ResponseWriter, r *http.Request) { send(w, r, invalid(404, r.URL.Path, "not found")) })
	return mux
}

func (a *App) serve(w http.ResponseWriter, r *http.Request) { a.routes().ServeHTTP(w, r) }

func send(w http.ResponseWriter, r *http.Request, answer reply) {
	if answer.status == 0 {
		<-r.Context().Done()
		return
	}
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	if w.WriteHeader(answer.status); answer.body != nil {
		_ = json.MarshalWrite(w, answer.body) // The caller may have gone.
	}
}

// admit runs Seerr's middleware in its order: CSRF, the validator, then the key.
func (a *App) admit(r route, c *call) reply {
	key := c.Header.Get("X-Api-Key")
	if a.settings.CSRF && c.Method != http.MethodGet {
		return refuse(403, "invalid csrf token")
	}
	if key == "" && !r.public {
		return invalid(401, c.URL.Path, "cookie 'connect.sid' required")
	}
	if refusal := c.validate(r); refusal.status != 0 {
		return refusal
	}
	id := 1
	if acting := c.Header.Get("X-Api-User"); acting != "" {
		id, _ = strconv.Atoi(acting)
	}
	if c.user = a.users[id]; !r.public && (key != Key || c.user == nil) {
		return noRight
	}
	return r.handle(c)
}

func (c *call) validate(r route) reply {
	c.query = c.URL.Query()
	for pair := range strings.FieldsFuncSeq(c.URL.RawQuery, func(r rune) bool { return r == '&' }) {
		name, value, _ := strings.Cut(pair, "=")
		name, _ = url.PathUnescape(name)
		switch {
		case !slices.Contains(r.parameters(), name):
			return invalid(400, ".query."+name, "Unknown query parameter '%s'", name)
		case value == "":
			return invalid(400, ".query."+name, "Empty value found for query parameter '%s'", name)
		case strings.ContainsAny(value, "!$'()*+,/:;@[]=?#"):
			return invalid(400, ".query."+name, "Parameter '%s' must be url encoded. Its value may not contain reserved characters.", name)
		}
	}
	for _, name := range []string{"movieId", "tvId", "seasonNumber", "userId", "radarrId", "sonarrId"} {
		if _, err := strconv.Atoi(c.PathValue(name)); err != nil && c.PathValue(name) != "" {
			return invalid(400, ".params."+name, "request.params.%s should be number", name)
		}
	}
	return reply{}
}

func notAllowed(place string, allowed ...string) reply {
	return invalid(400, "."+place, "request.%s should be equal to one of the allowed values: %s", place, strings.Join(allowed, ", "))
}
