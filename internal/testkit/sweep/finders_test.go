package sweep

import (
	"strings"
	"time"

	"bosun/internal/sim/docker"
	"bosun/internal/sim/downloader"
	"bosun/internal/sim/host"
	"bosun/internal/sim/immich"
	"bosun/internal/sim/pvr"
	"bosun/internal/testkit/bosuntest"
)

// find returns the value of a $name, after making whatever it needs.
func (w *world) find(name string) any {
	w.t.Helper()
	if client, ok := strings.CutSuffix(name, "Item"); ok && client != "leaving" && client != "excluded" {
		reference := w.pick("downloads_query list", `"instance":"`+client+`"`, "downloads", "state", "downloading", "reference")

		// An only download is at the bottom of its queue already.
		later := downloader.Item{Name: "Tide.Tables.1911.Scans", Size: 2 << 30, Left: 1 << 30}
		switch client {
		case "transmission":
			w.sim.Transmission.Add(later)
		case "deluge":
			w.sim.Deluge.Add(later)
		}
		return reference
	}
	arr := func(call, arguments, list, field, part string) any {
		return w.pick(call, arguments, "applications.0.data."+list, field, part, "reference")
	}
	movie := func(title string) any {
		return arr("arr_library_query movies", `"pageSize":100`, "items", "title", title)
	}
	download := func(title string) any {
		return arr("arr_activity_query queue", `"instance":"radarr"`, "items", "title", title)
	}
	// after makes a change and returns a value.
	after := func(call, arguments string, value any) any {
		w.must(call, arguments)
		return value
	}
	logged := func(call, arguments string) any {
		w.must(call, arguments)
		return w.must("stack_activity", `"changesOnly":true`).Get("entries.0.id").Raw
	}
	switch name {
	case "movie":
		return movie("Nosferatu")
	case "missingMovie":
		return movie("Living Dead")
	case "misnamedMovie":
		return movie("The General")
	case "series":
		return arr("arr_library_query series", ``, "items", "title", "Lighthouse")
	case "episode":
		return arr("arr_library_query episodes", `"series":$series`, "items", "id", "10")
	case "file":
		return arr("arr_library_query movie_files", `"movie":$movie`, "items", "id", "")
	case "lookup":
		return arr("arr_library_query lookup", `"instance":"radarr","term":"tmdb:992"`, "items", "title", "")
	case "archive":
		return arr("arr_config_observe root_folders", `"instance":"radarr"`, "records", "name", "/archive")
	case "profile":
		return arr("arr_config_observe quality_profiles", `"instance":"radarr"`, "records", "name", "HD-1080p")
	case "stalledDownload":
		return download("Caligari")
	case "pausedDownload":
		return download("Safety")
	case "blockedDownload":
		return download("Friday")
	case "pendingRelease":
		return download("Detour")
	case "grab":
		return arr("arr_activity_query history", `"media":[$movie]`, "items", "eventType", "grabbed")
	case "blocklisted":
		return arr("arr_activity_query blocklist", `"instance":"sonarr"`, "items", "id", "")
	case "release":
		return arr("arr_release_search radarr_movie", `"movie":$missingMovie`, "releases", "title", "")
	case "candidate":
		return arr("arr_import_inspect queue_item", `"queue":$blockedDownload`, "candidates", "fileName", "")
	case "job":
		return w.must("arr_search_start radarr_movie", `"movies":[$missingMovie]`).Str("mutation.job")
	case "pausedTorrent":
		return w.pick("downloads_query list", `"instance":"qbittorrent"`, "downloads", "state", "paused", "reference")
	case "heldQueue":
		w.sim.SABnzbd.Change(func(s *downloader.State) { s.Held = true })
		return "sabnzbd"
	case "snaggedQueue":
		w.sim.ClearQueues()
		w.sim.SnagMovie(pvr.Snag{Plight: pvr.Executable}, 4)
		w.sim.SnagMovie(pvr.Snag{Plight: pvr.Stalled, Age: 72 * time.Hour, Percent: 10}, 7)
		w.sim.SnagMovie(pvr.Snag{Plight: pvr.MatchedByID}, 9)
		w.sim.SnagMovie(pvr.Snag{Plight: pvr.NotAnUpgrade, Private: true}, 10)
		return "radarr"
	case "triagePlan":
		return w.client.Call("media_triage", bosuntest.Args{"instance": w.find("snaggedQueue")}).Str("plan")
	case "reclaimPlan":
		return w.client.Call("media_reclaim", bosuntest.Args{"freeGB": 12}).Str("plan")
	case "seedingTitle":
		for _, item := range w.sim.QBittorrent.Items() {
			if item.Category == "cross-seed" { // It would keep the title's torrent.
				w.sim.QBittorrent.Update(item.ID, func(i *downloader.Item) {
					i.Name = "Other"
					i.ContentPath = "/downloads/Other"
					i.Size++
				})
			}
		}
		return "tmdb:643"
	case "magnet":
		return "magnet:?xt=urn:btih:" + strings.Repeat("ab", 20) + "&dn=Open.Film&tr=https%3A%2F%2Ft.example%2F" + host.SecretPasskey + "%2Fannounce"
	case "plexSeries":
		return w.pick("plex_query search", `"query":"lighthouse ledger"`, "items", "kind", "series", "id")
	case "jellyfinSeries":
		return w.pick("apps_read jellyfin.search", `"query":"lighthouse ledger"`, "items", "kind", "series", "id")
	case "embySeries":
		return w.pick("apps_read emby.search", `"query":"lighthouse ledger"`, "items", "kind", "series", "id")
	case "stream":
		return w.pick("apps_read tracearr.streams", ``, "items", "user", "guest", "id")
	case "leavingItem":
		return w.pick("plex_query search", `"query":"ebb"`, "items", "kind", "movie", "id")
	case "excludedItem":
		return w.pick("plex_query search", `"query":"alice"`, "items", "kind", "movie", "id")
	case "photo":
		return immich.ID(1, 33)
	case "stoppedContainer":
		w.sim.Docker.Edit("bazarr", func(c *docker.Container) { c.State = "exited" })
		return "bazarr"
	case "backup":
		return w.must("backups_manage run", `"skipApps":true`).Str("archive.name")
	case "backupJob":
		return w.must("backups_manage run", `"skipApps":true`).Str("job")
	case "unmonitoring":
		return logged("arr_library_change set_monitoring", `"items":[$movie,$missingMovie],"monitored":false`)
	case "pausing":
		return logged("downloads_change pause", `"downloads":[$transmissionItem]`)
	case "marking":
		return logged("viewer_change mark_watched", `"tmdbId":19,"viewer":"2@seerr"`)
	case "routineRun":
		return after("automations_manage run", `"name":"weekly-digest"`, 1)
	case "routine":
		return after("automations_manage save", `"name":"status","schedule":"daily 07:30","steps":[{"tool":"stack_status"}]`, "status")
	case "disabledApp":
		return after("services_change disable", `"instance":"romm"`, "romm")
	case "appWithDefaults":
		return after("services_change set_defaults", `"instance":"radarr","qualityProfile":"Any"`, "radarr")
	case "connection":
		return after("connections_manage create", `"name":"tablet","profile":"observe"`, "tablet")
	}
	w.t.Fatalf("nothing finds $%s", name)
	return nil
}

// must makes a call that has to succeed.
func (w *world) must(name, arguments string) bosuntest.Result {
	w.t.Helper()
	c := call{name, arguments}
	return w.client.Call(c.tool(), w.arguments(c, applying))
}

// pick returns one field of the first row of a list whose other field holds part.
func (w *world) pick(name, arguments, list, field, part, wanted string) any {
	w.t.Helper()
	result := w.must(name, arguments)
	for _, row := range result.List(list) {
		if strings.Contains(row.Str(field), part) {
			return row.Get(wanted).Raw
		}
	}
	w.t.Fatalf("no row of %s has %s %q:\n%s", list, field, part, result.Text)
	return nil
}
