package tracearr

import (
	"context"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

const (
	v2          = "v2/public/"
	maxPageSize = 100
)

var _ media.HistoryKeeper = (*Client)(nil)

// account is a user of one media server.
type account struct {
	// ID and ServerID are Tracearr's own. ExternalID is the media server's, and 1 for the owner of a Plex.
	ID         string `json:"server_user_id"`
	ServerID   string `json:"server_id"`
	ExternalID string `json:"external_user_id"`
	Username   string `json:"username"`
}

// WatchHistory implements media.HistoryKeeper. Tracearr tells a server's name, and never its id.
func (c *Client) WatchHistory(ctx context.Context) ([]media.History, error) {
	status, err := c.readHealth(ctx)
	if err != nil {
		return nil, err
	}

	accounts, err := c.readAccounts(ctx)
	if fault.HasStatus(err, http.StatusNotFound) {
		return c.historyByName(ctx)
	}
	if err != nil {
		return nil, err
	}

	records, err := c.readRecords(ctx)
	if err != nil {
		return nil, err
	}

	var histories []media.History
	for _, server := range status.Servers {
		record := records[server.ID]
		delete(records, server.ID)
		history := media.History{ServerName: server.Name, Plays: record.plays}

		for i := range history.Plays {
			play := &history.Plays[i]
			viewer, listed := accounts[play.UserID]
			play.UserID = viewer.ExternalID
			if listed {
				play.User = mediaserver.UserName(viewer.Username)
			}
		}
		for _, account := range accounts {
			if account.ServerID == server.ID {
				history.Coverage = append(history.Coverage, coverageOf(account, server, record.since))
			}
		}

		slices.SortFunc(history.Coverage, func(a, b media.AccountCoverage) int { return strings.Compare(a.UserID, b.UserID) })
		histories = append(histories, history)
	}

	// The plays of a server that is no longer listed still protect their titles.
	for _, record := range records {
		histories = append(histories, media.History{Plays: record.plays})
	}
	return histories, nil
}

// coverageOf says what a history that begins at since can tell. Tracearr records every user and library.
func coverageOf(account account, server Server, since media.Time) media.AccountCoverage {
	coverage := media.AccountCoverage{UserID: account.ExternalID, User: mediaserver.UserName(account.Username)}

	switch {
	case !server.Online:
		coverage.Gap = "Tracearr is not connected to the server, so it is missing plays."
	case since == 0:
		coverage.Gap = "Tracearr has not recorded a play yet."
	default:
		coverage.Sees = media.AllPlays
		coverage.Since = since
		coverage.Gap = "Tracearr's history begins on " + since.Day() + "."
	}
	return coverage
}

// readAccounts returns every account by Tracearr's id for it.
func (c *Client) readAccounts(ctx context.Context) (map[string]account, error) {
	type identity struct {
		Accounts []account `json:"accounts"`
	}

	accounts := map[string]account{}
	var cursor string
	err := walk(ctx, c, "users", url.Values{"include_removed": {"true"}}, &cursor, func(person *identity) {
		for _, account := range person.Accounts {
			accounts[account.ID] = account
		}
	})
	return accounts, err
}

// walk visits a list of version 2 from a cursor on. After a failure the cursor is where to go on.
func walk[Row any](ctx context.Context, c *Client, route string, query url.Values, cursor *string, visit func(*Row)) error {
	query.Set("pageSize", strconv.Itoa(maxPageSize))

	for range upstream.MaxStreamRecords / maxPageSize {
		if *cursor != "" {
			query.Set("cursor", *cursor)
		}
		var answer struct {
			Data *[]Row `json:"data"`
			Meta *struct {
				Next string `json:"nextCursor"`
			} `json:"meta"`
		}
		if err := c.api.Get(ctx, v2+route, query, &answer); err != nil {
			return err
		}
		if answer.Data == nil || answer.Meta == nil {
			return c.notTracearr()
		}

		for i := range *answer.Data {
			visit(&(*answer.Data)[i])
		}
		if answer.Meta.Next == "" {
			return nil
		}
		if answer.Meta.Next == *cursor {
			break
		}
		*cursor = answer.Meta.Next
	}

	return fault.New(fault.Unexpected, "%s's %s could not be read to the end.", c.instance.Name, route).
		Fix("Check the app and any proxy in front of it, then try again.")
}

// historyByName reads version 1, which has no ids of the server's. Its plays protect titles, and cover nobody.
func (c *Client) historyByName(ctx context.Context) ([]media.History, error) {
	var latest mediaserver.LatestPlays
	page := 0

	err := mediaserver.Pages(c.instance.Name, func(int) (got, total int, err error) {
		page++
		found, err := list(ctx, c, "history", paging(page, maxPageSize), (*session).pastPlay)
		for _, play := range found.Records {
			if play.Kind != "" {
				latest.Add(play)
			}
		}
		return len(found.Records), found.Total, err
	})
	if err != nil {
		return nil, err
	}
	return []media.History{{Plays: latest.List()}}, nil
}

// pastPlay has no kind for what is neither a film nor an episode.
func (s *session) pastPlay() media.PastPlay {
	play := media.PastPlay{User: mediaserver.UserName(s.User.Username), At: max(s.StartedAt, s.StoppedAt), Finished: s.Watched}

	switch s.MediaType {
	case "movie":
		play.Kind = media.KindMovie
		play.Name = mediaserver.Name(s.MediaTitle)
		play.Year = number(s.Year)
	case "episode":
		play.Kind = media.KindSeries
		play.Name = mediaserver.Name(s.ShowTitle)
		play.Season = number(s.Season)
		play.Episode = number(s.Episode)
	}
	return play
}
