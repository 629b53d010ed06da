package stack

import (
	"time"

	"bosun/internal/apps/docker"
	"bosun/internal/config"
)

// connect returns the client for an app other than Sonarr, Radarr and Prowlarr.
func connect(instance config.Instance, now func() time.Time) Adapter {
	switch instance.App.Name {
	// Requests.

	// Download clients.

	// Media servers.

	// Companions of the *arrs.

	// Other apps.

	// Containers.
	case config.Docker:
		return docker.New(instance, now)
	}
	return nil
}
