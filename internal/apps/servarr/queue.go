package servarr

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"time"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

const (
	queuePageSize = 500
	// bulkPatience allows for a download client that erases the files before it answers.
	bulkPatience = 2 * time.Minute
)

type queueJSON struct {
	ID int `json:"id"`
	embedded
	EpisodeID     int                `json:"episodeId"`
	Episode       episodeJSON        `json:"episode"`
	Title         string             `json:"title"`
	Quality       loose[qualityJSON] `json:"quality"`
	Languages     loose[[]namedJSON] `json:"languages"`
	Status        string             `json:"status"`
	TrackedStatus string             `json:"trackedDownloadStatus"`
	TrackedState  string             `json:"trackedDownloadState"`
	Messages      loose[[]struct {
		Title    string   `json:"title"`
		Messages []string `json:"messages"`
	}] `json:"statusMessages"`
	ErrorMessage string        `json:"errorMessage"`
	Size         float64       `json:"size"`
	SizeLeft     float64       `json:"sizeleft"`
	TimeLeft     loose[string] `json:"timeleft"`
	Estimated    media.Time    `json:"estimatedCompletionTime"`
	Added        media.Time    `json:"added"`
	Protocol     string        `json:"protocol"`
	Indexer      string        `json:"indexer"`
	Client       string        `json:"downloadClient"`
	DownloadID   string        `json:"downloadId"`
	OutputPath   string        `json:"outputPath"`
	HasCategory  *bool         `json:"downloadClientHasPostImportCategory"`
}

func (row *queueJSON) download() media.Download {
	private := []string{row.OutputPath, row.DownloadID}
	status := word(row.Status, "queued", "paused", "downloading", "completed", "failed", "warning", "delay", "fallback", "download_client_unavailable")
	d := media.Download{
		RowIDs: []int{row.ID}, Name: redact.Title(row.Title, row.DownloadID),
		// With no download behind it, "client unavailable" is a held release too.
		Pending: status == "delay" || status == "fallback" || status == "download_client_unavailable" && row.DownloadID == "",
		TitleID: row.titleID(), TitleName: row.titleName(), TitleExternalID: row.externalID(),
		TitlePath: cmp.Or(row.Series.Path, row.Movie.Path), Unmonitored: isFalse(row.Series.Monitored) || isFalse(row.Movie.Monitored),
		Unavailable: isFalse(row.Movie.Available), HasFile: row.Movie.FileID > 0,
		Quality: row.Quality.value.quality(), Languages: allNamed(row.Languages),
		Evidence: media.Evidence{
			Status:        status,
			TrackedStatus: optionalWord(row.TrackedStatus, "ok", "warning", "error"),
			TrackedState: optionalWord(row.TrackedState,
				"downloading", "import_blocked", "import_pending", "importing", "imported", "failed_pending", "failed", "ignored"),
			ErrorMessage: redact.Message(row.ErrorMessage, private...),
		},
		Progress: media.Progress{
			Size: int64(row.Size), Remaining: int64(row.SizeLeft), TimeLeft: row.TimeLeft.value, Estimated: row.Estimated, Added: row.Added,
		},
		Origin: media.Origin{
			Protocol: protocol(row.Protocol), Indexer: redact.Label(row.Indexer), Client: redact.Label(row.Client), Identity: identity(row.DownloadID),
		},
		ClientID: row.DownloadID, OutputPath: row.OutputPath, NoImportCategory: isFalse(row.HasCategory),
	}
	d.Stalled, d.Unclear = readTrouble(row, status)
	if film := row.Movie; film.Status != "" {
		d.HomeRelease = media.HomeReleaseOf(film.Digital, film.Physical, film.Status)
	}
	for _, remark := range row.Messages.value {
		clean := media.StatusMessage{Title: redact.Title(remark.Title, private...)}
		for _, message := range remark.Messages {
			clean.Messages = append(clean.Messages, redact.Message(message, private...))
		}
		d.Evidence.Messages = append(d.Evidence.Messages, clean)
	}
	if row.EpisodeID > 0 || row.Episode.ID > 0 {
		episode := row.Episode.episode()
		episode.ID = max(episode.ID, row.EpisodeID)
		episode.SeriesID = d.TitleID
		episode.SeriesTVDB = d.TitleExternalID
		d.Episodes = []media.Episode{episode}
	}
	switch {
	case row.DownloadID != "":
		d.Key = fmt.Sprintf("download %q %s", row.Client, row.DownloadID)
	case d.Pending:
		d.Key = fmt.Sprintf("pending %d %q %q", d.TitleID, row.Indexer, row.Title)
	default:
		d.Key = fmt.Sprintf("row %d", row.ID)
	}
	return d
}

