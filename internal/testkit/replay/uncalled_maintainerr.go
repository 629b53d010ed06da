package replay

var uncalledMaintainerr = []string{
	"DELETE /api/rules/exclusions/*",
	"POST /api/collections/handle",
	"GET /api/health/ready",
	"GET /api/settings/test/plex",
}
