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
		Type    string        `json:"type"`
		Source  string        `json:"source"`
		Message string        `json:"message"`
		Help    loose[string] `json:"wikiUrl"`
	}
	return list(ctx, c, get("health", nil), func(row *healthJSON) media.Health {
		return media.Health{
			Severity: word(row.Type, "ok", "notice", "warning", "error"),
			Source:   checkName(row.Source), Message: redact.Message(row.Message),
			// Messages are translated, so the help link tells a check's cases apart.
			BackedOff: strings.HasSuffix(row.Help.value, "#indexers-are-unavailable-due-to-failures"),
		}
	})
}

// DisksAndShares is Disks with those that the app leaves out and has a root folder on, whose size is unknown.
func (c *Client) DisksAndShares(ctx context.Context) ([]media.Disk, error) {
	mounts, err := c.Disks(ctx)
	if err != nil {
		return nil, err
	}
	roots, err := c.RootFolders(ctx)
	if err != nil {
		return nil, err
	}

	disks := media.WithShares(mounts, roots)
	for i := len(mounts); i < len(disks); i++ {
		disks[i].Label = redact.Label(disks[i].Label)
	}
	return disks, nil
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
