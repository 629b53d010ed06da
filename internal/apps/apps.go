// Package apps lists the apps that bosun can connect to. Each has a package
// below this one, with its adapter and, in app.go, its descriptor.
package apps

import (
	"bosun/internal/apps/bazarr"
	"bosun/internal/apps/bookorbit"
	"bosun/internal/apps/deluge"
	"bosun/internal/apps/docker"
	"bosun/internal/apps/emby"
	"bosun/internal/apps/immich"
	"bosun/internal/apps/jellyfin"
	"bosun/internal/apps/lidarr"
	"bosun/internal/apps/maintainerr"
	"bosun/internal/apps/nzbget"
	"bosun/internal/apps/plex"
	"bosun/internal/apps/qbittorrent"
	"bosun/internal/apps/romm"
	"bosun/internal/apps/sabnzbd"
	"bosun/internal/apps/seerr"
	"bosun/internal/apps/servarr"
	"bosun/internal/apps/tautulli"
	"bosun/internal/apps/tracearr"
	"bosun/internal/apps/transmission"
	"bosun/internal/config"
)

// All is every app, in the order that results use.
var All = config.Apps{
	servarr.SonarrApp,
	servarr.RadarrApp,
	servarr.ProwlarrApp,
	lidarr.App,
	bazarr.App,
	seerr.App,
	qbittorrent.App,
	transmission.App,
	deluge.App,
	sabnzbd.App,
	nzbget.App,
	plex.App,
	jellyfin.App,
	emby.App,
	immich.App,
	romm.App,
	maintainerr.App,
	tautulli.App,
	tracearr.App,
	bookorbit.App,
	docker.App,
}
