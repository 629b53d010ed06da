package seerr

import (
	"fmt"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// Permission is a set of rights.
type Permission int

// The rights. Like Seerr's API, the simulator takes no notice of the one for advanced requests.
const (
	Admin              Permission = 2
	ManageUsers        Permission = 8
	ManageRequests     Permission = 16
	MayRequest         Permission = 32
	AutoApprove        Permission = 128
	AutoApproveMovie   Permission = 256
	AutoApproveTV      Permission = 512
	Request4K          Permission = 1024
	Request4KMovie     Permission = 2048
	Request4KTV        Permission = 4096
	AdvancedRequests   Permission = 8192
	ViewRequests       Permission = 16384
	AutoApprove4K      Permission = 32768
	AutoApprove4KMovie Permission = 65536
	AutoApprove4KTV    Permission = 131072
	RequestMovie       Permission = 262144
	RequestTV          Permission = 524288
	ManageIssues       Permission = 1048576
	ViewIssues         Permission = 2097152
	CreateIssues       Permission = 4194304
)

// User is an account. Its email address is made up from its id.
type User struct {
	ID int
	// Username is Seerr's own name for it, and ServerName the media server's.
	Username, ServerName string
	// PlexID and JellyfinID are those of its linked accounts. A local user has neither.
	PlexID      int
	JellyfinID  string
	Permissions Permission
	// MovieQuota and SeasonQuota are per week, and 0 for no limit.
	MovieQuota, SeasonQuota int
}

const quotaDays = 7

// Email is the address of the user with that id.
func Email(id int) string {
	return fmt.Sprintf("%s%d@%s.example", host.SecretUsername, id, host.SecretHost)
}

// The owner and the guest have these accounts on the simulated media servers. The Plex ids are those of plex.tv.
const (
	ownerOnPlex     = 7_000_001
	guestOnPlex     = 7_000_002
	ownerOnJellyfin = "9e11f1a0c0de4b0a8f00000300000001"
	guestOnJellyfin = "9e11f1a0c0de4b0a8f00000300000002"
	ownerOnEmby     = "e3b1c0de5e2f4e2b9a00000300000001"
	guestOnEmby     = "e3b1c0de5e2f4e2b9a00000300000002"
)

// UseEmby makes Emby its media server, which it keeps under all of Jellyfin's names.
func (a *App) UseEmby() {
	a.locked(func() {
		a.settings.usesEmby = true
		a.users[1].JellyfinID = ownerOnEmby
		a.users[2].JellyfinID = guestOnEmby
	})
}

func seedUsers() map[int]*User {
	return map[int]*User{
		1: {ID: 1, ServerName: "owner", PlexID: ownerOnPlex, JellyfinID: ownerOnJellyfin, Permissions: Admin},
		2: {ID: 2, Username: "guest", PlexID: guestOnPlex, JellyfinID: guestOnJellyfin, Permissions: MayRequest | CreateIssues, MovieQuota: 2, SeasonQuota: 2},
		3: {ID: 3, Permissions: MayRequest},
		4: {ID: 4, Username: "viewer"},
		5: {ID: 5, ServerName: Email(5), JellyfinID: host.SecretGUID, Permissions: MayRequest},
	}
}

// can reports whether the user has any of the rights.
func (u *User) can(rights Permission) bool { return u.Permissions&(Admin|rights) != 0 }

func (u *User) mayRequest(tv, is4K bool) bool {
	return u.can(rest.If(is4K, Request4K|rest.If(tv, Request4KTV, Request4KMovie), MayRequest|rest.If(tv, RequestTV, RequestMovie)))
}

func (u *User) autoApproved(tv, is4K bool) bool {
	return u.can(ManageRequests | rest.If(is4K, AutoApprove4K|rest.If(tv, AutoApprove4KTV, AutoApprove4KMovie), AutoApprove|rest.If(tv, AutoApproveTV, AutoApproveMovie)))
}

// quota returns the user's limit, or 0, and how much of it is used.
func (a *App) quota(u *User, tv bool) (limit, used int) {
	if limit = rest.If(tv, u.SeasonQuota, u.MovieQuota); limit == 0 || u.can(ManageUsers) {
		return 0, 0
	}
	since := a.Now().AddDate(0, 0, -quotaDays)
	for _, r := range a.requests {
		if r.By == u.ID && r.Title.TV == tv && r.Status != Declined && r.Created.After(since) {
			used += rest.If(tv, len(r.Seasons), 1)
		}
	}
	return limit, used
}

func (a *App) getQuota(c *call) reply {
	id := c.number("userId")
	if id != c.user.ID && (!c.user.can(ManageUsers) || !c.user.can(ManageRequests)) {
		return refuse(403, "You do not have permission to view this user's request limits.")
	}
	if a.users[id] == nil {
		return refuse(404, noSuchUser(id))
	}
	render := func(tv bool) object {
		limit, used := a.quota(a.users[id], tv)
		out := object{"limit": limit, "used": used, "restricted": limit > 0 && used >= limit}
		if limit > 0 {
			out["days"], out["remaining"] = quotaDays, max(0, limit-used)
		}
		return out
	}
	return ok(object{"movie": render(false), "tv": render(true)})
}

func noSuchUser(id int) string {
	return fmt.Sprintf("Could not find any entity of type \"User\" matching: {\n    \"where\": {\n        \"id\": %d\n    }\n}", id)
}
