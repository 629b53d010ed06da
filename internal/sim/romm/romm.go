// Package romm simulates RomM 5.1. It takes Token, or the user "owner" with Password.
//
// It holds five invented games: "Star Ferry" (1) and "Star Ferry II" (2) for
// the Super Nintendo, "Moss Quest" (3) and an unmatched one (4) for the Game
// Boy, and "Harbour Racer" (5), whose file is gone, for the PlayStation. The
// collections are the owner's "Favourites" and the guest's public "Party".
package romm

import (
	"net/http"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/host"
	"bosun/internal/sim/rest"
)

// The credentials.
const (
	Token    = "rmm_" + host.SecretPassword
	Password = host.SecretPassword + "-romm"
)

const (
	folder  = host.SecretFolder + "/roms"
	artwork = "https://" + host.SecretHost + "/media?devpassword=" + host.SecretPassword
)

type object = rest.Object

// App is a simulated RomM.
type App struct {
	*rest.App
	withheld    []string
	games       []*Game
	collections []*collection
	seeded      time.Time
}

type platform struct {
	id         int
	slug, name string
}

var platforms = []platform{{1, "snes", "Super Nintendo Entertainment System"}, {2, "gb", "Game Boy"}, {3, "psx", "PlayStation"}}

type collection struct {
	id, owner int
	name      string
	games     []int
}

// New returns the seeded app.
func New(config host.Config) *App {
	a := &App{App: rest.New("romm", config)}
	a.seeded = a.Now().AddDate(0, -2, 0)
	a.games = []*Game{
		{id: 1, platform: 1, name: "Star Ferry", file: "Star Ferry (USA).sfc", year: 1993, size: 2 << 20, Rating: 8, Status: "finished"},
		{id: 2, platform: 1, name: "Star Ferry II", file: "Star Ferry II (USA).sfc", year: 1995, size: 4 << 20, Backlogged: true},
		{id: 3, platform: 2, name: "Moss Quest", file: "Moss Quest (USA).gb", year: 1991, size: 256 << 10, NowPlaying: true},
		{id: 4, platform: 2, file: "homebrew_demo.gb", size: 32 << 10},
		{id: 5, platform: 3, name: "Harbour Racer", file: "Harbour Racer (USA).chd", year: 1998, size: 400 << 20, missing: true},
	}
	a.collections = []*collection{{1, 1, "Favourites", []int{1}}, {2, 2, "Party", []int{5}}}
	a.Route("GET /api/heartbeat", heartbeat)
	a.Route("GET /api/stats", a.stats)
	a.guard("GET /api/users/me", "me.read", a.me)
	a.guard("GET /api/platforms", "platforms.read", func(*http.Request) (int, any) { return http.StatusOK, rest.Render(platforms, nil, a.renderPlatform) })
	a.guard("GET /api/firmware", "firmware.read", a.firmware)
	a.guard("GET /api/tasks/status", "tasks.run", a.tasks)
	a.guard("GET /api/roms", "roms.read", a.listGames)
	a.guard("GET /api/roms/{id}", "roms.read", a.withGame(a.detail))
	a.guard("PUT /api/roms/{id}/props", "roms.user.write", a.withGame(a.setProps))
	a.guard("GET /api/collections", "collections.read", func(*http.Request) (int, any) {
		return http.StatusOK, rest.Render(a.collections, nil, a.renderCollection)
	})
	a.guard("POST /api/collections/{id}/roms", "collections.write", a.collect)
	return a
}

// Env returns the settings that point bosun at it.
func (a *App) Env() []string { return []string{"ROMM_URL=" + a.URL, "ROMM_TOKEN=" + Token} }

// Withhold takes scopes from the token.
func (a *App) Withhold(scopes ...string) { a.Locked(func() { a.withheld = scopes }) }

// Collection returns the ids of a collection's games.
func (a *App) Collection(id int) (games []int) {
	a.Locked(func() { games = slices.Clone(a.collections[id-1].games) })
	return games
}

func refuse(status int, detail string) (int, any) { return status, object{"detail": detail} }

func (a *App) guard(pattern, scope string, handle rest.Handler) {
	a.Route(pattern, func(r *http.Request) (int, any) {
		if user, password, _ := r.BasicAuth(); user == "owner" && password == Password {
			return handle(r)
		}
		switch {
		case r.Header.Get("Authorization") != "Bearer "+Token:
			return refuse(http.StatusUnauthorized, "Not authenticated")
		case slices.Contains(a.withheld, scope):
			return refuse(http.StatusForbidden, "Forbidden")
		}
		return handle(r)
	})
}

func (a *App) dated(o object) object { return rest.Fill(o, a.seeded, "created_at updated_at") }

