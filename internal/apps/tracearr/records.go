package tracearr

import (
	"context"
	"net/url"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

const (
	// A history of up to this many plays is read whole each time.
	shortHistory = 2000
	// overlap reaches back to any stream that was still running at the last reading.
	overlap = 7 * 24 * time.Hour
)

// archive is the history as far as it has been read. Tracearr gives 100 plays a request and by default allows
// 240 requests a minute, so a long history is read once, over several calls if need be, and then only added to.
type archive struct {
	// servers is by Tracearr's id.
	servers map[string]*serverArchive
	rows    int
	// upTo is when the newest plays were last asked for, and is zero before the first reading.
	upTo time.Time
	// cursor is where the older plays go on, until complete is set.
	cursor   string
	complete bool
}

type serverArchive struct {
	latest mediaserver.LatestPlays
	since  media.Time
}

// record is one server's history. Its plays have Tracearr's own ids for the accounts.
type record struct {
	plays []media.PastPlay
	since media.Time
}

// historyRow is one play, with the sittings that resumed it.
type historyRow struct {
	ServerID string        `json:"server_id"`
	Type     string        `json:"media_type"`
	ID       string        `json:"rating_key"`
	Name     string        `json:"media_title"`
	Year     upstream.Text `json:"year"`
	TMDB     upstream.Text `json:"tmdb_id"`
	IMDB     string        `json:"imdb_id"`

	SeriesID   string        `json:"grandparent_rating_key"`
	SeriesName string        `json:"show_title"`
	Season     upstream.Text `json:"season_number"`
	Episode    upstream.Text `json:"episode_number"`

	Started media.Time `json:"started_at"`
	Stopped media.Time `json:"stopped_at"`
	Watched bool       `json:"watched"`
	User    struct {
		AccountID string `json:"server_user_id"`
		Username  string `json:"username"`
	} `json:"user"`
}

// readRecords brings the archive up to date, and returns it by Tracearr's id for the server.
func (c *Client) readRecords(ctx context.Context) (map[string]record, error) {
	select {
	case c.archiveLock <- struct{}{}:
		defer func() { <-c.archiveLock }()
	case <-ctx.Done():
		return nil, fault.From(ctx.Err())
	}

	if err := c.updateArchive(ctx); err != nil {
		if fault.Is(err, fault.RateLimit) {
			err = fault.From(err).Fix("Try again in a minute: a running bosun goes on where it stopped. Or raise the API's rate limit in Tracearr's settings.")
		}
		return nil, err
	}

	records := map[string]record{}
	for id, server := range c.archive.servers {
		records[id] = record{plays: server.latest.List(), since: server.since}
	}
	return records, nil
}

func (c *Client) updateArchive(ctx context.Context) error {
	now := c.now()
	a := &c.archive

	if a.rows <= shortHistory {
		*a = archive{servers: map[string]*serverArchive{}, upTo: now}
	} else {
		var cursor string
		recent := url.Values{"since": {a.upTo.Add(-overlap).UTC().Format(time.RFC3339)}}
		if err := walk(ctx, c, "history", recent, &cursor, a.add); err != nil {
			return err
		}
		a.upTo = now
	}

	if a.complete {
		return nil
	}
	err := walk(ctx, c, "history", url.Values{}, &a.cursor, a.add)
	a.complete = err == nil
	return err
}

func (a *archive) add(row *historyRow) {
	a.rows++
	play := media.PastPlay{
		UserID:   row.User.AccountID,
		User:     mediaserver.UserName(row.User.Username),
		At:       max(row.Started, row.Stopped),
		Finished: row.Watched,
	}

	// An episode's year and provider ids are its own, and not its series'.
	switch row.Type {
	case "movie":
		play.Kind = media.KindMovie
		play.TitleID = row.ID
		play.Name = mediaserver.Name(row.Name)
		play.Year = number(row.Year)
		play.ProviderIDs = media.ProviderIDs{TMDB: number(row.TMDB), IMDB: word(row.IMDB)}
	case "episode":
		play.Kind = media.KindSeries
		play.TitleID = row.SeriesID
		play.Name = mediaserver.Name(row.SeriesName)
		play.Season = number(row.Season)
		play.Episode = number(row.Episode)
	default:
		return
	}

	server := a.servers[row.ServerID]
	if server == nil {
		server = &serverArchive{}
		a.servers[row.ServerID] = server
	}
	server.latest.Add(play)
	if row.Started > 0 && (server.since == 0 || row.Started < server.since) {
		server.since = row.Started
	}
}
