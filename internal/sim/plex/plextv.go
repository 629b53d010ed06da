package plex

import (
	"encoding/xml"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
	"bosun/internal/sim/shelf"
)

// TV stands in for plex.tv, for the accounts of one server. It keeps its traps: XML on the older paths,
// no owner in the lists, a Home member's token that the server refuses, and a code that only its own client can read.
type TV struct {
	*host.Server
	app *App
	// pins is guarded by the shelf.
	pins []*pin
}

// pin is a sign-in by link. user is nil until someone has signed in.
type pin struct {
	clientID, code string
	user           *shelf.User
	expired        bool
}

func newTV(config host.Config, app *App) *TV {
	tv := &TV{app: app}
	tv.Server = app.Serve("plex.tv", config, nil, tv.guard, tv.routes)
	return tv
}

// Env has nothing, since the server's own settings name the stand-in.
func (tv *TV) Env() []string { return nil }

// SignIn has a user open a sign-in link. It reports false if the link has no code that is waiting.
func (tv *TV) SignIn(link, user string) (known bool) {
	_, fragment, _ := strings.Cut(link, "/auth#?")
	parameters, _ := url.ParseQuery(fragment)

	tv.app.Locked(func(w *world) {
		for _, p := range tv.pins {
			if p.clientID == parameters.Get("clientID") && p.code == parameters.Get("code") && !p.expired {
				p.user = userNamed(w, user)
				known = true
			}
		}
	})
	return known
}

// ExpireLinks ends every sign-in that has begun.
func (tv *TV) ExpireLinks() {
	tv.app.Locked(func(*world) {
		for _, p := range tv.pins {
			p.expired = true
		}
	})
}

func (tv *TV) routes() map[string]shelf.Handler {
	return map[string]shelf.Handler{
		"GET /auth":                                 tv.signInPage,
		"POST /api/v2/pins":                         tv.createPin,
		"GET /api/v2/pins/{id}":                     tv.readPin,
		"GET /api/v2/resources":                     tv.resources,
		"GET /api/users":                            tv.users,
		"GET /api/servers/{machine}/shared_servers": tv.shares,
		"POST /api/home/users/{id}/switch":          tv.switchUser,
	}
}

func (tv *TV) guard(w *world, r *http.Request) (int, any) {
	switch {
	case r.URL.Path == "/auth":
		return 0, nil
	case setting(r, "X-Plex-Client-Identifier") == "":
		return failure(http.StatusBadRequest, 1000, "X-Plex-Client-Identifier is missing")
	case !strings.HasPrefix(r.URL.Path, "/api/v2/pins") && account(w, r) == nil:
		return failure(http.StatusUnauthorized, 1001, "User could not be authenticated")
	}
	return 0, nil
}

func failure(status, code int, message string) (int, any) {
	return status, object{"errors": []object{{"code": code, "message": message, "status": status}}}
}

// account is nil for a token that plex.tv does not know.
func account(w *world, r *http.Request) *shelf.User {
	token := setting(r, "X-Plex-Token")
	if token == GuestToken {
		return w.Users[1]
	}

	for _, user := range w.Users {
		if token == accountToken(w, user) {
			return user
		}
	}
	return nil
}

// signInPage signs the owner in to every link, since a browser does not send the part that has the code.
func (tv *TV) signInPage(w *world, _ *http.Request) (int, any) {
	for _, p := range tv.pins {
		p.user = w.Users[0]
	}
	return http.StatusOK, shelf.Raw{ContentType: "text/plain", Text: "This is a simulated plex.tv. You are signed in as the owner, and can go back to bosun."}
}

func (tv *TV) createPin(w *world, r *http.Request) (int, any) {
	p := &pin{clientID: setting(r, "X-Plex-Client-Identifier"), code: fmt.Sprintf("code%021d", len(tv.pins))}
	tv.pins = append(tv.pins, p)
	return http.StatusCreated, p.render(w, len(tv.pins))
}

func (tv *TV) readPin(w *world, r *http.Request) (int, any) {
	id := rest.Int(r.PathValue("id"), 0)
	if id < 1 || id > len(tv.pins) || tv.pins[id-1].expired || tv.pins[id-1].clientID != setting(r, "X-Plex-Client-Identifier") {
		return failure(http.StatusNotFound, 1020, "Code not found or expired")
	}
	return http.StatusOK, tv.pins[id-1].render(w, id)
}

