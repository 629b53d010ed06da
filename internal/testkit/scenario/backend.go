// Package scenario is one suite of stories about films and series, which runs on the simulator or on
// real Sonarr, Radarr, Prowlarr and qBittorrent. A story calls bosun's tools, and then looks at the apps
// and the disk. A difference between the two back ends is a fault in the simulator or in bosun.
// docs/fixtures.md says how to run it on real apps.
package scenario

import (
	"testing"
	"time"

	"bosun/internal/testkit/scenario/standin"
)

// Service is something that can be down.
type Service string

// The services.
const (
	Sonarr      Service = "sonarr"
	Radarr      Service = "radarr"
	Prowlarr    Service = "prowlarr"
	QBittorrent Service = "qbittorrent"
	Indexer     Service = "indexer"
	Metadata    Service = "metadata"
)

// Backend is a stack that one scenario has to itself. Its methods fail the test that opened it.
type Backend interface {
	Setup() Setup
	// Offer makes a title known to the metadata service.
	Offer(standin.Title)
	// Publish lists a release on the indexer. A title has no others.
	Publish(standin.Release)
	// Step lets a moment pass, in which Sonarr and Radarr look at their download client.
	Step()
	// SetDown starts or ends an outage. Its end also ends the apps' back-off.
	SetDown(service Service, down bool)
	// Files returns the size of each file that Sonarr or Radarr would find below a folder, by its path.
	Files(app Service, folder string) map[string]int64
}

// Open prepares a back end for one scenario, until its test ends.
type Open func(t *testing.T) Backend

// Setup is how a back end's apps are reached and configured.
type Setup struct {
	// Apps is for looking at the apps' own state.
	Apps Apps
	// Env points bosun at them, as NAME=value.
	Env []string
	// Roots holds two root folders each for Sonarr and Radarr.
	Roots map[Service][]string
	// Profile names a quality profile that takes 720p and 1080p, and upgrades the one to the other.
	Profile string
	// Indexer is the indexer's name in Prowlarr.
	Indexer string
	// Sleep is how bosun waits between two looks at an app.
	Sleep func(time.Duration)
}
