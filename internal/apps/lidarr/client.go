// Package lidarr is the adapter for Lidarr. What Lidarr has in common with
// Sonarr and Radarr comes from package servarr.
package lidarr

import (
	"cmp"
	"context"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/apps/upstream"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Client talks to one instance.
type Client struct {
	family *servarr.Client
	api    *upstream.Client
}

// New returns a client. It does no I/O.
func New(instance config.Instance, now func() time.Time) *Client {
	family := servarr.New(instance, now)
	return &Client{family, family.API()}
}

// Close drops idle connections.
func (c *Client) Close() { c.family.Close() }

// Check proves the address and the key, and returns the version.
func (c *Client) Check(ctx context.Context, maxAge time.Duration) (string, error) {
	return c.family.Check(ctx, maxAge)
}

// Health returns Lidarr's own warnings.
func (c *Client) Health(ctx context.Context) ([]media.Health, error) { return c.family.Health(ctx) }

// DisksAndShares returns the mounts that Lidarr lists, and the other disks that it has a root folder on.
func (c *Client) DisksAndShares(ctx context.Context) ([]media.Disk, error) {
	return c.family.DisksAndShares(ctx)
}

// SearchAlbum starts a search for one album.
func (c *Client) SearchAlbum(ctx context.Context, id int) error {
	_, err := c.family.Start(ctx, servarr.SearchAlbums([]int{id}))
	return err
}

// SearchMissing starts a search for an artist's monitored albums that lack tracks.
func (c *Client) SearchMissing(ctx context.Context, artistID int) error {
	_, err := c.family.Start(ctx, servarr.SearchMissingAlbums(artistID))
	return err
}

// Folders lists the root folders.
func (c *Client) Folders(ctx context.Context) ([]media.MusicFolder, error) {
	type folderJSON struct {
		media.Named
		Path       string `json:"path"`
		Accessible bool   `json:"accessible"`
		Free       *int64 `json:"freeSpace"`
		Quality    int    `json:"defaultQualityProfileId"`
		Metadata   int    `json:"defaultMetadataProfileId"`
		Tags       []int  `json:"defaultTags"`
	}
	return upstream.List(ctx, c.api, upstream.Request{Path: "rootfolder"}, func(row *folderJSON) media.MusicFolder {
		return media.MusicFolder{
			// Folders from before they had names are named by their path.
			Named: media.Named{ID: row.ID, Name: redact.Name(media.BaseName(cmp.Or(row.Name, row.Path)))}, Accessible: row.Accessible, Free: row.Free,
			Defaults: media.ArtistHome{Path: row.Path, QualityProfile: row.Quality, MetadataProfile: row.Metadata, Tags: row.Tags},
		}
	})
}

func (c *Client) QualityProfiles(ctx context.Context) ([]media.Named, error) {
	return upstream.List(ctx, c.api, upstream.Request{Path: "qualityprofile"}, named)
}

// MetadataProfiles lists the profiles that say which kinds of album an artist's list holds.
func (c *Client) MetadataProfiles(ctx context.Context) ([]media.Named, error) {
	return upstream.List(ctx, c.api, upstream.Request{Path: "metadataprofile"}, named)
}

func named(row *media.Named) media.Named { return media.Named{ID: row.ID, Name: redact.Name(row.Name)} }
