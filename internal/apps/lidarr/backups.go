package lidarr

import (
	"context"

	"bosun/internal/media"
)

// StartBackup has Lidarr write a backup into its own folder.
func (c *Client) StartBackup(ctx context.Context) (media.Command, error) {
	return c.family.StartBackup(ctx)
}

func (c *Client) Command(ctx context.Context, id int) (media.Command, error) {
	return c.family.Command(ctx, id)
}

// Backups lists the files in Lidarr's backup folder.
func (c *Client) Backups(ctx context.Context) ([]media.AppBackup, error) {
	return c.family.Backups(ctx)
}
