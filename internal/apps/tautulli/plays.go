package tautulli

import (
	"context"
	"net/url"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// Play is a stream, now or in the past.
type Play struct {
	User  string `json:"user"`
	Title string `json:"title"`
	// Started is set on a past play, and State on a current one.
	Started  media.Time     `json:"started,omitzero"`
	State    string         `json:"state,omitzero"`
	Percent  int            `json:"percent"`
	Watched  bool           `json:"watched,omitzero"`
	Client   string         `json:"client,omitzero"`
	Delivery media.Delivery `json:"delivery"`
	Remote   bool           `json:"remote,omitzero"`
	Kbps     int            `json:"kbps,omitzero"`
}

// playing is what a stream and a row of the history have in common.
type playing struct {
	User       string        `json:"user"`
	Type       string        `json:"media_type"`
	ID         upstream.Text `json:"rating_key"`
	Name       string        `json:"title"`
	Year       upstream.Text `json:"year"`
	SeriesID   upstream.Text `json:"grandparent_rating_key"`
	SeriesName string        `json:"grandparent_title"`
	Season     upstream.Text `json:"parent_media_index"`
	Episode    upstream.Text `json:"media_index"`
	Product    string        `json:"product"`
	Decision   string        `json:"transcode_decision"`
	Location   string        `json:"location"`
}

func (p *playing) play() Play {
	item := media.Item{
		Kind:       media.Kind(p.Type),
		Name:       mediaserver.Name(p.Name),
		Year:       number(p.Year),
		SeriesName: mediaserver.Name(p.SeriesName),
		Season:     number(p.Season),
		Number:     number(p.Episode),
	}
	play := Play{
		User:   mediaserver.UserName(p.User),
		Title:  item.Label(),
		Client: redact.Label(p.Product),
		Remote: p.Location == "wan" || p.Location == "cellular",
	}

	switch p.Decision {
	case "transcode":
		play.Delivery = media.Transcode
	case "copy":
		play.Delivery = media.DirectStream
	default:
		play.Delivery = media.DirectPlay
	}
	return play
}

// Streams lists what is playing.
func (c *Client) Streams(ctx context.Context) ([]Play, error) {
	type session struct {
		playing
		State     string        `json:"state"`
		Percent   upstream.Text `json:"progress_percent"`
		Bandwidth upstream.Text `json:"bandwidth"`
	}
	activity, err := read[struct {
		Sessions *[]session `json:"sessions"`
	}](ctx, c, "get_activity", nil)
	if err != nil {
		return nil, err
	}

	// With Plex down the answer is still a success, and lacks only the list.
	if activity.Sessions == nil {
		return nil, fault.New(fault.Unavailable, "%s cannot reach Plex, so what is playing is unknown.", c.instance.Name).
			Fix("Check that Plex is running, and Settings > Plex Media Server in Tautulli.")
	}

	return lists.Map(*activity.Sessions, func(s session) Play {
		play := s.play()
		play.State = word(s.State)
		play.Percent = number(s.Percent)
		play.Kbps = number(s.Bandwidth)
		return play
	}), nil
}

// Filter selects plays. A blank field selects all.
type Filter struct {
	// User is a name as results show it.
	User string
	Kind string
	// Since and Until are days in Tautulli's time zone, and are included.
	Since string
	Until string
}

// History reads a page of plays, newest first. Pages count from 1.
func (c *Client) History(ctx context.Context, filter Filter, page, size int) (media.Page[Play], error) {
	var plays media.Page[Play]
	userID, err := c.findUser(ctx, filter.User)
	if err != nil {
		return plays, err
	}

	arguments := url.Values{
		"user_id":    {userID},
		"media_type": {filter.Kind},
		"after":      {filter.Since},
		"before":     {filter.Until},
		"order_dir":  {"desc"},
	}
	plays.Total, err = c.readRows(ctx, arguments, (page-1)*size, size, func(r *row) {
		play := r.play()
		play.Started = media.Time(r.Started.Int())
		play.Percent = min(number(r.Percent), 100)
		play.Watched = r.isFinished()
		plays.Records = append(plays.Records, play)
	})
	return plays, err
}

// findUser returns the id for a name, or blank for none. Tautulli would answer a wrong name with an empty history.
func (c *Client) findUser(ctx context.Context, name string) (string, error) {
	if name == "" {
		return "", nil
	}
	users, err := c.readUsers(ctx)
	if err != nil {
		return "", err
	}

	found, ok := lists.Find(users, func(u user) bool { return media.SameName(u.name(), name) })
	if !ok {
		return "", mediaserver.NoSuchUser(c.instance.Name, lists.Map(users, user.name))
	}
	return string(found.ID), nil
}
