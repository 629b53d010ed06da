package servarr

import (
	"context"
	"net/url"
	"strconv"

	"bosun/internal/media"
)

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
	return ReadPage(ctx, c, path, query, number, size, (*episodeJSON).episode)
}

// WantedMovies reads a page of Radarr's wanted list, by title.
func (c *Client) WantedMovies(ctx context.Context, w Wanted, number, size int) (media.Page[*media.Title], error) {
	path, query := w.route()
	query.Set("sortKey", "movieMetadata.sortTitle")
	query.Set("sortDirection", "ascending")
	return ReadPage(ctx, c, path, query, number, size, c.toTitle)
}
