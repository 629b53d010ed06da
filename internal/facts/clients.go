package facts

import (
	"slices"
	"sync"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const whatDownloads = "its downloads"

// DownloadClient is one of the download clients.
type DownloadClient = stack.Member[media.DownloadClient]

// DownloadClients lists the download clients.
func (r *Reader) DownloadClients() []DownloadClient {
	return stack.Having[media.DownloadClient](r.stack)
}

// DownloadClient returns the client with that name. It is zero if there is none.
func (r *Reader) DownloadClient(name string) DownloadClient {
	client, _ := lists.Find(r.DownloadClients(), func(client DownloadClient) bool { return client.Name == name })
	return client
}

func (r *Reader) torrentClients() []DownloadClient {
	return lists.Where(r.DownloadClients(), isTorrentClient)
}

func isTorrentClient(client DownloadClient) bool {
	return client.Client.Protocol() == media.Torrent
}

// Transfers returns every torrent of a client, or a Usenet client's queue.
func (r *Reader) Transfers(client DownloadClient) ([]media.Transfer, error) {
	return readOnce(r, key{fact: "transfers", instance: client.Name}, whatDownloads, client.Client.Transfers)
}

// ClientStatus returns a client's own state.
func (r *Reader) ClientStatus(client DownloadClient) (media.ClientStatus, error) {
	return readOnce(r, key{fact: "client status", instance: client.Name}, whatDownloads, client.Client.ClientStatus)
}

// Torrents is every torrent in the clients that could be read.
type Torrents struct {
	All []media.Holder
	// Unread names the clients that could not be read, or have a torrent of unknown place. Any torrent may share files with one of theirs.
	Unread []string

	indexed sync.Once
	sharing media.Sharing
}

// Torrents reads every torrent client.
func (r *Reader) Torrents() *Torrents {
	return joinOnce(r, key{fact: "torrents"}, func() *Torrents {
		paths := r.Paths()
		torrents := &Torrents{sharing: media.Sharing{Paths: paths.PathMap}}
		for _, part := range stack.Gather(r.torrentClients(), r.Transfers) {
			if part.Err != nil || !r.allPlaced(part.From, part.Value) {
				torrents.Unread = append(torrents.Unread, part.From.Name)
			}
			for i := range part.Value {
				torrents.All = append(torrents.All, media.Holder{Client: part.From.Name, Transfer: &part.Value[i]})
			}
		}
		return torrents
	})
}

// allPlaced reports whether a client says where each of its torrents has its files, and notes it as unknown if not.
func (r *Reader) allPlaced(client DownloadClient, torrents []media.Transfer) bool {
	unplaced, found := lists.Find(torrents, func(t media.Transfer) bool { return t.Progress > 0 && t.ContentPath == "" && t.SavePath == "" })
	if found {
		r.Note(client.Name, "where a torrent's files are", fault.New(fault.Unexpected, "%s gives no folder for %q.", client.Name, unplaced.Name).
			Fix("Set that torrent's location in %s, or remove it.", client.App.Title))
	}
	return !found
}

// Sharers returns the other torrents that could lose files if those of a client's torrent were erased.
func (t *Torrents) Sharers(client string, torrent *media.Transfer) []media.Holder {
	t.indexed.Do(func() {
		for _, holder := range t.All {
			t.sharing.Add(holder.Client, holder.Transfer)
		}
	})
	return t.sharing.Sharers(client, torrent)
}

// networkOf returns the container whose network a client uses, such as a VPN's, or nil.
// With an error there may be one all the same.
func (r *Reader) networkOf(client DownloadClient) (*media.Container, error) {
	engines := stack.Having[media.ContainerEngine](r.stack)
	parts, failure := fromEach(engines, func(engine stack.Member[media.ContainerEngine]) ([]media.Container, error) {
		return r.containers(engine, "whether a download client's VPN is up")
	})

	var containers []media.Container
	for _, part := range parts {
		containers = append(containers, part.Value...)
	}

	own, found := lists.Find(containers, func(c media.Container) bool {
		return slices.Contains(c.Instances, client.Name) && c.NetworkOf != ""
	})
	if !found {
		return nil, failure
	}
	network, found := lists.Find(containers, func(c media.Container) bool { return c.Name == own.NetworkOf })
	if !found {
		return nil, failure
	}
	return &network, failure
}

// TorrentsIn returns the torrents whose data lies, or may lie, in a title's folder.
func (r *Reader) TorrentsIn(title *media.Title) []media.Holder {
	paths := r.Paths()
	return lists.Where(r.Torrents().All, func(torrent media.Holder) bool {
		places := paths.Places(torrent.Transfer)
		return media.Overlaps(places, title.Path) || media.NamedAlong(places)(title.Path)
	})
}
