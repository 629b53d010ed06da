package lidarr

import (
	"context"
	"net/url"
	"slices"

	"bosun/internal/apps/servarr"
	"bosun/internal/media"
	"bosun/internal/redact"
)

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
	return servarr.ReadPage(ctx, c.family, "queue", query, number, size, (*queueJSON).download)
}
