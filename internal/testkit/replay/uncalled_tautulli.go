package replay

var uncalledTautulli = []string{
	"GET /api/v2?cmd=get_libraries",
	"GET /api/v2?cmd=get_library_media_info",
	"GET /api/v2?cmd=get_item_watch_time_stats",
	"GET /api/v2?cmd=get_item_user_stats",
	"GET /api/v2?cmd=get_metadata",
}
