package servarr

import "bosun/internal/apps/upstream"

// Lidarr's adapter is a package of its own. It shares a Client for what the
// family has in common: the connection, paging, the version, health, disks and commands.

// API is the connection, with the family's key and its wording of refusals.
func (c *Client) API() *upstream.Client { return c.api }

// SearchAlbums has Lidarr look for the given albums.
func SearchAlbums(ids []int) Order { return Order{"AlbumSearch", map[string]any{"albumIds": ids}} }

// SearchMissingAlbums has Lidarr look for an artist's monitored albums that lack tracks.
func SearchMissingAlbums(artistID int) Order {
	return Order{"MissingAlbumSearch", map[string]any{"artistId": artistID}}
}
