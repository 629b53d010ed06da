package diagnose

import (
	"cmp"
	"slices"
	"time"

	"bosun/internal/media"
)

// Download is one item of an *arr's queue, with all that bears on it.
type Download struct {
	media.Download
	// Manager is never nil.
	Manager *Manager
	// Transfer and Client are nil unless one of bosun's download clients has it.
	Transfer *media.Transfer
	Client   *Client
	// ClientUnread is set when it was not found, and a client that might have it could not be read.
	ClientUnread bool
	// Swarm is the torrents of its client: as the client lists them, or else as the queues do.
	Swarm Swarm
}

// Manager is a Sonarr or Radarr. What could not be read is left empty.
type Manager struct {
	Name    string
	Health  []media.Health
	Disks   []media.Disk
	Roots   []media.RootFolder
	Clients []media.ClientLink
	// ImportsOff is set when completed download handling is disabled.
	ImportsOff bool
	// Unread is set when any of these could not be read.
	Unread bool
}

// Client is a download client.
type Client struct {
	Name   string
	Status media.ClientStatus
	// Network is the container, such as a VPN, whose network it uses, if there is one.
	Network *media.Container
	// NetworkUnread is set when the container engine could not be read.
	NetworkUnread bool
}

// Swarm counts one client's torrents, to tell an outage from dead torrents.
type Swarm struct {
	// Stalled want data and get none. Moving send or receive some.
	Stalled, Moving int
	// Unclear may be stalled.
	Unclear int
}

// CountTransfer adds a torrent as its client sees it.
func (s *Swarm) CountTransfer(t *media.Transfer) {
	if t.DownSpeed > 0 || t.UpSpeed > 0 {
		s.Moving++
	} else if t.State == media.TransferStalled || t.State == media.TransferMetadata {
		s.Stalled++
	}
}

// CountQueued adds a torrent as an *arr sees it.
func (s *Swarm) CountQueued(d *media.Download) {
	switch {
	case d.Stalled:
		s.Stalled++
	case d.Unclear:
		s.Unclear++
	case d.Evidence.Status == "downloading" && d.Progress.TimeLeft != "":
		s.Moving++
	}
}

// IsTorrent reports whether it is anything but a Usenet job.
func (d *Download) IsTorrent() bool { return d.Origin.Protocol != string(media.Usenet) }

// Grabbed reports whether the *arr sent it to the client. Only then does it have a grab's date and indexer.
func (d *Download) Grabbed() bool { return d.Progress.Added != 0 || d.Origin.Indexer != "" }

// Untouched reports whether none of its data has arrived.
func (d *Download) Untouched() bool {
	if d.Transfer != nil {
		return d.Transfer.Progress == 0
	}
	return d.Evidence.Status != "completed" && d.Progress.Remaining >= d.Progress.Size
}

const (
	// DeadAfter is how long a torrent may go without data before it counts as dead.
	DeadAfter = 24 * time.Hour
	// deadAfterGrab stands in where part has arrived and no client says when.
	deadAfterGrab = 7 * DeadAfter
)

// deadAt is when a stall will have lasted long enough, or zero if nothing dates it.
func (d *Download) deadAt(now time.Time) media.Time {
	since := d.Progress.Added
	patience := DeadAfter
	if t := d.Transfer; t != nil {
		since = max(since, t.Added, t.LastActivity)
		if t.ActiveSeconds != nil {
			// Time spent paused or waiting for a slot is not time without peers.
			since = max(since, media.At(now)-media.Time(*t.ActiveSeconds))
		}
	}
	if !d.Untouched() && (d.Transfer == nil || d.Transfer.LastActivity == 0) {
		patience = deadAfterGrab
	}
	if since == 0 {
		return 0
	}
	at := media.At(since.UTC().Add(patience))
	if d.Client != nil && d.Client.Network != nil {
		// Its silence may have been the VPN's, so it gets a while to find peers again.
		at = max(at, media.At(d.Client.Network.Started.UTC().Add(time.Hour)))
	}
	return at
}

// warning returns the first message of a health check, or "".
func (m *Manager) warning(source string) string {
	if at := slices.IndexFunc(m.Health, func(h media.Health) bool { return h.Source == source }); at >= 0 {
		return m.Health[at].Message
	}
	return ""
}

// ClientWarning returns what its health says of download clients that it cannot reach, or "".
func (m *Manager) ClientWarning() string {
	return cmp.Or(m.warning("DownloadClientCheck"), m.warning("DownloadClientStatusCheck"))
}

// cannotReach returns the health warning that says a download client is down, or "".
func (m *Manager) cannotReach(client string) string {
	for _, h := range m.Health {
		down := false
		switch h.Source {
		case "DownloadClientCheck":
			down = client != "" && unreachableClient(m.Clients, m.Health) == client
		case "DownloadClientStatusCheck":
			// It is an error when all are down.
			down = h.Severity == "error" || listsName(h.Message, client)
		}
		if down {
			return h.Message
		}
	}
	return ""
}

// mayWarnOfStalls is true too of a download client that it does not list.
func (m *Manager) mayWarnOfStalls(client string) bool {
	at := slices.IndexFunc(m.Clients, func(link media.ClientLink) bool { return link.Name == client })
	return at < 0 || m.Clients[at].WarnsOfStalls
}

func (m *Manager) rootOffline(place string) bool {
	return slices.ContainsFunc(m.Roots, func(root media.RootFolder) bool { return !root.Accessible && media.Within(place, root.Path) })
}