func heartbeat(*http.Request) (int, any) {
	off := func(fields string) object { return rest.Fill(object{}, false, fields) }
	sources := off("ANY_SOURCE_ENABLED")
	for source := range strings.FieldsSeq("IGDB SS MOBY STEAMGRIDDB RA LAUNCHBOX HASHEOUS PLAYMATCH TGDB FLASHPOINT HLTB LIBRETRO") {
		sources[source+"_API_ENABLED"] = false
	}
	tasks := object{}
	for task := range strings.FieldsSeq("RESCAN UPDATE_SWITCH_TITLEDB UPDATE_LAUNCHBOX_METADATA CONVERT_IMAGES_TO_WEBP") {
		tasks["ENABLE_SCHEDULED_"+task], tasks["SCHEDULED_"+task+"_CRON"] = false, "0 3 * * *"
	}
	return http.StatusOK, object{
		"SYSTEM": object{"VERSION": "5.1.0", "SHOW_SETUP_WIZARD": false}, "METADATA_SOURCES": sources, "TASKS": tasks,
		"FILESYSTEM": object{"FS_PLATFORMS": []string{"snes", "gb", "psx"}}, "EMULATION": off("DISABLE_EMULATOR_JS DISABLE_RUFFLE_RS"),
		"FRONTEND": rest.Fill(off("DISABLE_USERPASS_LOGIN DISABLE_LOGS_VIEWER"), "", "YOUTUBE_BASE_URL"),
		"OIDC":     rest.Fill(off("ENABLED AUTOLOGIN RP_INITIATED_LOGOUT"), "", "PROVIDER"),
	}
}

// sum counts a platform's games, or with zero all of them.
func (a *App) sum(platform int) (count int, size int64) {
	for _, g := range a.games {
		if platform == 0 || g.platform == platform {
			count, size = count+1, size+g.size
		}
	}
	return count, size
}

func (a *App) stats(*http.Request) (int, any) {
	count, size := a.sum(0)
	return http.StatusOK, object{"PLATFORMS": len(platforms), "ROMS": count, "SAVES": 0, "STATES": 0, "SCREENSHOTS": 0, "TOTAL_FILESIZE_BYTES": size}
}

func (a *App) me(*http.Request) (int, any) {
	return http.StatusOK, a.dated(object{
		"id": 1, "username": "owner", "email": host.SecretUsername + "@example.com", "enabled": true, "role": "admin",
		"oauth_scopes": []string{"me.read"}, "avatar_path": "", "last_login": nil, "last_active": nil,
	})
}

func (a *App) renderPlatform(p platform) object {
	count, size := a.sum(p.id)
	return a.dated(rest.Fill(object{
		"id": p.id, "slug": p.slug, "fs_slug": p.slug, "name": p.name, "display_name": p.name, "rom_count": count, "fs_size_bytes": size,
		"firmware_count": p.id / 3, "url_logo": artwork, "is_identified": true, "is_unidentified": false, "missing_from_fs": false,
	}, nil, "igdb_slug moby_slug hltb_slug libretro_slug"))
}

func (a *App) firmware(r *http.Request) (int, any) {
	if rest.Int(r.FormValue("platform_id"), 3) != 3 {
		return http.StatusOK, []object{}
	}
	return http.StatusOK, []object{a.dated(rest.Fill(object{
		"id": 1, "file_name": "bios.bin", "file_name_no_tags": "bios", "file_name_no_ext": "bios", "file_extension": "bin",
		"file_path": folder, "full_path": folder + "/bios.bin", "file_size_bytes": 512 << 10, "is_verified": true, "missing_from_fs": false,
	}, "00", "crc_hash md5_hash sha1_hash"))}
}

func (a *App) tasks(*http.Request) (int, any) {
	return http.StatusOK, []object{rest.Fill(object{
		"task_name": "Quick Scan", "task_id": "1", "status": "finished", "task_type": "scan", "meta": object{"scan_stats": nil},
	}, a.seeded, "created_at enqueued_at started_at ended_at")}
}

func (a *App) renderCollection(c *collection) object {
	return a.dated(object{
		"id": c.id, "name": c.name, "description": "", "rom_ids": c.games, "rom_count": len(c.games), "is_public": c.owner != 1,
		"user_id": c.owner, "owner_username": host.SecretUsername, "url_cover": artwork,
		"path_cover_small": nil, "path_cover_large": nil, "path_covers_small": []string{folder}, "path_covers_large": []string{folder},
	})
}

// collect skips unknown games without a word.
func (a *App) collect(r *http.Request) (int, any) {
	var body struct {
		IDs []int `json:"rom_ids"`
	}
	id := rest.Int(r.PathValue("id"), 0)
	switch {
	case !rest.Decode(r, &body):
		return http.StatusUnprocessableEntity, object{"detail": []object{{"msg": "Field required"}}}
	case id < 1 || id > len(a.collections):
		return refuse(http.StatusNotFound, "Collection with id '"+r.PathValue("id")+"' not found")
	case a.collections[id-1].owner != 1:
		return refuse(http.StatusForbidden, "You don't have permission to access collection with id '"+r.PathValue("id")+"'")
	}
	c := a.collections[id-1]
	for _, game := range body.IDs {
		if game >= 1 && game <= len(a.games) && !slices.Contains(c.games, game) {
			c.games = append(c.games, game)
		}
	}
	return http.StatusOK, a.renderCollection(c)
}
