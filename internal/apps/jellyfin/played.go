package jellyfin

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"slices"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

var _ media.Marker = (*Client)(nil)

const ticksPerMillisecond = 10_000

// Marks implements media.Marker.
func (c *Client) Marks(ctx context.Context, accountID string, ids []string) ([]media.ItemMark, error) {
	if err := c.checkIDs(accountID); err != nil {
		return nil, err
	}

	var marks []media.ItemMark
	var withVersions []string
	q := url.Values{"userId": {accountID}, "fields": {c.dialect.versionsField}}
	err := c.eachByID(ctx, lists.Where(ids, c.isID), q, func(b *baseItem) {
		marks = append(marks, media.ItemMark{ID: b.ID, Mark: b.mark()})
		if b.hasVersions() && kindOf(b.Type) != kindVideo {
			withVersions = append(withVersions, b.ID)
		}
	})
	if err != nil {
		return nil, err
	}

	versions, err := c.versionMarks(ctx, accountID, withVersions)
	return append(marks, versions...), err
}

// versionMarks reads what a player has recorded under the id of a second version.
func (c *Client) versionMarks(ctx context.Context, accountID string, ids []string) ([]media.ItemMark, error) {
	var versions []string
	versionOf := map[string]string{}
	err := c.eachByID(ctx, ids, url.Values{"fields": {"MediaSources"}}, func(b *baseItem) {
		for _, source := range b.MediaSources {
			if id := cmp.Or(source.ItemID, source.ID); c.isID(id) && !slices.Contains(ids, id) {
				versions = lists.AppendNew(versions, id)
				versionOf[id] = b.ID
			}
		}
	})
	if err != nil {
		return nil, err
	}

	var marks []media.ItemMark
	err = c.eachByID(ctx, versions, url.Values{"userId": {accountID}}, func(b *baseItem) {
		if mark := b.mark(); !mark.Blank() {
			marks = append(marks, media.ItemMark{ID: b.ID, VersionOf: versionOf[b.ID], Mark: mark})
		}
	})
	return marks, err
}

func (b *baseItem) mark() media.Mark {
	data := b.UserData
	return media.Mark{
		Watched:    data.Played,
		Plays:      b.plays(),
		LastPlayed: data.LastPlayedDate,
		Position:   data.PlaybackPositionTicks / ticksPerMillisecond,
	}
}

// SetWatched implements media.Marker. It gives no date, since with one every repeat adds a play.
func (c *Client) SetWatched(ctx context.Context, accountID, id string, watched bool) error {
	request := upstream.Request{Method: http.MethodDelete, Path: "UserPlayedItems/" + id}
	if watched {
		request.Method = http.MethodPost
	}
	return c.writeRecord(ctx, accountID, id, request)
}

// RestoreMark implements media.Marker.
func (c *Client) RestoreMark(ctx context.Context, accountID, id string, mark media.Mark) error {
	return c.dialect.restoreMark(ctx, accountID, id, mark)
}

// restoreMark keeps what the body leaves out, such as the favourite.
func (c *Client) restoreMark(ctx context.Context, accountID, id string, mark media.Mark) error {
	body := map[string]any{"Played": mark.Watched, "PlayCount": mark.Plays, "PlaybackPositionTicks": mark.Position * ticksPerMillisecond}
	if mark.LastPlayed != 0 {
		body["LastPlayedDate"] = mark.LastPlayed
	}
	return c.writeRecord(ctx, accountID, id, upstream.Request{Method: http.MethodPost, Path: "UserItems/" + id + "/UserData", Body: body})
}

// RestoresPlays implements media.Marker.
func (c *Client) RestoresPlays() bool { return c.dialect.restoresPlays }

func (c *Client) writeRecord(ctx context.Context, accountID, id string, request upstream.Request) error {
	if err := c.checkIDs(accountID, id); err != nil {
		return err
	}

	request.Query = url.Values{"userId": {accountID}}
	err := c.do(ctx, request, nil)
	if fault.HasStatus(err, http.StatusNotFound) {
		return mediaserver.Gone(c.instance.Name, id)
	}
	return err
}

// checkIDs keeps a blank user from Jellyfin, which would take it for the user of the token.
func (c *Client) checkIDs(accountID string, ids ...string) error {
	if !isGUID(accountID) || len(lists.Where(ids, c.isID)) < len(ids) {
		return mediaserver.NotAnID(c.instance.Name)
	}
	return nil
}
