package tracearr

import (
	"cmp"
	"context"
	"net/http"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// User is an account on one media server.
type User struct {
	Name       string     `json:"name"`
	Server     string     `json:"server"`
	Role       string     `json:"role"`
	TrustScore int        `json:"trustScore"`
	Violations int        `json:"violations"`
	Plays      int        `json:"plays"`
	LastActive media.Time `json:"lastActive,omitzero"`
}

// Users reads a page of accounts.
func (c *Client) Users(ctx context.Context, page, size int) (media.Page[User], error) {
	type user struct {
		Username   string        `json:"username"`
		ServerName string        `json:"serverName"`
		Role       string        `json:"role"`
		TrustScore upstream.Text `json:"trustScore"`
		Violations upstream.Text `json:"totalViolations"`
		Sessions   upstream.Text `json:"sessionCount"`
		LastActive media.Time    `json:"lastActivityAt"`
	}
	return list(ctx, c, "users", paging(page, size), func(u *user) User {
		return User{mediaserver.UserName(u.Username), redact.Label(u.ServerName), word(u.Role), number(u.TrustScore), number(u.Violations), number(u.Sessions), u.LastActive}
	})
}

// Violation is a broken rule. Its evidence, which is addresses and places, is left behind.
type Violation struct {
	At           media.Time `json:"at"`
	User         string     `json:"user"`
	Server       string     `json:"server"`
	Rule         string     `json:"rule"`
	Severity     string     `json:"severity"`
	Acknowledged bool       `json:"acknowledged"`
}

// Violations reads a page of them, newest first. severity may be blank.
func (c *Client) Violations(ctx context.Context, severity string, page, size int) (media.Page[Violation], error) {
	type violation struct {
		CreatedAt    media.Time `json:"createdAt"`
		ServerName   string     `json:"serverName"`
		Severity     string     `json:"severity"`
		Acknowledged bool       `json:"acknowledged"`
		User         named      `json:"user"`
		Rule         struct {
			Name string `json:"name"`
		} `json:"rule"`
	}
	return list(ctx, c, "violations", paging(page, size, "severity", severity), func(v *violation) Violation {
		return Violation{v.CreatedAt, mediaserver.UserName(v.User.Username), redact.Label(v.ServerName), redact.Label(v.Rule.Name), word(v.Severity), v.Acknowledged}
	})
}

// Watcher is one person's plays of a title.
type Watcher struct {
	User     string `json:"user"`
	Plays    int    `json:"plays"`
	Percent  int    `json:"furthestPercent,omitzero"`
	Episodes int    `json:"episodes,omitzero"`
	LastDay  string `json:"lastWatched,omitzero"`
}

// Watchers lists who has watched the title with an id of a provider: tmdb, tvdb or imdb.
func (c *Client) Watchers(ctx context.Context, kind media.Kind, provider, id string) (watchers []Watcher, err error) {
	ref, err := upstream.Segment(provider+"Id", map[media.Kind]string{media.KindMovie: "movie", media.KindSeries: "show"}[kind]+":"+provider+":"+id)
	if err != nil {
		return nil, err
	}
	var answer struct {
		Watchers *[]struct {
			User struct {
				Username string `json:"username"`
				Identity string `json:"identity_name"`
			} `json:"user"`
			Plays    upstream.Text `json:"plays"`
			Percent  upstream.Text `json:"completion_pct"`
			Episodes upstream.Text `json:"distinct_episodes_watched"`
			LastDay  string        `json:"last_watched_day"`
		} `json:"watchers"`
	}
	switch err := c.api.Get(ctx, v2+"media/"+ref+"/watchers", nil, &answer); {
	case fault.HasStatus(err, http.StatusNotFound):
		return nil, fault.New(fault.Rejection, "%s does not know that title, or is older than version 2. That does not make it unwatched.", c.instance.Name).
			Fix("Check kind and the id, or read history.")
	case err != nil:
		return nil, err
	case answer.Watchers == nil:
		return nil, c.notTracearr()
	}
	for _, w := range *answer.Watchers {
		watchers = append(watchers, Watcher{mediaserver.UserName(cmp.Or(w.User.Username, w.User.Identity)), number(w.Plays), number(w.Percent), number(w.Episodes), word(w.LastDay)})
	}
	return watchers, nil
}