func (p *pin) render(w *world, id int) object {
	record := object{"id": id, "code": p.code, "clientIdentifier": p.clientID, "expiresIn": 1800, "authToken": nil}
	if p.user != nil {
		record["authToken"] = accountToken(w, p.user)
	}
	return record
}

func (tv *TV) resources(w *world, r *http.Request) (int, any) {
	user := account(w, r)
	all := []object{{"clientIdentifier": "a-player", "name": "TV", "provides": "client,player", "owned": true}}

	if access := tv.app.access[user.Name]; !access.Unshared && !access.Pending {
		all = append(all, object{
			"clientIdentifier": host.PlexServerID, "name": "Living room", "provides": "server", "publicAddress": host.SecretHost,
			"owned": user == w.Users[0], "accessToken": tv.app.serverToken(w, user),
		})
	}
	return http.StatusOK, all
}

// element is written as XML. attributes has names and values in turn.
func element(name, children string, attributes ...any) string {
	var text strings.Builder
	text.WriteString("<" + name)
	for pair := range slices.Chunk(attributes, 2) {
		fmt.Fprintf(&text, ` %s="`, pair[0])
		_ = xml.EscapeText(&text, fmt.Append(nil, pair[1])) // A Builder takes everything.
		text.WriteString(`"`)
	}
	return text.String() + ">" + children + "</" + name + ">"
}

func document(status int, root string) (int, any) {
	return status, shelf.Raw{ContentType: "application/xml", Text: xml.Header + root}
}

func bit(set bool) int {
	if set {
		return 1
	}
	return 0
}

// users lists an account's friends and Home members, whether or not they have a share.
func (tv *TV) users(w *world, r *http.Request) (int, any) {
	var rows []string
	if account(w, r) != w.Users[0] {
		return document(http.StatusOK, element("MediaContainer", ""))
	}

	for _, user := range w.Users[1:] {
		access := tv.app.access[user.Name]
		servers := element("Server", "", "machineIdentifier", "another-server", "pending", 0)
		if !access.Unshared {
			servers += element("Server", "", "machineIdentifier", host.PlexServerID, "pending", bit(access.Pending))
		}
		rows = append(rows, element("User", servers, "id", accountID(user), "title", user.Name, "email", shelf.ByEmail, "thumb", avatar,
			"home", bit(access.Home), "protected", bit(access.PIN)))
	}
	return document(http.StatusOK, element("MediaContainer", strings.Join(rows, ""), "friendlyName", "myPlex"))
}

func (tv *TV) shares(w *world, r *http.Request) (int, any) {
	if account(w, r) != w.Users[0] || r.PathValue("machine") != host.PlexServerID {
		return failure(http.StatusNotFound, 1002, "The requested resource could not be found")
	}

	var rows []string
	for _, user := range w.Users[1:] {
		access := tv.app.access[user.Name]
		if access.Unshared {
			continue
		}

		token := tv.app.serverToken(w, user)
		if access.NoToken {
			token = ""
		}
		var sections []string
		for _, library := range w.Libraries {
			sections = append(sections, element("Section", "", "key", library.ID, "title", library.Name, "shared", bit(!slices.Contains(user.Hidden, library))))
		}
		rows = append(rows, element("SharedServer", strings.Join(sections, ""), "id", user.ID, "userID", accountID(user), "username", user.Name, "accessToken", token))
	}
	return document(http.StatusOK, element("MediaContainer", strings.Join(rows, ""), "friendlyName", "myPlex", "machineIdentifier", host.PlexServerID))
}

func (tv *TV) switchUser(w *world, r *http.Request) (int, any) {
	for _, user := range w.Users[1:] {
		access := tv.app.access[user.Name]
		if strconv.Itoa(accountID(user)) != r.PathValue("id") || !access.Home {
			continue
		}

		if access.PIN {
			return failure(http.StatusForbidden, 1041, "A valid PIN is required to perform this action")
		}
		return document(http.StatusCreated, element("user", "", "id", accountID(user), "title", user.Name, "authenticationToken", accountToken(w, user)))
	}
	return failure(http.StatusNotFound, 1002, "The requested resource could not be found")
}
