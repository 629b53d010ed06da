package servarr

import (
	"context"
	"time"

	"bosun/internal/media"
	"bosun/internal/redact"
)

// Names is what the ids on a title stand for.
type Names struct{ Profiles, Tags []media.Named }

// Names returns the quality profiles and tags, read no longer than maxAge ago.
func (c *Client) Names(ctx context.Context, maxAge time.Duration) (Names, error) {
	return c.names.Get(ctx, maxAge)
}

func (c *Client) readNames(ctx context.Context) (names Names, err error) {
	if names.Profiles, err = c.Profiles(ctx); err == nil {
		names.Tags, err = c.Tags(ctx)
	}
	return names, err
}

// Profiles lists the quality profiles.
func (c *Client) Profiles(ctx context.Context) ([]media.Named, error) {
	return list(ctx, c, get("qualityprofile", nil), func(row *namedJSON) media.Named {
		return media.Named{ID: row.ID, Name: redact.Plain(row.Name, redact.LabelCap)}
	})
}

func (c *Client) Tags(ctx context.Context) ([]media.Named, error) {
	type tagJSON struct {
		ID    int    `json:"id"`
		Label string `json:"label"`
	}
	return list(ctx, c, get("tag", nil), func(row *tagJSON) media.Named {
		return media.Named{ID: row.ID, Name: redact.Plain(row.Label, redact.LabelCap)}
	})
}

func (c *Client) RootFolders(ctx context.Context) ([]media.RootFolder, error) {
	type rootJSON struct {
		ID         int    `json:"id"`
		Path       string `json:"path"`
		Accessible *bool  `json:"accessible"`
		Free       *int64 `json:"freeSpace"`
	}
	return list(ctx, c, get("rootfolder", nil), func(row *rootJSON) media.RootFolder {
		return media.RootFolder{ID: row.ID, Path: row.Path, Accessible: row.Accessible == nil || *row.Accessible, Free: row.Free}
	})
}
