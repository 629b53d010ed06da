package health

import (
	"slices"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// facts is all that was read of one instance. Which fields apply depends on its app.
type facts struct {
	config.Instance
	version string
	// down is why it could not be used at all.
	down     *fault.Error
	warnings []media.Health

	// Sonarr and Radarr.
	disks     diagnose.Read[[]media.Disk]
	roots     diagnose.Read[[]media.RootFolder]
	clients   diagnose.Read[[]media.ClientLink]
	indexers  diagnose.Read[[]media.IndexerLink]
	hardlinks bool
	// downloads is where the downloads in its queue are, and torrents where those that seed are.
	downloads, torrents []string
	unseen              []unseenFolder

	// Prowlarr.
	apps     diagnose.Read[[]media.AppLink]
	sources  diagnose.Read[[]media.Indexer]
	backoffs []media.Backoff

	// Seerr, by kind of service.
	routes map[string][]route

	// A download client.
	status diagnose.Read[media.ClientStatus]

	// The container engine.
	containers []media.Container
	missing    []string
}

// unseenFolder is a folder in which the *arr finds none of the finished downloads that should be there.
type unseenFolder struct {
	path, client string
	downloads    int
}

// route is an *arr in Seerr's settings, with what that *arr offers.
type route struct {
	media.RequestRoute
	options diagnose.Read[media.RequestOptions]
}

// world is the facts of every enabled instance.
type world []*facts

func (w world) of(apps ...string) world {
	return lists.Where(w, func(f *facts) bool { return slices.Contains(apps, f.App.Name) })
}

func (w world) managers() world { return w.of("sonarr", "radarr") }

func (w world) containers() (all []media.Container) {
	for _, f := range w {
		all = append(all, f.containers...)
	}
	return all
}

// containerOf returns the container that an instance runs in, if that is known.
func (w world) containerOf(instance string) (media.Container, bool) {
	return lists.Find(w.containers(), func(c media.Container) bool { return slices.Contains(c.Instances, instance) })
}
