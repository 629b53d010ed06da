package servarr

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type historyJSON struct {
	ID int `json:"id"`
	embedded
	EpisodeID   int                `json:"episodeId"`
	Episode     episodeJSON        `json:"episode"`
	EventType   string             `json:"eventType"`
	Date        media.Time         `json:"date"`
	SourceTitle string             `json:"sourceTitle"`
	Quality     loose[qualityJSON] `json:"quality"`
	DownloadID  string             `json:"downloadId"`
	IndexerID   int                `json:"indexerId"`
	Successful  *bool              `json:"successful"`
	Data        loose[historyData] `json:"data"`
}

// historyData is read by name only: the rest of it holds addresses with keys in them.
type historyData map[string]loose[string]

func (d historyData) text(name string) string { return d[name].value }

func (d historyData) number(name string) *int64 {
	n, err := strconv.ParseInt(d.text(name), 10, 64)
	if err != nil {
		return nil
	}
	return &n
}

func (row *historyJSON) event() media.Event {
	data := row.Data.value
	private := []string{row.DownloadID, data.text("guid"), data.text("droppedPath")}
	e := media.Event{
		ID: row.ID, Date: row.Date,
		Type: word(row.EventType, "grabbed", "series_folder_imported", "movie_folder_imported", "download_folder_imported",
			"download_failed", "download_ignored", "episode_file_deleted", "episode_file_renamed", "movie_file_deleted",
			"movie_file_renamed", "release_grabbed", "indexer_query", "indexer_rss", "indexer_auth", "indexer_info"),
		Name:    redact.Title(cmp.Or(row.SourceTitle, data.text("grabTitle"), data.text("query")), row.DownloadID),
		TitleID: row.titleID(), TitleName: row.titleName(), TitleExternalID: row.externalID(), Episode: row.Episode.episode(),
		Quality: row.Quality.value.quality(), Identity: identity(row.DownloadID),
		IndexerID: row.IndexerID, Successful: row.Successful, ClientID: row.DownloadID,
		Details: media.EventDetails{
			Reason: redact.Message(data.text("reason"), private...), Message: redact.Message(data.text("message"), private...),
			Indexer: redact.Label(data.text("indexer")), ReleaseGroup: redact.Label(data.text("releaseGroup")),
			Client: redact.Label(cmp.Or(data.text("downloadClientName"), data.text("downloadClient"))),
			Size:   data.number("size"), Protocol: historyProtocol(data.text("protocol")),
			QueryType: redact.Label(data.text("queryType")), QueryResults: data.number("queryResults"), ElapsedMs: data.number("elapsedTime"),
		},
	}
	e.Episode.ID = max(e.Episode.ID, row.EpisodeID)
	e.Episode.SeriesID = e.TitleID
	e.Episode.SeriesTVDB = e.TitleExternalID
	_ = e.Details.Published.UnmarshalText([]byte(data.text("publishedDate")))
	if source := data.text("releaseSource"); source != "" {
		e.Interactive = new(strings.EqualFold(source, "InteractiveSearch"))
		e.OutsideSearch = slices.Contains([]string{"interactivesearch", "rss", "releasepush"}, strings.ToLower(source))
	}
	return e
}

func historyProtocol(value string) string {
	return protocol(strings.NewReplacer("1", "usenet", "2", "torrent").Replace(value))
}

func newestFirst(query url.Values) url.Values {
	query.Set("sortKey", "date")
	query.Set("sortDirection", "descending")
	return query
}

// SortEvents puts the newest first, as the app's pages do.
func SortEvents(events []media.Event) {
	slices.SortStableFunc(events, func(a, b media.Event) int { return cmp.Or(cmp.Compare(b.Date, a.Date), b.ID-a.ID) })
}

// History reads a page of history, newest first.
func (c *Client) History(ctx context.Context, number, size int) (media.Page[media.Event], error) {
	return ReadPage(ctx, c, "history", c.included(newestFirst(url.Values{})), number, size, (*historyJSON).event)
}

// HistoryOf lists one title's history, newest first. Of its episodes only the ids are set: see HistoryWithEpisodes.
func (c *Client) HistoryOf(ctx context.Context, titleID int) ([]media.Event, error) {
	events, err := c.events(ctx, "history/"+c.title, numbers(c.titleID, titleID))
	return events, c.goneAs(string(c.kind), err)
}

// HistoryWithEpisodes also describes each event's episode, which Sonarr leaves out of a series' history even when asked.
func (c *Client) HistoryWithEpisodes(ctx context.Context, titleID int) ([]media.Event, error) {
	events, err := c.HistoryOf(ctx, titleID)
	if err != nil || !c.is(Sonarr) || len(events) == 0 {
		return events, err
	}

	episodes, err := c.Episodes(ctx, titleID, nil)
	if err != nil {
		return nil, err
	}
	byID := map[int]media.Episode{}
	for _, episode := range episodes {
		byID[episode.ID] = episode
	}

	for i, event := range events {
		// An episode that the metadata service has dropped keeps only its id.
		if episode, exists := byID[event.Episode.ID]; exists {
			episode.SeriesTVDB = event.TitleExternalID
			events[i].Episode = episode
		}
	}
	return events, nil
}

// HistorySince lists all history from an instant on, newest first.
func (c *Client) HistorySince(ctx context.Context, since media.Time) ([]media.Event, error) {
	return c.events(ctx, "history/since", url.Values{"date": {instant(since)}})
}

func (c *Client) events(ctx context.Context, path string, query url.Values) ([]media.Event, error) {
	events, err := list(ctx, c, get(path, c.included(query)), (*historyJSON).event)
	SortEvents(events)
	return events, err
}

// MarkFailed fails the whole download behind a history row and blocklists its release.
func (c *Client) MarkFailed(ctx context.Context, id int) error {
	return c.byID(ctx, upstream.Request{Method: http.MethodPost, Path: "history/failed", Body: struct{}{}}, id, "history record", nil)
}

// Blocklist reads a page of the blocklist, newest first, for some titles or all.
func (c *Client) Blocklist(ctx context.Context, titleIDs []int, number, size int) (media.Page[media.Blocked], error) {
	type blockedJSON struct {
		ID int `json:"id"`
		embedded
		EpisodeIDs  []int              `json:"episodeIds"`
		SourceTitle string             `json:"sourceTitle"`
		Date        media.Time         `json:"date"`
		Quality     loose[qualityJSON] `json:"quality"`
		Protocol    string             `json:"protocol"`
		Indexer     string             `json:"indexer"`
		Message     string             `json:"message"`
	}
	return ReadPage(ctx, c, "blocklist", newestFirst(numbers(c.titleID+"s", titleIDs...)), number, size, func(row *blockedJSON) media.Blocked {
		return media.Blocked{
			ID: row.ID, Name: redact.Title(row.SourceTitle), Date: row.Date,
			TitleID: row.titleID(), TitleName: row.titleName(), TitleExternalID: row.externalID(), EpisodeIDs: row.EpisodeIDs,
			Quality: row.Quality.value.quality(), Protocol: protocol(row.Protocol),
			Indexer: redact.Label(row.Indexer), Message: redact.Message(row.Message),
		}
	})
}

// Unblock allows a blocklisted release again.
func (c *Client) Unblock(ctx context.Context, id int) error {
	return c.byID(ctx, upstream.Request{Method: http.MethodDelete, Path: "blocklist"}, id, "blocklist record", nil)
}
