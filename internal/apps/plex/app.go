package plex

import (
	"time"

	"bosun/internal/config"
	"bosun/internal/media"
)

// App describes Plex.
var App = config.App{
	Name:         "plex",
	Title:        "Plex",
	Subject:      "media server",
	Capabilities: media.ServesMedia,
	New:          config.Constructor(New),

	DefaultTimeout: 30 * time.Second,
	Key:            config.Token,
	KeyPlace:       "View XML link (X-Plex-Token)",

	Port:          32400,
	Pages:         []string{"/library/metadata/*", "/identity"},
	PastedEndings: []string{"/web/index.html", "/web"},
	Images:        []string{"pms-docker"},
	FixMatch:      "Fix Match",
	TitlePage:     "https://app.plex.tv/desktop/#!/server/{server}/details?key=%2Flibrary%2Fmetadata%2F{item}",

	Accounts: &config.AccountService{
		Name:          serviceName,
		Setting:       serviceSetting,
		StandInSuffix: "TV_ADDRESS",
		Purpose: "Only through plex.tv can bosun see what friends and Home members are part-way through, and their playlists. " +
			"Without that it cannot tell which titles nobody wants.",
		Warning:     "Plex shows a security alert if your browser's public address is not bosun's. Go on only if you have just asked for this link.",
		BeginSignIn: beginSignIn,
	},
}
