package replay

var uncalledPVR = []string{
	"GET /api/v3/nothing",

	// bosun changes no settings, and runs no tests of providers.
	"POST /api/v3/customformat",
	"POST /api/v3/downloadclient",
	"POST /api/v3/indexer",
	"POST /api/v3/indexer/testall",
	"POST /api/v3/notification",
	"POST /api/v3/releaseprofile",
	"POST /api/v3/remotepathmapping",
	"POST /api/v3/rootfolder",
	"POST /api/v3/tag",
	"PUT /api/v3/config/naming/*",
	"PUT /api/v3/delayprofile/*",
	"PUT /api/v3/indexer/*",
	"PUT /api/v3/qualitydefinition/update",
	"PUT /api/v3/qualityprofile/*",
	"DELETE /api/v3/tag/*",

	"GET /api/v3/config/indexer",
	"GET /api/v3/config/naming",
	"GET /api/v3/filesystem/mediafiles",
	"GET /api/v3/filesystem/type",
	"GET /api/v3/log",
	"GET /api/v3/parse",
	"GET /api/v3/system/task",
	"GET /api/v3/tag/detail/*",

	"POST /api/v3/release/push",
	"POST /api/v3/seasonpass",
	"DELETE /api/v3/episodefile/bulk",

	"GET /signalr/messages",
	"POST /signalr/messages/negotiate",
}

var uncalledProwlarr = []string{
	"GET /api/v1/nothing",
	"POST /api/v1/applications",
	"POST /api/v1/downloadclient",
	"POST /api/v1/indexer",
	"POST /api/v1/indexer/testall",
}
