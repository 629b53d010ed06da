package servarr

import (
	"context"
	"strings"

	"bosun/internal/media"
	"bosun/internal/redact"
)

// Health returns the app's own warnings.
func (c *Client) Health(ctx context.Context) ([]media.Health, error) {
	type healthJSON struct {
		Type    string `json:"type"`
		Source  string `json:"source"`
		Message string `json:"message"`
	}
	return list(ctx, c, get("health", nil), func(row *healthJSON) media.Health {
		return media.Health{
			Severity: word(row.Type, "ok", "notice", "warning", "error"),
			Source:   checkName(row.Source), Message: redact.Message(row.Message),
		}
	})
}

// Disks returns the mounts that the app sees.
func (c *Client) Disks(ctx context.Context) ([]media.Disk, error) {
	type diskJSON struct {
		Path  string `json:"path"`
		Label string `json:"label"`
		Free  *int64 `json:"freeSpace"`
		Total *int64 `json:"totalSpace"`
	}
	return list(ctx, c, get("diskspace", nil), func(row *diskJSON) media.Disk {
		label := strings.TrimSpace(row.Label)
		if label == "" {
			label = row.Path
		}
		// A Windows drive is "D:", because with its backslash it would be hidden as a path.
		label = strings.TrimSuffix(media.BaseName(label), `\`)
		return media.Disk{Path: row.Path, Label: redact.Label(label), Free: row.Free, Total: row.Total}
	})
}

// RecycleBin reports whether deleted files are kept for a while.
func (c *Client) RecycleBin(ctx context.Context) (bool, error) {
	var settings struct {
		RecycleBin string `json:"recycleBin"`
	}
	err := c.api.Get(ctx, "config/mediamanagement", nil, &settings)
	return settings.RecycleBin != "", err
}

// Redownload reads what the app does after a download fails.
func (c *Client) Redownload(ctx context.Context) (media.Redownload, error) {
	var settings struct {
		Automatic   *bool `json:"autoRedownloadFailed"`
		Interactive bool  `json:"autoRedownloadFailedFromInteractiveSearch"`
	}
	if err := c.api.Get(ctx, "config/downloadclient", nil, &settings); err != nil {
		return media.Redownload{}, err
	}
	if settings.Automatic == nil {
		return media.Redownload{}, c.unconfirmed("redownload settings")
	}
	return media.Redownload{Automatic: *settings.Automatic, AfterInteractive: settings.Interactive}, nil
}

// ImportsOff reports whether the app leaves finished downloads where they are.
func (c *Client) ImportsOff(ctx context.Context) (bool, error) {
	var settings struct {
		Handles *bool `json:"enableCompletedDownloadHandling"`
	}
	err := c.api.Get(ctx, "config/downloadclient", nil, &settings)
	return isFalse(settings.Handles), err
}
