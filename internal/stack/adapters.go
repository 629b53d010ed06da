package stack

import (
	"time"

	"bosun/internal/apps/docker"
	"bosun/internal/apps/jellyfin"
	"bosun/internal/apps/plex"
	"bosun/internal/config"
)

// connect returns the client for an app other than Sonarr, Radarr and Prowlarr.
func connect(instance config.Instance, now func() time.Time) Adapter {
	switch instance.App.Name {
	// Requests.

	// Download clients.

	// Media servers.
	case "plex":
		return plex.New(instance, now)
	case "jellyfin":
		return jellyfin.New(instance, now)

	// Companions of the *arrs.

	// Other apps.

	// Containers.
	case config.Docker:
		return docker.New(instance, now)
	}
	return nil
}
