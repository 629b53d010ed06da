package health

import (
	"slices"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// reading is a fact that may not have been read. Nothing is concluded from one that was not.
type reading[T any] struct {
	value T
	known bool
}

func known[T any](value T) reading[T] { return reading[T]{value, true} }

// facts is all that was read of one instance. Which fields apply depends on its app.
type facts struct {
	config.Instance
	version string
	// down is why it could not be used at all.
	down     *fault.Error
	warnings []media.Health

	// Sonarr and Radarr.
	disks     reading[[]media.Disk]
	roots     reading[[]media.RootFolder]
	clients   reading[[]media.ClientLink]
	indexers  reading[[]media.IndexerLink]
	hardlinks bool
	// downloads is where the downloads in its queue are, and torrents where those that seed are.
	downloads, torrents []string
	unseen              []unseenFolder

	// Prowlarr.
	apps     reading[[]media.AppLink]
	sources  reading[[]media.Indexer]
	backoffs []media.Backoff

	// Seerr, by kind of service.
	routes map[string][]route

	// A download client.
	status reading[media.ClientStatus]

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
	options reading[media.RequestOptions]
}

// world is the facts of every enabled instance.
type world []*facts

func (w world) of(apps ...string) world {
	return where(w, func(f *facts) bool { return slices.Contains(apps, f.App.Name) })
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
	return first(w.containers(), func(c media.Container) bool { return slices.Contains(c.Instances, instance) })
}

func where[S ~[]T, T any](list S, keep func(T) bool) S {
	return slices.DeleteFunc(slices.Clone(list), func(item T) bool { return !keep(item) })
}

func first[T any](list []T, match func(T) bool) (found T, ok bool) {
	if at := slices.IndexFunc(list, match); at >= 0 {
		return list[at], true
	}
	return found, false
}

func each[T any](list []T, text func(T) string) []string {
	texts := make([]string, len(list))
	for i, item := range list {
		texts[i] = text(item)
	}
	return texts
}
