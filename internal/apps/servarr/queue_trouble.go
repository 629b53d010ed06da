package servarr

import "bosun/internal/media"

// readTrouble says whether a torrent is stalled, or has a warning that may or may not mean so.
//
// The apps give qBittorrent's stalls and errors one status, and a translated sentence. It is matched
// whole, because other clients pass on what a tracker wrote.
func readTrouble(row *queueJSON, status string) (stalled, unclear bool) {
	if protocol(row.Protocol) == string(media.Usenet) {
		return false, false
	}

	switch row.ErrorMessage {
	case "The download is stalled with no connections":
		return true, false
	case "qBittorrent is reporting an error", "qBittorrent is reporting missing files", "qBittorrent cannot resolve magnet link with DHT disabled":
		return false, false
	}

	// The only queued torrent with a message is a magnet link that has yet to learn its files.
	return status == "queued" && row.ErrorMessage != "", status == "warning"
}
