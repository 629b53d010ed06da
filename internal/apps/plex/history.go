package plex

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/media"
)

const historyPath = "status/sessions/history/all"

// historyRow is one account's latest finished play of a film or an episode.
type historyRow struct {
	// itemID is blank once Plex has removed the item, even if the same file has been added again.
	itemID string
	play   media.PastPlay
}

func (m *metadata) historyRow() historyRow {
	play := media.PastPlay{UserID: string(m.AccountID), Finished: true}
	if m.Type == "episode" {
		play.Kind = media.KindSeries
		play.TitleID = m.seriesID()
		play.Name = mediaserver.Name(m.GrandparentTitle)
		play.Season = int(m.ParentIndex.Int())
		play.Episode = int(m.Index.Int())
	} else {
		year, _, _ := strings.Cut(m.Released, "-")
		play.Kind = media.KindMovie
		play.TitleID = string(m.RatingKey)
		play.Name = mediaserver.Name(m.Title)
		play.Year, _ = strconv.Atoi(year) // Without one it goes by its name alone.
	}
	return historyRow{itemID: string(m.RatingKey), play: play}
}

// history reads the plays of films and episodes that a query selects. With an error it returns those that it had read.
func (c *Client) history(ctx context.Context, query url.Values) ([]historyRow, error) {
	// Oldest first, so that a play that ends meanwhile shifts no page.
	query.Set("sort", "viewedAt:asc")

	var rows []historyRow
	positions := map[historyRow]int{}
	err := c.each(ctx, historyPath, query, func(m *metadata) {
		if m.Type != "movie" && m.Type != "episode" {
			return
		}

		row := m.historyRow()
		at, seen := positions[row]
		if !seen {
			at = len(rows)
			positions[row] = at
			rows = append(rows, row)
		}
		rows[at].play.At = max(rows[at].play.At, media.Time(m.ViewedAt.Int()))
	})
	return rows, err
}

// wholeHistory has no filter, since one by library would lose the plays from before a library was made anew.
func (c *Client) wholeHistory(ctx context.Context) ([]historyRow, error) {
	rows, err := c.history(ctx, url.Values{})
	if err != nil {
		return rows, err
	}
	return rows, c.findSeries(ctx, rows)
}

// readLostPlays reads the plays of removed items, which no filter of the history selects.
func (c *Client) readLostPlays(ctx context.Context) ([]historyRow, error) {
	rows, err := c.history(ctx, url.Values{})
	return slices.Clone(slices.DeleteFunc(rows, func(row historyRow) bool { return row.itemID != "" })), err
}

// findSeries looks up the episodes whose rows did not say.
func (c *Client) findSeries(ctx context.Context, rows []historyRow) error {
	seriesOf := map[string]string{}
	for _, row := range rows {
		if row.itemID != "" && row.play.TitleID == "" {
			seriesOf[row.itemID] = ""
		}
	}

	err := c.records(ctx, slices.Sorted(maps.Keys(seriesOf)), func(m *metadata) { seriesOf[string(m.RatingKey)] = m.seriesID() })
	for i, row := range rows {
		if row.play.TitleID == "" {
			rows[i].play.TitleID = seriesOf[row.itemID]
		}
	}
	return err
}

// hasPlayedIn reports whether an account has ever finished anything in a library.
func (c *Client) hasPlayedIn(ctx context.Context, accountID, libraryID string) (bool, error) {
	page, err := c.page(ctx, historyPath, url.Values{"accountID": {accountID}, "librarySectionID": {libraryID}}, 0, 1)
	return len(page.Metadata) > 0, err
}

// RecentlyWatched implements media.Server.
func (c *Client) RecentlyWatched(ctx context.Context, user string, limit int) (plays media.Plays, err error) {
	libraries, err := c.videoLibraries(ctx)
	if err != nil {
		return plays, err
	}
	users, err := c.accounts(ctx)
	if err != nil && user != "" {
		return plays, err
	} else if err != nil {
		plays.Unread = append(plays.Unread, mediaserver.Unread("The list of accounts", err))
	}
	query := url.Values{"sort": {"viewedAt:desc"}}
	for id, name := range users {
		if user != "" && media.SameName(name, user) {
			query.Set("accountID", id)
		}
	}
	if user != "" && !query.Has("accountID") {
		return plays, mediaserver.NoSuchUser(c.instance.Name, users.names())
	}
	// By library, or an evening of music would fill the page.
	for _, library := range libraries {
		query.Set("librarySectionID", library.ID)
		page, err := c.page(ctx, historyPath, query, 0, limit)
		if err != nil {
			return plays, err
		}
		for i := range page.Metadata {
			row := &page.Metadata[i]
			plays.Records = append(plays.Records, media.Play{User: users.name(string(row.AccountID)), Item: row.item(), At: media.Time(row.ViewedAt.Int())})
		}
	}
	plays.Records = mediaserver.Newest(plays.Records, limit, func(p media.Play) media.Time { return p.At })
	return plays, nil
}
