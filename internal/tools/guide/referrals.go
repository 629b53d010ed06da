package guide

import "bosun/internal/catalog"

var (
	partOfSeries = []string{"season", "episode"}
	person       = []string{"viewer", "user", "watchedby", "requestedby", "requester"}
)

// Referrals are for the arguments that a model is likely to give to the wrong tool. The first that fits is used.
var Referrals = []catalog.Referral{
	{
		From:   []string{"media_reclaim", "arr_library_change delete_media", "arr_library_change delete_file"},
		Words:  partOfSeries,
		To:     []string{"arr_library_change delete_file", "arr_library_query episode_files"},
		Advice: "To delete only a season or an episode, list its files with arr_library_query view episode_files, and give them to arr_library_change intent delete_file.",
	},
	{
		From:   []string{"arr_library_change set_monitoring", "arr_library_change edit_media"},
		Words:  partOfSeries,
		To:     []string{"arr_library_change set_monitoring", "arr_library_query seasons"},
		Advice: "To monitor only a season or an episode, take its reference from arr_library_query view seasons or episodes, and give it to arr_library_change intent set_monitoring.",
	},
	{
		From:   []string{"arr_library_change add_media"},
		Words:  []string{"season"},
		To:     []string{"media_add"},
		Advice: "To add only some seasons, use media_add with seasons.",
	},
	{
		From:   []string{"media_add", "seerr_request_media", "arr_search_start"},
		Words:  []string{"episode"},
		To:     []string{"arr_search_start sonarr_episode"},
		Advice: "To get single episodes of a series in the library, use arr_search_start target sonarr_episode.",
	},
	{
		From:   []string{"arr_search_start"},
		Words:  []string{"season"},
		To:     []string{"arr_search_start sonarr_season"},
		Advice: "To search for one season, use arr_search_start target sonarr_season.",
	},
	{
		From:   []string{"media_reclaim"},
		To:     []string{"media_find"},
		Advice: "media_find takes it: find the titles there, and name them in titles.",
	},
	{
		From:   []string{"media_reclaim"},
		Words:  person,
		To:     []string{"media_find"},
		Advice: "To go by one person's viewing, find the titles with media_find's viewer and watched, and name them in titles.",
	},
	{
		From:   []string{"arr_library_change delete_media", "arr_library_change edit_media", "arr_library_change set_monitoring"},
		To:     []string{"media_find"},
		Advice: "media_find takes it: find the titles there, and give their references in items.",
	},
	{
		From:   []string{"media_add"},
		Words:  []string{"genre", "person", "actor", "director", "collection", "forage", "rating", "runtime"},
		To:     []string{"media_discover"},
		Advice: "To choose titles by what they are like, use media_discover, and name them in titles.",
	},
	{
		From:   []string{"media_triage"},
		Words:  []string{"title", "download", "item", "queue", "season", "episode", "series", "movie"},
		To:     []string{"arr_queue_resolve", "arr_activity_query queue"},
		Advice: "To deal with only some downloads, list them with arr_activity_query view queue, and give them to arr_queue_resolve.",
	},
	{
		From:   []string{"downloads_change remove"},
		Words:  []string{"blocklist", "blacklist"},
		To:     []string{"arr_queue_resolve blocklist_and_remove"},
		Advice: "To blocklist a download, use arr_queue_resolve intent blocklist_and_remove.",
	},
	{
		From:   []string{"plex_change", "arr_library_change"},
		Words:  []string{"viewer", "user", "watched", "played", "playlist"},
		To:     []string{"viewer_change"},
		Advice: "To change what one person has watched, or their playlists, use viewer_change.",
	},
	{
		From:   []string{"requests_change"},
		Words:  append([]string{"title", "tmdb", "type", "filter", "status"}, person...),
		To:     []string{"seerr_list_requests"},
		Advice: "To choose among the requests, list them with seerr_list_requests, and give their ids in requestIds.",
	},
}