// merge makes one download of a season pack's rows, keeping the order of first rows.
func merge(rows []media.Download) []media.Download {
	downloads := []media.Download{}
	at := map[string]int{}
	for _, row := range rows {
		i, seen := at[row.Key]
		if !seen {
			at[row.Key] = len(downloads)
			downloads = append(downloads, row)
		} else if !slices.Contains(downloads[i].RowIDs, row.RowIDs[0]) {
			downloads[i].RowIDs = append(downloads[i].RowIDs, row.RowIDs...)
			downloads[i].Episodes = append(downloads[i].Episodes, row.Episodes...)
		}
	}
	for _, d := range downloads {
		slices.Sort(d.RowIDs)
		slices.SortFunc(d.Episodes, byAirOrder)
	}
	return downloads
}

func byAirOrder(a, b media.Episode) int {
	return cmp.Or(media.CompareEpisodes(a, b), cmp.Compare(a.ID, b.ID))
}

// maxQueueRows is below the limit of other lists, because the rows are large and all are kept.
const maxQueueRows = 100_000

// Queue lists every download, soonest to finish first. It reads all pages,
// because a season pack's rows can straddle them.
func (c *Client) Queue(ctx context.Context) ([]media.Download, error) {
	var rows []media.Download
	for number := 1; ; number++ {
		query := c.included(url.Values{c.includeUnknown: {"true"}, "sortKey": {"timeleft"}, "sortDirection": {"ascending"}})
		got, err := ReadPage(ctx, c, "queue", query, number, queuePageSize, (*queueJSON).download)
		if err != nil {
			return nil, err
		}
		if got.Total > maxQueueRows {
			return nil, c.api.TooManyRecords("queue", maxQueueRows)
		}
		if rows = append(rows, got.Records...); len(got.Records) == 0 || len(rows) >= got.Total {
			return merge(rows), nil
		}
	}
}

// QueueOf lists one title's downloads, or with id zero all of them, in one request.
func (c *Client) QueueOf(ctx context.Context, titleID int) ([]media.Download, error) {
	query := url.Values{}
	if titleID > 0 {
		query = numbers(c.titleID, titleID)
	}
	rows, err := list(ctx, c, get("queue/details", c.included(query)), (*queueJSON).download)
	return merge(rows), err
}

// QueueStatus counts the queue's rows.
func (c *Client) QueueStatus(ctx context.Context) (status media.QueueStatus, err error) {
	status.TotalCount = -1
	if err = c.api.Get(ctx, "queue/status", nil, &status); err == nil && status.TotalCount < 0 {
		err = c.unconfirmed("queue's counts")
	}
	return status, err
}

// RemoveDownload takes a download out of the queue. Every flag is spelled
// out, because the app's default is to delete the data.
func (c *Client) RemoveDownload(ctx context.Context, rowID int, how media.Removal) error {
	return c.byID(ctx, upstream.Request{Method: http.MethodDelete, Path: "queue", Query: removalFlags(how)}, rowID, "download", nil)
}

// RemoveDownloads is RemoveDownload for several. If one of them has left the queue, the app removes none.
func (c *Client) RemoveDownloads(ctx context.Context, rowIDs []int, how media.Removal) error {
	request := upstream.Request{Method: http.MethodDelete, Path: "queue/bulk", Query: removalFlags(how), Body: map[string]any{"ids": rowIDs}, Patience: bulkPatience}
	return c.goneAs("download", c.api.Do(ctx, request, nil))
}

func removalFlags(how media.Removal) url.Values {
	return url.Values{
		"removeFromClient": {strconv.FormatBool(how.FromClient)},
		"blocklist":        {strconv.FormatBool(how.Blocklist)},
		"skipRedownload":   {strconv.FormatBool(!how.SearchAgain)},
		"changeCategory":   {strconv.FormatBool(how.ChangeCategory)},
	}
}

// GrabPending sends a held release to the download client now.
func (c *Client) GrabPending(ctx context.Context, rowID int) error {
	return c.byID(ctx, upstream.Request{Method: http.MethodPost, Path: "queue/grab", Body: struct{}{}}, rowID, "pending release", nil)
}
