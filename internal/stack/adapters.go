package stack

import (
	"time"

	"bosun/internal/apps/bazarr"
	"bosun/internal/apps/bookorbit"
	"bosun/internal/apps/deluge"
	"bosun/internal/apps/docker"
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
	"bosun/internal/apps/tracearr"
	"bosun/internal/apps/transmission"
	"bosun/internal/config"
)

// connect returns the client for an app other than Sonarr, Radarr and Prowlarr.
func connect(instance config.Instance, now func() time.Time) Adapter {
	switch instance.App.Name {
	// Requests.
	case "seerr":
		return seerr.New(instance, now)

	// Download clients.
	case "qbittorrent":
		return qbittorrent.New(instance, now)
	case "transmission":
		return transmission.New(instance, now)
	case "deluge":
		return deluge.New(instance, now)
	case "sabnzbd":
		return sabnzbd.New(instance, now)
	case "nzbget":
		return nzbget.New(instance, now)

	// Media servers.
	case "plex":
		return plex.New(instance, now)
	case "jellyfin":
		return jellyfin.New(instance, now)
	case "tracearr":
		return tracearr.New(instance, now)
	case "maintainerr":
		return maintainerr.New(instance, now)

		// Other apps.
	case "lidarr":
		return lidarr.New(instance, now)
	case "bazarr":
		return bazarr.New(instance, now)
	case "immich":
		return immich.New(instance, now)
	case "romm":
		return romm.New(instance, now)
	case "bookorbit":
		return bookorbit.New(instance, now)

	// Containers.
	case config.Docker:
		return docker.New(instance, now)
	}
	return nil
}
