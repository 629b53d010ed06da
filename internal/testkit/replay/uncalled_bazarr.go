package replay

var uncalledBazarr = []string{
	"GET /api/system/languages/profiles",
	"GET /api/system/tasks",
	"POST /api/system/settings",
	"DELETE /api/movies/subtitles",
}
