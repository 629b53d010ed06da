package servarr

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"strconv"

	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/upstream"
)

type episodeJSON struct {
	ID           int          `json:"id"`
	SeriesID     int          `json:"seriesId"`
	Series       embeddedJSON `json:"series"`
	Season       int          `json:"seasonNumber"`
	Number       int          `json:"episodeNumber"`
	Absolute     int          `json:"absoluteEpisodeNumber"`
	Title        string       `json:"title"`
	Overview     string       `json:"overview"`
	AirDate      string       `json:"airDate"`
	AirDateUTC   media.Time   `json:"airDateUtc"`
	Runtime      int          `json:"runtime"`
	FinaleType   string       `json:"finaleType"`
	Monitored    bool         `json:"monitored"`
	HasFile      bool         `json:"hasFile"`
	FileID       int          `json:"episodeFileId"`
	LastSearched media.Time   `json:"lastSearchTime"`
}

func (row *episodeJSON) episode() media.Episode {
	return media.Episode{
		ID: row.ID, SeriesID: row.SeriesID, SeriesName: redact.Plain(row.Series.Title, nameCap),
		Season: row.Season, Number: row.Number, AbsoluteNumber: row.Absolute,
		Name: redact.Plain(row.Title, nameCap), Overview: redact.Cap(row.Overview, overviewCap),
		AirDate: row.AirDate, Airs: row.AirDateUTC, Runtime: cmp.Or(row.Runtime, row.Series.Runtime),
		FinaleType: row.FinaleType, Monitored: row.Monitored, HasFile: row.HasFile || row.FileID > 0, FileID: row.FileID,
		LastSearched: row.LastSearched, SeriesUnmonitored: row.Series.Monitored != nil && !*row.Series.Monitored,
	}
}

// Episodes lists a series' episodes, or one season's.
func (c *Client) Episodes(ctx context.Context, seriesID int, season *int) ([]media.Episode, error) {
	episodes, err := list(ctx, c, get("episode", withSeason(numbers("seriesId", seriesID), season)), (*episodeJSON).episode)
	return episodes, c.goneAs("series", err)
}

func (c *Client) Episode(ctx context.Context, id int) (media.Episode, error) {
	var row episodeJSON
	if err := c.byID(ctx, upstream.Request{Path: "episode"}, id, "episode", &row); err != nil {
		return media.Episode{}, err
	}
	if row.ID != id {
		return media.Episode{}, c.unconfirmed("episode")
	}
	return row.episode(), nil
}

// MonitorEpisode sets an episode's flag, the only thing that Sonarr reads from this PUT.
func (c *Client) MonitorEpisode(ctx context.Context, id int, monitored bool) error {
	body := map[string]any{"id": id, "monitored": monitored}
	return c.byID(ctx, upstream.Request{Method: http.MethodPut, Path: "episode", Body: body}, id, "episode", nil)
}

// MonitorEpisodes sets the flag of several episodes in one write.
func (c *Client) MonitorEpisodes(ctx context.Context, ids []int, monitored bool) error {
	body := map[string]any{"episodeIds": ids, "monitored": monitored}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPut, Path: "episode/monitor", Body: body}, nil)
}

// Wanted says which wanted list to read.
type Wanted struct {
	// CutoffUnmet selects files below their cutoff, in place of missing ones.
	CutoffUnmet bool
	// Monitored false lists only unmonitored items; nil is the app's default, true.
	Monitored *bool
}

func (w Wanted) route() (string, url.Values) {
	query := url.Values{}
	if w.Monitored != nil {
		query.Set("monitored", strconv.FormatBool(*w.Monitored))
	}
	if w.CutoffUnmet {
		return "wanted/cutoff", query
	}
	return "wanted/missing", query
}

// WantedEpisodes reads a page of Sonarr's wanted list, latest aired first.
func (c *Client) WantedEpisodes(ctx context.Context, w Wanted, number, size int) (media.Page[media.Episode], error) {
	path, query := w.route()
	query.Set("includeSeries", "true")
	return page(ctx, c, path, query, number, size, (*episodeJSON).episode)
}

// WantedMovies reads a page of Radarr's wanted list, by title.
func (c *Client) WantedMovies(ctx context.Context, w Wanted, number, size int) (media.Page[*media.Title], error) {
	path, query := w.route()
	query.Set("sortKey", "movieMetadata.sortTitle")
	query.Set("sortDirection", "ascending")
	return page(ctx, c, path, query, number, size, c.toTitle)
}

// The bounds go as instants: a bare end date would stop at that day's first second.
func calendarQuery(w media.Window, unmonitored bool) url.Values {
	return url.Values{"start": {instant(w.From)}, "end": {instant(w.To)}, "unmonitored": {strconv.FormatBool(unmonitored)}}
}

// AiringEpisodes lists the episodes that air inside the window.
func (c *Client) AiringEpisodes(ctx context.Context, w media.Window, unmonitored bool) ([]media.Episode, error) {
	query := calendarQuery(w, unmonitored)
	query.Set("includeSeries", "true")
	return list(ctx, c, get("calendar", query), (*episodeJSON).episode)
}

// ReleasedMovies lists the films with any release date inside the window.
func (c *Client) ReleasedMovies(ctx context.Context, w media.Window, unmonitored bool) ([]*media.Title, error) {
	return list(ctx, c, get("calendar", calendarQuery(w, unmonitored)), c.toTitle)
}
