package media

// Capability is a set of things that an app can do. Tools and judges ask for one in place of an app's name.
type Capability uint

// The capabilities.
const (
	ManagesSeries Capability = 1 << iota
	ManagesFilms
	ManagesMusic
	// ManagesIndexers is keeping indexers and syncing them to the apps that manage titles.
	ManagesIndexers
	TakesRequests
	// DownloadsTorrents stands for TorrentClient, and DownloadsUsenet for UsenetClient.
	DownloadsTorrents
	DownloadsUsenet
	// ServesMedia stands for Server.
	ServesMedia
	// RunsContainers stands for ContainerEngine.
	RunsContainers
	// MakesBackups stands for BackupMaker.
	MakesBackups
	// KeepsHistory stands for HistoryKeeper.
	KeepsHistory
	// KeepsExclusions stands for ExclusionKeeper.
	KeepsExclusions

	ManagesTitles = ManagesSeries | ManagesFilms
	Downloads     = DownloadsTorrents | DownloadsUsenet
)

// Can reports whether the set holds any of the wanted capabilities.
func (c Capability) Can(wanted Capability) bool { return c&wanted != 0 }
