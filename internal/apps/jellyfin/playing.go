package jellyfin

import (
	"context"
	"net/http"

	"bosun/internal/apps/mediaserver"
	"bosun/internal/fault"
	"bosun/internal/media"
)

// Playing implements media.Player.
func (c *Client) Playing(ctx context.Context) ([]media.Playback, error) {
	var sessions []session
	if err := c.get(ctx, "Sessions", nil, &sessions); err != nil {
		return nil, err
	}
	if err := c.mustBeAdministrator(ctx); err != nil {
		return nil, err
	}

	var streams []media.Playback
	for i := range sessions {
		if sessions[i].NowPlayingItem == nil {
			continue
		}

		stream := sessions[i].playback()
		item, err := c.titleOfVideo(ctx, stream.Item)
		if err != nil {
			return nil, err
		}
		stream.Item = item
		streams = append(streams, stream)
	}
	return streams, mediaserver.Join(ctx, streams, c.items)
}

// mustBeAdministrator fails for an ordinary user's token, which is shown only its own sessions, with no sign of that.
func (c *Client) mustBeAdministrator(ctx context.Context) error {
	err := c.dialect.askAsAdministrator(ctx)
	if fault.HasStatus(err, http.StatusForbidden) {
		return fault.New(fault.Authentication, "%s does not show other people's streams to this token, which is not an administrator's.", c.instance.Name).
			Fix("Set %s to a key from %s.", c.instance.Setting("API_KEY"), c.instance.App.KeyPlace)
	}
	return err
}
