package romm

import (
	"cmp"
	"net/http"
	"path"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/sim/rest"
)

// Game is a ROM. What is exported is the owner's progress with it.
type Game struct {
	id, platform, year int
	name, file         string
	size               int64
	missing            bool

	Backlogged, NowPlaying bool
	Rating                 int
	Status                 string
}

// Game returns a game as it is now.
func (a *App) Game(id int) (game Game) {
	a.Locked(func() { game = *a.games[id-1] })
	return game
}

func (a *App) withGame(handle func(*http.Request, *Game) (int, any)) rest.Handler {
	return func(r *http.Request) (int, any) {
		id := rest.Int(r.PathValue("id"), 0)
		if id < 1 || id > len(a.games) {
			return refuse(http.StatusNotFound, "Rom with id '"+r.PathValue("id")+"' not found")
		}
		return handle(r, a.games[id-1])
	}
}

func (a *App) props(g *Game) object {
	return a.dated(object{
		"id": g.id, "user_id": 1, "rom_id": g.id, "last_played": nil, "is_main_sibling": false, "hidden": false, "difficulty": 0, "completion": 0,
		"backlogged": g.Backlogged, "now_playing": g.NowPlaying, "rating": g.Rating, "status": rest.OrNull(g.Status),
	})
}

func (a *App) render(g *Game) object {
	p, bare, matched := platforms[g.platform-1], strings.TrimSuffix(g.file, path.Ext(g.file)), g.name != ""
	facts := rest.Fill(object{"rom_id": g.id, "player_count": "1", "first_release_date": nil, "average_rating": nil}, []string{}, "genres franchises collections companies game_modes age_ratings")
	o := object{
		"id": g.id, "name": rest.OrNull(g.name), "summary": nil, "metadatum": facts, "rom_user": a.props(g), "regions": []string{"USA"},
		"platform_id": p.id, "platform_slug": p.slug, "platform_fs_slug": p.slug, "platform_display_name": p.name,
		"fs_name": g.file, "fs_name_no_tags": bare, "fs_name_no_ext": bare, "fs_extension": path.Ext(g.file)[1:], "fs_size_bytes": g.size,
		"fs_path": folder, "full_path": folder + "/" + g.file, "path_cover_small": folder, "path_cover_large": folder, "url_cover": artwork, "url_manual": artwork,
		"is_identified": matched, "is_unidentified": !matched, "missing_from_fs": g.missing, "has_simple_single_file": true,
	}
	if matched {
		facts["genres"], facts["first_release_date"] = []string{"Adventure"}, time.Date(g.year, 6, 1, 0, 0, 0, 0, time.UTC).UnixMilli()
		o["summary"] = g.name + " is a game made up for the demo."
	}
	rest.Fill(o, nil, `igdb_id sgdb_id moby_id ss_id ra_id launchbox_id hasheous_id tgdb_id flashpoint_id hltb_id gamelist_id libretro_id
		platform_custom_name name_sort_key slug youtube_video_id path_manual path_video revision crc_hash md5_hash sha1_hash ra_hash
		igdb_metadata moby_metadata ss_metadata launchbox_metadata hasheous_metadata flashpoint_metadata hltb_metadata gamelist_metadata
		manual_metadata merged_ra_metadata`)
	rest.Fill(o, false, "has_manual has_soundtrack has_nested_single_file has_multiple_files has_notes")
	return a.dated(rest.Fill(o, []string{}, "alternative_names languages tags merged_screenshots files sibling_roms"))
}

func (a *App) detail(_ *http.Request, g *Game) (int, any) {
	return http.StatusOK, rest.Fill(a.render(g), []object{},
		"user_saves user_states all_user_saves all_user_states user_screenshots all_user_screenshots user_collections all_user_notes")
}

func (a *App) selects(r *http.Request, g *Game) bool {
	is := func(name, value string) bool { return cmp.Or(r.FormValue(name), value) == value }
	if id := rest.Int(r.FormValue("collection_id"), 0); id > 0 && (id > len(a.collections) || !slices.Contains(a.collections[id-1].games, g.id)) {
		return false
	}
	status := r.FormValue("statuses")
	return rest.Holds(g.name+" "+g.file, r.FormValue("search_term")) && is("platform_ids", strconv.Itoa(g.platform)) &&
		is("missing", strconv.FormatBool(g.missing)) && is("matched", strconv.FormatBool(g.name != "")) &&
		(is("statuses", g.Status) || status == "backlogged" && g.Backlogged || status == "now_playing" && g.NowPlaying)
}

func (a *App) listGames(r *http.Request) (int, any) {
	found := slices.DeleteFunc(slices.Clone(a.games), func(g *Game) bool { return !a.selects(r, g) })
	if r.FormValue("order_by") != "created_at" {
		slices.SortFunc(found, func(x, y *Game) int {
			return cmp.Compare(strings.ToLower(cmp.Or(x.name, x.file)), strings.ToLower(cmp.Or(y.name, y.file)))
		})
	}
	if r.FormValue("order_dir") == "desc" {
		slices.Reverse(found)
	}
	limit, offset := rest.Int(r.FormValue("limit"), 50), rest.Int(r.FormValue("offset"), 0)
	return http.StatusOK, object{
		"items": rest.Page(found, offset, limit, a.render), "total": len(found), "limit": limit, "offset": offset,
		"char_index": object{}, "rom_id_index": []int{},
		"filter_values": rest.Fill(object{}, []string{}, "genres franchises collections companies game_modes age_ratings player_counts regions languages tags platforms"),
	}
}

// setProps changes the fields that are sent. A null status clears it.
func (a *App) setProps(r *http.Request, g *Game) (int, any) {
	body := struct {
		Backlogged bool    `json:"backlogged"`
		NowPlaying bool    `json:"now_playing"`
		Rating     int     `json:"rating"`
		Status     *string `json:"status"`
	}{g.Backlogged, g.NowPlaying, g.Rating, new(g.Status)}
	if !rest.Decode(r, &body) || body.Rating < 0 || body.Rating > 10 {
		return http.StatusUnprocessableEntity, object{"detail": []object{{"msg": "Input is not valid"}}}
	}
	g.Backlogged, g.NowPlaying, g.Rating, g.Status = body.Backlogged, body.NowPlaying, body.Rating, *cmp.Or(body.Status, new(""))
	return http.StatusOK, a.props(g)
}
