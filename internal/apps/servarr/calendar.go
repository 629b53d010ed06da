package servarr

import (
	"context"
	"net/url"
	"strconv"

	"bosun/internal/media"
)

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
