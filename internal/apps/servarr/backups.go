package servarr

import (
	"context"

	"bosun/internal/media"
)

// StartBackup has the app write a backup into its own folder.
func (c *Client) StartBackup(ctx context.Context) (media.Command, error) {
	return c.Start(ctx, Order{Name: "Backup"})
}

// Backups lists the files in the app's backup folder. The API key cannot download them.
func (c *Client) Backups(ctx context.Context) ([]media.AppBackup, error) {
	type backupJSON struct {
		Name string     `json:"name"`
		Type string     `json:"type"`
		Size int64      `json:"size"`
		Time media.Time `json:"time"`
	}
	return list(ctx, c, get("system/backup", nil), func(row *backupJSON) media.AppBackup {
		return media.AppBackup{Name: row.Name, Kind: word(row.Type, "manual", "scheduled", "update"), Size: row.Size, Time: row.Time}
	})
}
