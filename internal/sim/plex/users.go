package plex

import (
	"fmt"
	"net/http"
	"slices"

	"bosun/internal/sim/host"
	"bosun/internal/sim/shelf"
)

// Access is how someone other than the owner stands with the server. The zero value is a friend with a share.
type Access struct {
	// Home makes them a member of the owner's Plex Home, and PIN protects their profile.
	Home, PIN bool
	// NoToken leaves their token out of plex.tv's list of shares.
	NoToken bool
	// Refused has the server turn down the token that plex.tv gives.
	Refused bool
	// Unshared is someone who may no longer use the server. Pending is one who has not accepted the invitation.
	Unshared, Pending bool
	// Restricted names the films and series that a rating limit or a label hides from them.
	Restricted []string
}

// SetAccess changes how a user stands with the server.
func (a *App) SetAccess(user string, access Access) {
	a.Locked(func(*world) { a.access[user] = access })
}

// RenewTokens ends the token of everyone but the owner. plex.tv gives new ones.
func (a *App) RenewTokens() {
	a.Locked(func(*world) { a.renewals++ })
}

// TokenOf returns the token that the server now takes from a user.
func (a *App) TokenOf(name string) (token string) {
	a.Locked(func(w *world) { token = a.serverToken(w, userNamed(w, name)) })
	return token
}

func userNamed(w *world, name string) *shelf.User {
	at := slices.IndexFunc(w.Users, func(u *shelf.User) bool { return u.Name == name })
	if at < 0 {
		panic("plex: no user is named " + name)
	}
	return w.Users[at]
}

func (a *App) serverToken(w *world, user *shelf.User) string {
	if user == w.Users[0] {
		return Token
	}
	return fmt.Sprintf("%s-share-%d-%d", host.SecretCookie, user.ID, a.renewals)
}

// accountToken is what plex.tv takes. The server takes only the owner's.
func accountToken(w *world, user *shelf.User) string {
	if user == w.Users[0] {
		return Token
	}
	return fmt.Sprintf("%s-account-%d", host.SecretCookie, user.ID)
}

// viewer is nil for a token that the server does not take.
func (a *App) viewer(w *world, r *http.Request) *shelf.User {
	token := setting(r, "X-Plex-Token")
	if token == GuestToken {
		return w.Users[1]
	}

	for _, user := range w.Users {
		access := a.access[user.Name]
		if token == a.serverToken(w, user) && !access.Refused && !access.Unshared && !access.Pending {
			return user
		}
	}
	return nil
}

// shows reports whether a user may see an item.
func (a *App) shows(user *shelf.User, item *shelf.Item) bool {
	title := item
	if item.Series != nil {
		title = item.Series
	}
	return !slices.Contains(user.Hidden, item.Library) && !slices.Contains(a.access[user.Name].Restricted, title.Name)
}
