package sweep

import (
	"fmt"
	"slices"
	"strings"
	"testing"
)

// call is a valid call on the seeded simulator. Its name is a tool, its operation if it has
// several, and perhaps a variant. $name in its arguments is one of the finders.
type call struct{ name, arguments string }

// calls must hold every operation. The sweep adds the selector, the mode and full detail.
func calls() []call {
	all := []call{
		{"media_find", `"title":"nosferatu"`},
		{"media_find - series", `"title":"lighthouse ledger"`},
		{"media_find - filters", `"watched":"unwatched","type":"movie"`},
		{"media_find - described", `"person":"Cary Grant","forAge":12`},
		{"media_find - viewer", `"viewer":"1@plex","watched":"unwatched","tag":"favourites"`},
		{"media_find - due for deletion", `"title":"Ebb/Flow"`},
		{"media_find - misspelt", `"title":"nosferato"`},
		{"media_add", `"titles":["tmdb:992","tvdb:810101"]`},
		{"media_add - extend", `"tvdbId":810007,"seasons":[1]`},
		{"media_diagnose", `"title":"The Lighthouse Ledger","season":2`},
		{"media_diagnose - releases", `"title":"Night of the Living Dead","searchReleases":true`},
		{"media_diagnose - watchable", `"title":"Nosferatu","year":1922`},
		{"media_diagnose - requests", `"scope":"open_requests"`},
		{"media_triage", `"instance":$snaggedQueue`},
		{"media_triage - everything", ``},
		{"media_triage - planned", `"plan":$triagePlan`},
		{"media_reclaim", `"freeGB":12`},
		{"media_reclaim - planned", `"plan":$reclaimPlan`},
		{"media_reclaim - torrents", `"titles":[$seedingTitle],"removeTorrents":true`},

		{"media_discover", `"scope":"any"`},
		{"media_discover - continue", `"source":"continue"`},
		{"media_discover - similar", `"title":"The General"`},
		{"media_discover - person", `"source":"person","person":"Murnau"`},
		{"media_discover - collection", `"source":"collection","title":"Sintel","forAge":10`},
		{"media_discover - upcoming", `"source":"upcoming"`},

		// That is the guest, on both servers. An id outlasts the tests that spoil every name.
		{"viewer_change mark_watched", `"tmdbId":19,"viewer":"2@seerr"`},
		{"viewer_change mark_watched season", `"tvdbId":810001,"season":1,"viewer":"2@seerr"`},
		{"viewer_change mark_unwatched", `"tmdbId":653,"viewer":"2@seerr"`},
		{"viewer_change mark_unwatched season", `"tvdbId":810001,"season":1,"viewer":"2@seerr"`},
		{"viewer_change playlist", `"playlist":"Friday","titles":["tmdb:19","tmdb:653"],"viewer":"2@seerr"`},
		{"viewer_change report_problem", `"tmdbId":19,"kind":"audio","message":"It drifts.","viewer":"2@seerr"`},

		{"arr_capabilities", ``},
		{"arr_library_query seasons", `"series":$series`},
		{"arr_library_query episodes", `"series":$series`},
		{"arr_library_query episode_files", `"series":$series`},
		{"arr_library_query movie_files", `"movie":$movie`},
		{"arr_library_query calendar", `"start":"2026-06-01","end":"2026-06-30"`},
		{"arr_library_query lookup", `"term":"the"`},
		{"arr_activity_query queue_details", `"queue":$pausedDownload`},
		{"arr_release_search sonarr_episode", `"episode":$episode`},
		{"arr_release_search sonarr_season", `"series":$series,"seasonNumber":2`},
		{"arr_release_search radarr_movie", `"movie":$missingMovie`},
		{"arr_release_search prowlarr_aggregate", `"term":"nosferatu"`},
		{"arr_import_inspect queue_item", `"queue":$blockedDownload`},
		{"arr_import_inspect library_context", `"media":$movie`},
		{"arr_import_inspect candidate_reprocess", `"candidate":$candidate,"mapping":{"releaseGroup":"NEW"}`},
		{"arr_job_get", `"job":$job`},
		{"arr_job_cancel", `"job":$job`},
		{"arr_search_start sonarr_episode", `"episodes":[$episode]`},
		{"arr_search_start sonarr_season", `"series":$series,"seasonNumber":2`},
		{"arr_search_start sonarr_series", `"series":$series`},
		{"arr_search_start radarr_movie", `"movies":[$missingMovie]`},
		{"arr_search_start missing", `"application":"sonarr","monitoredOnly":true`},
		{"arr_search_start cutoff_unmet", `"application":"radarr","monitoredOnly":true`},
		{"arr_search_start backlog", `"application":"sonarr"`},
		{"arr_release_grab", `"releases":[$release]`},
		{"arr_queue_resolve ignore_tracking", `"items":[$stalledDownload]`},
		{"arr_queue_resolve remove_from_client_and_delete_data", `"items":[$stalledDownload,$pausedDownload]`},
		{"arr_queue_resolve blocklist_and_remove", `"items":[$stalledDownload],"replacementSearch":"allow"`},
		{"arr_queue_resolve change_category_mark_imported", `"items":[$blockedDownload]`},
		{"arr_queue_resolve route_to_manual_import", `"items":[$blockedDownload]`},
		{"arr_queue_resolve force_pending_grab", `"items":[$pendingRelease]`},
		{"arr_queue_resolve remove_pending", `"items":[$pendingRelease]`},
		{"arr_queue_resolve blocklist_pending", `"items":[$pendingRelease]`},
		{"arr_activity_change mark_history_failed", `"records":[$grab]`},
		{"arr_activity_change remove_blocklist_record", `"records":[$blocklisted]`},
		{"arr_import_execute", `"candidates":[$candidate],"importMode":"move"`},
		{"arr_library_change add_media", `"lookup":$lookup,"monitor":"all","searchOnAdd":true,"rootFolder":$archive,"qualityProfile":$profile`},
		{"arr_library_change set_monitoring", `"items":[$episode,$series],"monitored":false`},
		{"arr_library_change edit_media", `"items":[$series],"changes":{"seriesType":"daily"}`},
		{"arr_library_change delete_media", `"items":[$movie,$missingMovie],"deleteFiles":true,"addImportListExclusion":false`},
		{"arr_library_change update_file_metadata", `"files":[$file],"changes":{"releaseGroup":"NEW"}`},
		{"arr_library_change delete_file", `"files":[$file]`},
		{"arr_library_change rename", `"media":$misnamedMovie`},
		{"arr_library_change move_media", `"media":$movie,"rootFolder":$archive`},

		{"seerr_search_media", `"query":"the"`},
		{"seerr_get_media", `"mediaType":"tv","tmdbId":910001,"seasonNumber":1`},
		{"seerr_service_options", `"includePaths":true`},
		{"seerr_request_media", `"mediaType":"movie","tmdbId":992`},
		{"seerr_request_status", `"requestId":7`},
		{"seerr_list_requests", `"includeTitles":true`},
		{"requests_change approve", ``},
		{"requests_change decline", `"requestIds":[8]`},
		{"requests_change retry", `"requestIds":[6]`},

		{"downloads_change pause_usenet_queue", `"instance":"sabnzbd"`},
		{"downloads_change pause_usenet_queue nzbget", `"instance":"nzbget"`},
		{"downloads_change resume_usenet_queue", `"instance":$heldQueue`},
		{"downloads_change resume", `"downloads":[$pausedTorrent]`},
		{"downloads_change set_speed_limits sabnzbd", `"instance":"sabnzbd","downKBps":500`},
		{"downloads_change set_speed_limits nzbget", `"instance":"nzbget","downKBps":500`},

		{"apps_read describe", `"app":"lidarr"`},
		{"apps_read tautulli.watchers", `"title":"lighthouse"`},
		{"apps_read tracearr.watchers", `"kind":"series","tvdbId":810001`},
		{"apps_run tracearr.end_stream", `"id":$stream,"reason":"Back in five"`},
		{"apps_read maintainerr.collection_items", `"collectionId":1`},
		{"apps_read maintainerr.exclusions", `"collectionId":1`},
		{"apps_run maintainerr.exclude", `"mediaId":$leavingItem,"collectionId":1`},
		{"apps_run maintainerr.postpone", `"mediaId":$leavingItem,"collectionId":1,"days":10`},
		{"apps_run maintainerr.remove_exclusion", `"mediaId":$excludedItem`},
		{"apps_run maintainerr.run_rule", `"ruleId":11`},
		{"apps_read lidarr.albums", `"artist":"harbour lights"`},
		{"apps_read lidarr.lookup", `"search":"meridian"`},
		{"apps_run lidarr.add", `"album":"Demos"`},
		{"apps_run lidarr.add artist", `"artist":"00000005-0000-4000-8000-000000000000","search":true`},
		{"apps_run lidarr.search", `"artist":"harbour"`},
		{"apps_read bazarr.wanted", `"kind":"movie"`},
		{"apps_read bazarr.subtitles", `"sonarrId":1`},
		{"apps_read bazarr.history", `"kind":"movie"`},
		{"apps_run bazarr.search", `"sonarrId":1,"language":"fr"`},
		{"apps_run bazarr.search_wanted", `"kind":"movie"`},
		{"apps_read immich.asset", `"id":$photo`},
		{"apps_run immich.create_album", `"name":"Beach","assetIds":[$photo]`},
		{"apps_run immich.add_to_album", `"album":"Lisbon","assetIds":[$photo]`},
		{"apps_run immich.add_to_shared_album", `"album":"Family","assetIds":[$photo]`},
		{"apps_run immich.scan_library", `"library":"Archive"`},
		{"apps_read romm.game", `"id":1`},
		{"apps_run romm.set_progress", `"id":3,"rating":9`},
		{"apps_run romm.add_to_collection", `"collection":"Favourites","gameIds":[3]`},
		{"apps_read bookorbit.book", `"id":4`},
		{"apps_run bookorbit.set_status", `"id":3,"status":"want_to_read"`},
		{"apps_run bookorbit.scan_library", `"library":"Novels"`},

		{"containers_query overview one", `"container":"gluetun"`},
		{"containers_query logs", `"container":"sonarr"`},
		{"containers_query logs vpn", `"container":"gluetun"`},
		{"containers_change start", `"container":$stoppedContainer`},
		{"containers_change stop", `"container":"plex"`},
		{"containers_change restart", `"container":"gluetun"`},

		{"backups_manage validate", `"archive":$backup`},
		{"backups_manage status", `"job":$backupJob`},
		{"backups_manage restore", `"archive":$backup`},
		{"stack_undo", `"id":$unmonitoring`},
		{"stack_undo - pause", `"id":$pausing`},
		{"stack_undo - mark", `"id":$marking`},
		{"automations_manage runs", `"run":$routineRun,"step":1`},
		{"automations_manage save", `"name":"queue","steps":[{"tool":"downloads_query","arguments":{"view":"list"}}]`},
		{"automations_manage run", `"name":"morning-report"`},
		{"automations_manage run digest", `"name":"weekly-digest"`},
		{"automations_manage enable", `"name":"morning-report"`},
		{"automations_manage disable", `"name":$routine`},
		{"automations_manage delete", `"name":$routine`},
		{"stack_status", `"check":true`},
		{"stack_activity", `"id":$pausing`},
		{"stack_connection_kit", `"client":"claude"`},
		{"services_query", `"view":"check"`},
		{"services_change enable", `"instance":$disabledApp`},
		{"services_change disable", `"instance":"romm"`},
		{"services_change set_defaults", `"instance":"radarr","qualityProfile":"Any","rootFolder":"/archive/movies"`},
		{"services_change clear_defaults", `"instance":$appWithDefaults`},
		{"connections_manage create", `"name":"tablet","profile":"observe"`},
		{"connections_manage update", `"name":$connection,"profile":"manage"`},
		{"connections_manage rotate", `"name":$connection`},
		{"connections_manage revoke", `"name":$connection`},
		{"health_check", `"all":true`},
	}
	add := func(name, arguments string, values ...any) {
		all = append(all, call{name, fmt.Sprintf(arguments, values...)})
	}
	for tool, operations := range map[string]string{
		"arr_library_query":  "series missing_episodes cutoff_unmet_episodes movies collections missing_movies cutoff_unmet_movies",
		"arr_activity_query": "queue_status queue history blocklist health commands disk_space indexer_status indexer_statistics digest",
		"arr_config_observe": `indexers download_clients applications notifications import_lists metadata proxies quality_profiles custom_formats
			release_profiles delay_profiles app_profiles tags root_folders remote_path_mappings import_list_exclusions`,
		"downloads_query": "list history status",
		"apps_read": `tautulli.status tautulli.streams tautulli.history tautulli.top
			tracearr.status tracearr.streams tracearr.history tracearr.activity tracearr.users tracearr.violations
			maintainerr.status maintainerr.collections maintainerr.rules lidarr.status lidarr.library lidarr.wanted lidarr.queue
			bazarr.status bazarr.providers immich.status immich.search immich.albums immich.people immich.duplicates immich.libraries immich.queues
			romm.status romm.platforms romm.games romm.collections romm.firmware romm.tasks
			bookorbit.status bookorbit.libraries bookorbit.books bookorbit.continue_reading`,
		"apps_run":           "bazarr.reset_providers",
		"containers_query":   "overview stats",
		"backups_manage":     "list run",
		"automations_manage": "list",
		"connections_manage": "list",
	} {
		for operation := range strings.FieldsSeq(operations) {
			add(tool+" "+operation, ``)
		}
	}
	for app, tools := range map[string][2]string{
		"plex":     {"plex_query ", "plex_change "},
		"jellyfin": {"apps_read jellyfin.", "apps_run jellyfin."},
		"emby":     {"apps_read emby.", "apps_run emby."},
	} {
		read, change := tools[0], tools[1]
		for view := range strings.FieldsSeq("status libraries playing recently_added recently_watched watch_state") {
			add(read+view, ``)
		}
		add(read+"search", `"query":"the"`)
		add(read+"find", `"tmdbId":653,"kind":"movie"`)
		add(read+"episodes", `"id":$%sSeries`, app)
		add(change+"scan", ``)
		add(change+"refresh", `"id":$%sSeries`, app)
	}
	for client := range strings.FieldsSeq("qbittorrent transmission deluge sabnzbd nzbget") {
		add("downloads_change pause "+client, `"downloads":[$%sItem]`, client)
		add("downloads_change set_priority "+client, `"downloads":[$%sItem],"position":"bottom"`, client)
		add("downloads_change remove "+client, `"downloads":[$%sItem],"deleteData":true`, client)
	}
	for client := range strings.FieldsSeq("qbittorrent transmission deluge") {
		add("downloads_change set_speed_limits "+client, `"instance":%q,"downKBps":500,"upKBps":100`, client)
		add("downloads_change recheck "+client, `"downloads":[$%sItem]`, client)
		add("downloads_change reannounce "+client, `"downloads":[$%sItem]`, client)
		add("downloads_change add_magnet "+client, `"instance":%q,"magnet":$magnet`, client)
	}
	return all
}

func TestEveryOperationHasACall(t *testing.T) {
	for _, c := range calls() {
		if _, op := c.operation(); op == nil {
			t.Fatalf("the catalog has no %s", c.name)
		}
	}
	for _, tool := range allTools() {
		for _, op := range tool.Operations {
			if !slices.ContainsFunc(calls(), func(c call) bool { _, own := c.operation(); return own == op && c.tool() == tool.Name }) {
				t.Errorf("add a call of %s %s to calls_test.go", tool.Name, op.Name)
			}
		}
	}
}
