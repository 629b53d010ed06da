package facts

import (
	"slices"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// DescribeDownloads joins some of an instance's downloads, in their order, to what the download clients know.
// queued is every download that the caller has read, which shows an outage where no client is configured.
func (r *Reader) DescribeDownloads(arr *stack.Arr, downloads, queued []media.Download) []diagnose.Download {
	if len(downloads) == 0 {
		return nil
	}

	swarms := map[string]diagnose.Swarm{}
	for i := range queued {
		client := queued[i].Origin.Client
		swarm := swarms[client]
		swarm.CountQueued(&queued[i])
		swarms[client] = swarm
	}

	manager := r.Manager(arr)
	described := make([]diagnose.Download, len(downloads))
	for i, download := range downloads {
		described[i] = diagnose.Download{Download: download, Manager: manager, Swarm: swarms[download.Origin.Client]}
	}

	r.FindInClients(described)
	return described
}

// FindInClients gives downloads their transfers, by their ClientID and Origin.Protocol.
func (r *Reader) FindInClients(downloads []diagnose.Download) {
	parts := stack.Gather(r.DownloadClients(), func(client DownloadClient) (clientMatches, error) {
		return r.matchesIn(client, downloads)
	})

	for _, part := range parts {
		if part.Err != nil {
			r.Note(part.From.Name, whatDownloads, part.Err)
		}

		for i := range downloads {
			download := &downloads[i]
			switch {
			case !mayHave(part.From, download):
			case part.Err != nil:
				download.ClientUnread = download.Transfer == nil
			default:
				part.Value.attachTo(download)
			}
		}
	}
}

func mayHave(client DownloadClient, download *diagnose.Download) bool {
	return download.ClientID != "" && download.IsTorrent() == isTorrentClient(client)
}

// clientMatches is what one client has of some downloads.
type clientMatches struct {
	transfers []media.Transfer
	client    *diagnose.Client
	// swarm counts all of a torrent client's torrents.
	swarm diagnose.Swarm
}

func (r *Reader) matchesIn(client DownloadClient, downloads []diagnose.Download) (clientMatches, error) {
	var ids []string
	for i := range downloads {
		if mayHave(client, &downloads[i]) {
			ids = append(ids, downloads[i].ClientID)
		}
	}
	if ids == nil {
		return clientMatches{}, nil
	}

	transfers, err := client.Client.FindTransfers(r.ctx, ids)
	if err != nil || len(transfers) == 0 {
		return clientMatches{}, err
	}

	status, err := r.ClientStatus(client)
	if err != nil {
		return clientMatches{}, err
	}
	network, networkErr := r.networkOf(client)
	matches := clientMatches{
		transfers: transfers,
		client:    &diagnose.Client{Name: client.Name, Status: status, Network: network, NetworkUnread: networkErr != nil},
	}
	if !isTorrentClient(client) {
		return matches, nil
	}

	all, err := r.Transfers(client)
	for i := range all {
		matches.swarm.CountTransfer(&all[i])
	}
	return matches, err
}

func (m clientMatches) attachTo(download *diagnose.Download) {
	at := slices.IndexFunc(m.transfers, func(t media.Transfer) bool { return t.Is(download.ClientID) })
	if at < 0 {
		return
	}

	// One torrent may be in two clients. The instance's own is the one that is as far along as the instance says.
	completed := download.Evidence.Status == "completed"
	if download.Transfer != nil && download.Transfer.Complete() == completed {
		return
	}

	download.Transfer = &m.transfers[at]
	download.Client = m.client
	download.ClientUnread = false
	if download.IsTorrent() {
		download.Swarm = m.swarm
	}
}
