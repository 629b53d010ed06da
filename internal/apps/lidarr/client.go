// Package lidarr is the adapter for Lidarr. What Lidarr has in common with
// Sonarr and Radarr comes from package servarr.
package lidarr

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strconv"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/config"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/upstream"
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

// Disks returns the mounts that Lidarr sees.
func (c *Client) Disks(ctx context.Context) ([]media.Disk, error) { return c.family.Disks(ctx) }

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

func page[Row, T any](ctx context.Context, c *Client, path string, query url.Values, number, size int, convert func(*Row) T) (page media.Page[T], err error) {
	query.Set("page", strconv.Itoa(number))
	query.Set("pageSize", strconv.Itoa(size))
	var envelope struct {
		Total   *int  `json:"totalRecords"`
		Records []Row `json:"records"`
	}
	if err := c.api.Get(ctx, path, query, &envelope); err != nil {
		return page, err
	}
	if envelope.Total == nil {
		return page, c.api.Lacks("a page of " + path)
	}
	// Past the end, the queue answers with an earlier page.
	if page.Total = *envelope.Total; (number-1)*size < page.Total {
		for i := range envelope.Records {
			page.Records = append(page.Records, convert(&envelope.Records[i]))
		}
	}
	return page, nil
}

type queueJSON struct {
	Title   string     `json:"title"`
	Artist  artistJSON `json:"artist"`
	Album   albumJSON  `json:"album"`
	Quality struct {
		Quality media.Named `json:"quality"`
	} `json:"quality"`
	Status   string  `json:"status"`
	State    string  `json:"trackedDownloadState"`
	Size     float64 `json:"size"`
	Left     float64 `json:"sizeleft"`
	TimeLeft string  `json:"timeleft"`
	Error    string  `json:"errorMessage"`
	Remarks  []struct {
		Messages []string `json:"messages"`
	} `json:"statusMessages"`
	DownloadID string `json:"downloadId"`
	OutputPath string `json:"outputPath"`
}

// A failed import repeats its reasons for every track.
const maxMessages = 3

func (row *queueJSON) download() media.MusicDownload {
	d := media.MusicDownload{
		Name: redact.Title(row.Title, row.DownloadID), Artist: redact.Name(row.Artist.Name), Album: redact.Name(row.Album.Title),
		Quality: redact.Label(row.Quality.Quality.Name), Status: redact.Label(row.Status), State: redact.Label(row.State),
		Size: int64(row.Size), TimeLeft: redact.Label(row.TimeLeft),
	}
	if row.Size > 0 {
		d.Percent = int(100 * (row.Size - row.Left) / row.Size)
	}
	messages := []string{row.Error}
	for _, remark := range row.Remarks {
		messages = append(messages, remark.Messages...)
	}
	for _, message := range messages {
		if message = redact.Message(message, row.OutputPath, row.DownloadID); message != "" && len(d.Messages) < maxMessages && !slices.Contains(d.Messages, message) {
			d.Messages = append(d.Messages, message)
		}
	}
	return d
}

// Queue reads one page of the downloads, soonest to finish first.
func (c *Client) Queue(ctx context.Context, number, size int) (media.Page[media.MusicDownload], error) {
	query := url.Values{
		"includeArtist": {"true"}, "includeAlbum": {"true"}, "includeUnknownArtistItems": {"true"},
		"sortKey": {"timeleft"}, "sortDirection": {"ascending"},
	}
	return page(ctx, c, "queue", query, number, size, (*queueJSON).download)
}
