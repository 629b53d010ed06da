package jellyfin

import (
	"context"
	"fmt"
	"net/http"
	"net/url"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// restorePosition sends the rest of the record as it now is, because Emby documents the body as a whole record.
// Nothing says that it takes a count or a date from it, so neither is promised.
func (e emby) restorePosition(ctx context.Context, accountID, id string, mark media.Mark) error {
	c := e.client
	if err := c.checkIDs(accountID, id); err != nil {
		return err
	}

	var item *baseItem
	if err := c.eachByID(ctx, []string{id}, url.Values{"userId": {accountID}}, func(b *baseItem) { item = b }); err != nil {
		return fault.Unsent(fault.From(err))
	}
	if item == nil {
		return fault.Unsent(fault.From(mediaserver.Gone(c.instance.Name, id)))
	}

	now := item.UserData
	body := map[string]any{
		"PlaybackPositionTicks": mark.Position * ticksPerMillisecond,
		"Played":                now.Played,
		"PlayCount":             item.plays(),
		"IsFavorite":            now.IsFavorite,
	}
	if now.LastPlayedDate != 0 {
		body["LastPlayedDate"] = now.LastPlayedDate
	}
	return c.writeRecord(ctx, accountID, id, upstream.Request{Method: http.MethodPost, Path: "UserItems/" + id + "/UserData", Body: body})
}

// createPlaylist relies on playlists being private to their maker, which they are from 4.8 on.
func (e emby) createPlaylist(ctx context.Context, accountID, name string, ids []string) error {
	c := e.client
	about, err := c.About(ctx)
	if err != nil {
		return fault.Unsent(fault.From(err))
	}

	var major, minor int
	_, _ = fmt.Sscanf(about.Version, "%d.%d", &major, &minor) // One that cannot be read is taken for old.
	if major < 4 || major == 4 && minor < 8 {
		return fault.Unsent(fault.New(fault.Unsupported, "%s is Emby %s, which shows every playlist to everyone.", c.instance.Name, about.Version).
			Fix("Update it to 4.8 or later."))
	}

	q := url.Values{"userId": {accountID}, "name": {name}, "ids": ids, "mediaType": {"Video"}}
	return c.do(ctx, upstream.Request{Method: http.MethodPost, Path: "Playlists", Query: q}, nil)
}
