// Package health turns what was read of the whole stack into one ranked list of what is wrong with it.
package health

import (
	"slices"
	"time"

	"bosun/internal/fault"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Facts is what was read of the stack.
type Facts struct {
	Now time.Time
	// Instances holds every enabled one.
	Instances []*Instance
	// DatabaseFault is why bosun cannot use its own database, if it cannot.
	DatabaseFault *fault.Error
}

// App is a kind of app.
type App struct {
	// Name is the one that links from other apps use.
	Name  string
	Title string
	// Subject is what it is for, such as "films".
	Subject      string
	Capabilities media.Capability
}

// Instance is all that was read of one. Which fields apply depends on what its app can do.
type Instance struct {
	Name    string
	App     App
	Version string
	// Down is why it could not be used at all.
	Down     *fault.Error
	Warnings []media.Health

	// An app that manages titles.
	Disks         diagnose.Read[[]media.Disk]
	Roots         diagnose.Read[[]media.RootFolder]
	Clients       diagnose.Read[[]media.ClientLink]
	Indexers      diagnose.Read[[]media.IndexerLink]
	UsesHardlinks bool
	// DownloadPaths is where the downloads in its queue are, and TorrentPaths where those that seed are.
	DownloadPaths []string
	TorrentPaths  []string
	Unseen        []UnseenFolder

	// An app that manages indexers.
	SyncTargets diagnose.Read[[]media.AppLink]
	Sources     diagnose.Read[[]media.Indexer]
	Backoffs    []media.Backoff

	// An app that takes requests. Routings leaves out those that could not be read.
	Routings []Routing

	// An app that finds subtitles.
	SubtitleProviders diagnose.Read[[]media.SubtitleProvider]

	// A download client.
	Status diagnose.Read[media.ClientStatus]

	// A container engine. MissingContainers are named in bosun's settings.
	Containers        []media.Container
	MissingContainers []string
}

// UnseenFolder is a folder in which an app finds none of the finished downloads that should be there.
type UnseenFolder struct {
	Path      string
	Client    string
	Downloads int
}

// Routing is where the requests for one kind of app are sent.
type Routing struct {
	App    App
	Routes []Route
}

// Route is a server that requests are sent to, with what that server offers.
type Route struct {
	Server  media.RequestRoute
	Options diagnose.Read[media.RequestOptions]
}

// with returns the instances that have any of the capabilities.
func (f *Facts) with(wanted media.Capability) []*Instance {
	return lists.Where(f.Instances, func(i *Instance) bool { return i.App.Capabilities.Can(wanted) })
}

func (f *Facts) managers() []*Instance { return f.with(media.ManagesTitles) }

// instancesOf returns the instances of the app that a link names.
func (f *Facts) instancesOf(app string) []*Instance {
	return lists.Where(f.Instances, func(i *Instance) bool { return i.App.Name == app })
}

// containerOf returns the container that an instance runs in, if that is known.
func (f *Facts) containerOf(instance string) (media.Container, bool) {
	for _, engine := range f.Instances {
		for _, container := range engine.Containers {
			if slices.Contains(container.Instances, instance) {
				return container, true
			}
		}
	}

	return media.Container{}, false
}

// silent reports whether the instance gives no answer, as against a refusal.
func (i *Instance) silent() bool {
	if i.Down == nil {
		return false
	}

	return i.Down.Code == fault.Unavailable || i.Down.Code == fault.Timeout || i.Down.Status >= 500
}

func (i *Instance) hasEnabledIndexer() bool {
	return slices.ContainsFunc(i.Indexers.Value, func(link media.IndexerLink) bool { return link.Enabled })
}

func (i *Instance) enabledSources() []media.Indexer {
	return lists.Where(i.Sources.Value, func(source media.Indexer) bool { return source.Enabled })
}
