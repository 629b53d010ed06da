package replay

var uncalledSeerr = []string{
	"GET /api/v1/nothing-here",
	"GET /api/v1/settings/about",

	"GET /api/v1/certifications/*",
	"GET /api/v1/discover/movies/upcoming",
	"GET /api/v1/keyword/*",
	"GET /api/v1/person/*",
	"GET /api/v1/search/keyword",
	"GET /api/v1/watchproviders/*",

	"GET /api/v1/blocklist",
	"GET /api/v1/blocklist/*",
	"POST /api/v1/blocklist",

	"GET /api/v1/issue",
	"GET /api/v1/issue/count",
	"POST /api/v1/issue/*/*",

	"DELETE /api/v1/request/*",
	"GET /api/v1/request/count",
	"GET /api/v1/request/*/approve",

	"POST /api/v1/watchlist",
	"DELETE /api/v1/watchlist/*",
}
