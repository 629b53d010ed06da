package tracearr

import (
	"cmp"
	"context"
	"net/http"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Play is a stream, now or in the past.
type Play struct {
	// ID is set on a current stream.
	ID       string         `json:"id,omitzero"`
	Server   string         `json:"server"`
	User     string         `json:"user"`
	Title    string         `json:"title"`
	Started  media.Time     `json:"started,omitzero"`
	State    string         `json:"state"`
	Percent  int            `json:"percent"`
	Watched  bool           `json:"watched,omitzero"`
	Client   string         `json:"client,omitzero"`
	Delivery media.Delivery `json:"delivery"`
}

type named struct {
	Username string `json:"username"`
}

type session struct {
	ID            string        `json:"id"`
	ServerName    string        `json:"serverName"`
	Username      string        `json:"username"`
	User          named         `json:"user"`
	MediaTitle    string        `json:"mediaTitle"`
	MediaType     string        `json:"mediaType"`
	ShowTitle     string        `json:"showTitle"`
	Season        upstream.Text `json:"seasonNumber"`
	Episode       upstream.Text `json:"episodeNumber"`
	Year          upstream.Text `json:"year"`
	State         string        `json:"state"`
	StartedAt     media.Time    `json:"startedAt"`
	StoppedAt     media.Time    `json:"stoppedAt"`
	Progress      upstream.Text `json:"progressMs"`
	Duration      upstream.Text `json:"durationMs"`
	TotalDuration upstream.Text `json:"totalDurationMs"`
	Watched       bool          `json:"watched"`
	Product       string        `json:"product"`
	Video         string        `json:"videoDecision"`
	Audio         string        `json:"audioDecision"`
}

// play takes the item's length, because durationMs is that in a stream and the time watched in the history.
func (s *session) play(length upstream.Text) Play {
	item := media.Item{
		Kind: media.Kind(s.MediaType), Name: mediaserver.Name(s.MediaTitle), Year: number(s.Year),
		SeriesName: mediaserver.Name(s.ShowTitle), Season: number(s.Season), Number: number(s.Episode),
	}
	p := Play{
		Server: redact.Label(s.ServerName), User: mediaserver.UserName(cmp.Or(s.Username, s.User.Username)), Title: item.Label(),
		Started: s.StartedAt, State: word(s.State), Percent: mediaserver.Percent(s.Progress.Int(), length.Int()),
		Watched: s.Watched, Client: redact.Label(s.Product), Delivery: media.DirectPlay,
	}
	if s.Video == "transcode" || s.Audio == "transcode" {
		p.Delivery = media.Transcode
	} else if s.Video == "copy" || s.Audio == "copy" {
		p.Delivery = media.DirectStream
	}
	return p
}

// Streams lists what is playing on every server.
func (c *Client) Streams(ctx context.Context) ([]Play, error) {
	page, err := list(ctx, c, "streams", nil, func(s *session) Play {
		stream := s.play(s.Duration)
		stream.ID = word(s.ID)
		return stream
	})
	return page.Records, err
}

// History reads a page of plays, newest first. kind and the dates, which are days in UTC, may be blank.
func (c *Client) History(ctx context.Context, kind, since, until string, page, size int) (media.Page[Play], error) {
	midnight := func(date string) string {
		if day, err := time.Parse(time.DateOnly, date); err == nil {
			return day.Format(time.RFC3339)
		}
		return date
	}
	query := paging(page, size, "mediaType", kind, "startDate", midnight(since), "endDate", midnight(until), "timezone", "UTC")
	return list(ctx, c, "history", query, func(s *session) Play { return s.play(s.TotalDuration) })
}

// Terminate cuts off a stream. The viewer is shown the reason, if there is one.
func (c *Client) Terminate(ctx context.Context, id, reason string) error {
	id, err := upstream.Segment("id", id)
	if err != nil {
		return err
	}
	err = c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: v1 + "streams/" + id + "/terminate", Body: struct {
		Reason string `json:"reason,omitzero"`
	}{reason}}, nil)
	if fault.HasStatus(err, http.StatusNotFound) || fault.HasStatus(err, http.StatusConflict) {
		return fault.New(fault.StaleReference, "That stream has already ended.").Fix("Read streams again.")
	}
	return err
}

// Activity sums up the plays of a period.
type Activity struct {
	Plays         int        `json:"plays"`
	MostAtOnce    int        `json:"mostAtOnce"`
	DirectPlays   int        `json:"directPlays"`
	DirectStreams int        `json:"directStreams"`
	Transcodes    int        `json:"transcodes"`
	ByWeekday     []Frequent `json:"byWeekday"`
	ByPlatform    []Frequent `json:"byPlatform"`
}

// Frequent is a number of plays that have something in common.
type Frequent struct {
	Name  string `json:"name"`
	Plays int    `json:"plays"`
}

const maxPlatforms = 20

// Activity reads the last week, month or year.
func (c *Client) Activity(ctx context.Context, period string) (a Activity, err error) {
	type bucket struct {
		Name     string        `json:"name"`
		Platform string        `json:"platform"`
		Count    upstream.Text `json:"count"`
		Total    upstream.Text `json:"total"`
	}
	var answer struct {
		Plays      []bucket `json:"plays"`
		Concurrent []bucket `json:"concurrent"`
		Weekdays   []bucket `json:"byDayOfWeek"`
		Platforms  []bucket `json:"platforms"`
		Quality    *struct {
			DirectPlay   upstream.Text `json:"directPlay"`
			DirectStream upstream.Text `json:"directStream"`
			Transcode    upstream.Text `json:"transcode"`
		} `json:"quality"`
	}
	if err := c.api.Get(ctx, v1+"activity", map[string][]string{"period": {period}}, &answer); err != nil {
		return a, err
	}
	if answer.Quality == nil {
		return a, c.notTracearr()
	}
	a.DirectPlays, a.DirectStreams, a.Transcodes = number(answer.Quality.DirectPlay), number(answer.Quality.DirectStream), number(answer.Quality.Transcode)
	for _, b := range answer.Plays {
		a.Plays += number(b.Count)
	}
	for _, b := range answer.Concurrent {
		a.MostAtOnce = max(a.MostAtOnce, number(b.Total))
	}
	for _, b := range answer.Weekdays {
		a.ByWeekday = append(a.ByWeekday, Frequent{word(b.Name), number(b.Count)})
	}
	for _, b := range answer.Platforms[:min(len(answer.Platforms), maxPlatforms)] {
		a.ByPlatform = append(a.ByPlatform, Frequent{cmp.Or(word(b.Platform), "unknown"), number(b.Count)})
	}
	return a, nil
}
