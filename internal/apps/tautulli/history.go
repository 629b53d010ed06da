package tautulli

import (
	"context"
	"maps"
	"net/url"
	"strconv"
	"time"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/media"
)

const (
	// Tautulli runs the whole query again for every page, so pages are large and may be slow.
	historyPageSize = 20_000
	historyPatience = 45 * time.Second
)

// row is one sitting in the history.
type row struct {
	playing
	UserID        upstream.Text `json:"user_id"`
	Started       upstream.Text `json:"started"`
	Stopped       upstream.Text `json:"stopped"`
	Percent       upstream.Text `json:"percent_complete"`
	WatchedStatus upstream.Text `json:"watched_status"`
}

// isFinished goes by Tautulli's own threshold. The lesser values of the status are quarters of it.
func (r *row) isFinished() bool { return r.WatchedStatus.Float() >= 1 }

// readRows visits a page of the history, and returns how many rows there are in all.
// Whether sittings are grouped and streams included would otherwise depend on Tautulli's settings.
func (c *Client) readRows(ctx context.Context, filter url.Values, start, length int, visit func(*row)) (total int, err error) {
	arguments := url.Values{
		"grouping":         {"0"},
		"include_activity": {"0"},
		"order_column":     {"date"},
		"start":            {strconv.Itoa(start)},
		"length":           {strconv.Itoa(length)},
	}
	maps.Copy(arguments, filter)

	request := c.request("get_history", arguments)
	if length == historyPageSize {
		request.Large = true
		request.Patience = historyPatience
	}

	var answer envelope[table[upstream.Each[row]]]
	answer.Response.Data.Rows = func(_ string, r *row) { visit(r) }
	if err := send(ctx, c, request, &answer); err != nil {
		return 0, err
	}
	if answer.Response.Data.Draw == 0 {
		return 0, c.unreadable("history")
	}
	return answer.Response.Data.Total, nil
}

// eachPlay visits the plays of films and episodes that match a search, or with a blank one all of them.
func (c *Client) eachPlay(ctx context.Context, search string, visit func(*row)) error {
	// Oldest first, so that a play that ends meanwhile shifts no page.
	filter := url.Values{"media_type": {"movie,episode"}, "order_dir": {"asc"}, "search": {search}}

	return mediaserver.Pages(c.instance.Name, func(start int) (got, total int, err error) {
		total, err = c.readRows(ctx, filter, start, historyPageSize, func(r *row) {
			got++
			visit(r)
		})
		return got, total, err
	})
}

// WatchHistory implements media.HistoryKeeper.
func (c *Client) WatchHistory(ctx context.Context) ([]media.History, error) {
	s, err := c.readServer(ctx)
	if err != nil {
		return nil, err
	}
	users := byID(s.users)

	var latest mediaserver.LatestPlays
	var since media.Time
	err = c.eachPlay(ctx, "", func(r *row) {
		latest.Add(r.pastPlay(users))

		started := media.Time(r.Started.Int())
		if started > 0 && (since == 0 || started < since) {
			since = started
		}
	})
	if err != nil {
		return nil, err
	}

	history := media.History{ServerID: s.id, ServerName: s.name, Plays: latest.List(), Coverage: s.coverage(since)}
	return []media.History{history}, nil
}

func byID(users []user) map[upstream.Text]user {
	found := map[upstream.Text]user{}
	for _, user := range users {
		found[user.ID] = user
	}
	return found
}

func (r *row) pastPlay(users map[upstream.Text]user) media.PastPlay {
	viewer, listed := users[r.UserID]
	if !listed {
		viewer = user{ID: r.UserID, Username: r.User}
	}

	play := media.PastPlay{
		UserID:   viewer.accountID(),
		User:     viewer.name(),
		At:       media.Time(max(r.Started.Int(), r.Stopped.Int())),
		Finished: r.isFinished(),
	}

	// An episode's year is its own, and not its series'.
	if r.Type == "episode" {
		play.Kind = media.KindSeries
		play.TitleID = string(r.SeriesID)
		play.Name = mediaserver.Name(r.SeriesName)
		play.Season = number(r.Season)
		play.Episode = number(r.Episode)
		return play
	}

	play.Kind = media.KindMovie
	play.TitleID = string(r.ID)
	play.Name = mediaserver.Name(r.Name)
	play.Year = number(r.Year)
	return play
}

// coverage says what a history that begins at since can tell. Tautulli does not say when it was installed.
func (s server) coverage(since media.Time) media.Coverage {
	// A library that was deleted in Tautulli is neither listed nor recorded.
	recorded := []string{}
	for _, library := range s.libraries {
		if library.isRecorded() {
			recorded = append(recorded, string(library.ID))
		}
	}

	var coverage media.Coverage
	for _, user := range s.users {
		if user.ID == localUser {
			continue
		}

		account := media.AccountCoverage{UserID: user.accountID(), User: user.name()}
		switch {
		case !s.connected:
			account.Gap = "Tautulli is not connected to Plex, so it is missing plays."
		case !user.isRecorded():
			account.Gap = "Keep History is off for them in Tautulli."
		case since == 0:
			account.Gap = "Tautulli has not recorded a play yet."
		default:
			account.Sees = media.AllPlays
			account.Since = since
			account.OnlyLibraries = recorded
			account.Gap = "Tautulli's history begins on " + since.Day() + "."
			if len(recorded) < len(s.libraries) {
				account.Gap += " Keep History is off for some libraries."
			}
		}
		coverage = append(coverage, account)
	}
	return coverage
}
