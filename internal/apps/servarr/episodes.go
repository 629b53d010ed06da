package servarr

import (
	"cmp"
	"context"
	"net/http"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
	"bosun/internal/redact"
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
		ID: row.ID, SeriesID: row.SeriesID, SeriesTVDB: row.Series.TVDB, SeriesName: redact.Plain(row.Series.Title, nameCap),
		Season: row.Season, Number: row.Number, AbsoluteNumber: row.Absolute,
		Name: redact.Plain(row.Title, nameCap), Overview: redact.Cap(row.Overview, overviewCap),
		AirDate: row.AirDate, Airs: row.AirDateUTC, Runtime: cmp.Or(row.Runtime, row.Series.Runtime),
		FinaleType: row.FinaleType, Monitored: row.Monitored, HasFile: row.HasFile || row.FileID > 0, FileID: row.FileID,
		LastSearched: row.LastSearched, SeriesUnmonitored: isFalse(row.Series.Monitored),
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

// MonitorEpisodes sets the flag of several episodes in one write.
func (c *Client) MonitorEpisodes(ctx context.Context, ids []int, monitored bool) error {
	body := map[string]any{"episodeIds": ids, "monitored": monitored}
	return c.api.Do(ctx, upstream.Request{Method: http.MethodPut, Path: "episode/monitor", Body: body}, nil)
}
