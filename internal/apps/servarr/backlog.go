package servarr

import (
	"context"
	"net/url"

	"bosun/internal/media"
	"bosun/internal/redact"
)

// Gap is a monitored episode or film without a file.
type Gap struct {
	ID, TitleID int
	// ExternalID is the title's.
	ExternalID int
	Label      string
	// Available and HomeRelease tell the films that are not out yet, which Radarr lists too.
	Available    bool
	HomeRelease  media.HomeRelease
	LastSearched media.Time
}

// Gaps reads a page of what is missing, by the time of the last search. Those
// never searched come first from SQLite and last from PostgreSQL.
func (c *Client) Gaps(ctx context.Context, number, size int) (media.Page[Gap], error) {
	query := url.Values{"monitored": {"true"}, "sortDirection": {"ascending"}, "sortKey": {"movies.lastSearchTime"}}
	if c.is(Sonarr) {
		query.Set("sortKey", "episodes.lastSearchTime")
		query.Set("includeSeries", "true")
	}
	type gapJSON struct {
		episodeJSON
		Year      int        `json:"year"`
		TMDB      int        `json:"tmdbId"`
		Available bool       `json:"isAvailable"`
		Status    string     `json:"status"`
		Digital   media.Time `json:"digitalRelease"`
		Physical  media.Time `json:"physicalRelease"`
	}
	return ReadPage(ctx, c, "wanted/missing", query, number, size, func(row *gapJSON) Gap {
		if c.is(Sonarr) {
			return Gap{ID: row.ID, TitleID: row.SeriesID, ExternalID: row.Series.TVDB, Label: row.episode().Label(), Available: true, LastSearched: row.LastSearched}
		}
		film := media.Title{Name: redact.Plain(row.Title, nameCap), Year: row.Year}
		return Gap{
			ID: row.ID, TitleID: row.ID, ExternalID: row.TMDB, Label: film.Label(), LastSearched: row.LastSearched,
			Available: row.Available, HomeRelease: media.HomeReleaseOf(row.Digital, row.Physical, row.Status),
		}
	})
}
