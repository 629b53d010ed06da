package maintainerr

import (
	"context"
	"net/http"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// ReachesMediaServer reports whether Maintainerr can reach its media server now. Its own health route says ok either way.
func (c *Client) ReachesMediaServer(ctx context.Context) (bool, error) {
	var body []byte
	err := c.api.Get(ctx, "media-server", nil, &body)

	// The answer is empty at first, and a 503 once a rule run has dropped the connection. A 403 is for none set up.
	refused := fault.HasStatus(err, http.StatusServiceUnavailable) || fault.HasStatus(err, http.StatusForbidden)
	if refused && fault.Is(err, fault.Conflict) {
		return false, nil
	}
	return len(body) > 0, err
}

// CheckMediaServer fails unless Maintainerr can reach its media server now.
func (c *Client) CheckMediaServer(ctx context.Context) error {
	reached, err := c.ReachesMediaServer(ctx)
	if err == nil && !reached {
		return c.noMediaServer()
	}
	return err
}

func (c *Client) noMediaServer() *fault.Error {
	return fault.New(fault.Conflict, "%s cannot reach its media server.", c.instance.Name).
		Fix("Start that server, or test the connection in Maintainerr's settings, then try again.")
}

// Health has one warning, for a media server that Maintainerr cannot reach.
func (c *Client) Health(ctx context.Context) ([]media.Health, error) {
	reached, err := c.ReachesMediaServer(ctx)
	if err != nil || reached {
		return nil, err
	}

	return []media.Health{{Severity: "error", Source: media.MediaServerCheck, Message: "It cannot reach its media server, so it skips its rules."}}, nil
}
