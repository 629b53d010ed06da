package replay

var uncalledJellyfin = []string{
	// Signing in, and what a player reports.
	"GET /System/Info/Public",
	"POST /Users/AuthenticateByName",
	"POST /Users/AuthenticateWithQuickConnect",
	"GET /QuickConnect/*",
	"POST /QuickConnect/*",
	"POST /Sessions/Playing",
	"POST /Sessions/Playing/*",

	// Changes to users, their records, their lists and their players.
	"POST /Users/*/Policy",
	"POST /UserFavoriteItems/*",
	"DELETE /Playlists/*/Items",
	"POST /Collections",
	"POST /Collections/*/Items",
	"POST /Sessions/*/Message",
	"POST /Sessions/*/Playing/Stop",
	"POST /Library/Refresh",

	// Browsing.
	"GET /Items/*",
	"GET /Playlists/*",
	"GET /UserViews",
	"GET /Genres",
	"GET /Localization/ParentalRatings",
	"GET /System/ActivityLog/Entries",
}
