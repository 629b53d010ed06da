package seerr_test

import (
	"testing"

	sim "bosun/internal/sim/seerr"
)

const plainUser = 3

func TestRoutingNeedsThePermissionsThatSeerrsPagesAskFor(t *testing.T) {
	for name, test := range map[string]struct {
		rights  sim.Permission
		routing args
		// lacks is blank where the request is filed.
		lacks string
	}{
		"no routing":                  {},
		"the 4K server":               {routing: args{"serverId": 1}, lacks: "Advanced Requests"},
		"a profile":                   {routing: args{"profileId": 5}, lacks: "Advanced Requests"},
		"a folder":                    {routing: args{"rootFolder": "/archive/movies"}, lacks: "Advanced Requests"},
		"a language profile":          {routing: args{"languageProfileId": 1}, lacks: "Advanced Requests"},
		"4K is not advanced":          {rights: sim.Request4K, routing: args{"serverId": 1, "is4k": true}, lacks: "Advanced Requests"},
		"advanced":                    {rights: sim.AdvancedRequests, routing: args{"serverId": 0, "profileId": 5, "rootFolder": "/archive/movies"}},
		"a manager":                   {rights: sim.ManageRequests, routing: args{"profileId": 5}},
		"advanced is not 4K":          {rights: sim.AdvancedRequests, routing: args{"serverId": 1}, lacks: "4K"},
		"4K shows are not 4K movies":  {rights: sim.AdvancedRequests | sim.Request4KTV, routing: args{"serverId": 1}, lacks: "4K"},
		"advanced, and 4K for movies": {rights: sim.AdvancedRequests | sim.Request4KMovie, routing: args{"serverId": 1, "is4k": true}},
		"another admin":               {rights: sim.Admin, routing: args{"serverId": 1}},
	} {
		t.Run(name, func(t *testing.T) {
			b := start(t)
			b.Caller.SeerrUser = plainUser
			b.Sim.Seerr.Grant(plainUser, test.rights)
			ask := with(movie(sherlockJr), test.routing)

			if test.lacks == "" {
				want(t, b.Call(requestMedia, filing(ask)).Value, "created.requestId", 9)
				return
			}
			b.Fails(requestMedia, ask, "permission_denied", test.lacks)
			if question := b.Fails(requestMedia, filing(ask), "permission_denied", test.lacks).Question; question != "" {
				t.Errorf("it asked %q", question)
			}
			wantPosts(b, 0)
		})
	}
}

func TestRoutingIsRefusedWhileItCannotBeChecked(t *testing.T) {
	for _, unread := range []string{"auth/me", "service/radarr"} {
		b := start(t, "SEERR_USER_ID=3")
		b.Sim.Seerr.Grant(plainUser, sim.AdvancedRequests)
		intercept(b, "GET", unread, answering(400, "{}"))

		b.Fails(requestMedia, filing(with(movie(sherlockJr), args{"serverId": 1})))
		wantPosts(b, 0)
		want(t, b.Call(requestMedia, filing(movie(sherlockJr))).Value, "created.requestId", 9)
	}
}

func TestAYesDoesNotOutlastThePermission(t *testing.T) {
	b := start(t, "SEERR_USER_ID=3")
	b.Sim.Seerr.Grant(plainUser, sim.AdvancedRequests)
	b.Person = func(string) bool {
		b.Sim.Seerr.PutUser(sim.User{ID: plainUser, Permissions: sim.MayRequest})
		return true
	}

	b.Fails(requestMedia, filing(with(movie(sherlockJr), args{"profileId": 5})), "permission_denied")
	wantPosts(b, 0)
}

func TestAPermissionAUserAndAKeyAreToldApart(t *testing.T) {
	const bare = `{"status":403,"error":"You do not have permission to access this endpoint"}`
	status := args{"requestId": 2}

	b := start(t, "SEERR_USER_ID=2")
	intercept(b, "GET", "request/2", answering(403, bare))
	wantNoText(t, b.Fails("seerr_request_status", status, "permission_denied").Text, "key")

	intercept(b, "GET", "request/2", answering(403, "<html>Forbidden</html>"))
	b.Fails("seerr_request_status", status, "auth_failed", "proxy")

	wantNoText(t, start(t, "SEERR_USER_ID=99").Fails("seerr_request_status", status, "auth_failed", "no user 99").Text, "rejected the API key")
	wantNoText(t, start(t, "SEERR_USER_ID=2", "SEERR_API_KEY=wrong-key").Fails("seerr_request_status", status, "auth_failed", "rejected the API key").Text, "no user")
}
