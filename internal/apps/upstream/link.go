package upstream

import (
	"context"
	"time"

	"bosun/internal/cache"
)

// Link is what every adapter embeds to be a stack.Adapter.
type Link struct {
	client  *Client
	version *cache.Value[string]
}

// NewLink takes a readVersion that also proves the address and the credential.
func NewLink(client *Client, now func() time.Time, readVersion func(context.Context) (string, error)) Link {
	client.readVersion = readVersion
	return Link{client: client, version: cache.NewValue(now, readVersion)}
}

// Check returns the app's version, read no longer than maxAge ago.
func (l Link) Check(ctx context.Context, maxAge time.Duration) (string, error) {
	return l.version.Get(ctx, maxAge)
}

// Close drops idle connections.
func (l Link) Close() { l.client.Close() }
