package servarr

import (
	"context"
	"strings"

	"bosun/internal/media"
)

type mediaManagementJSON struct {
	Hardlinks *bool  `json:"copyUsingHardlinks"`
	Bin       string `json:"recycleBin"`
	BinDays   int    `json:"recycleBinCleanupDays"`
}

// hasBin takes a path of spaces for none.
func (m mediaManagementJSON) hasBin() bool { return strings.TrimSpace(m.Bin) != "" }

func (c *Client) mediaManagement(ctx context.Context) (settings mediaManagementJSON, err error) {
	err = c.api.Get(ctx, "config/mediamanagement", nil, &settings)
	return settings, err
}

// Disposal reads what becomes of files on their way in and out.
func (c *Client) Disposal(ctx context.Context) (media.Disposal, error) {
	settings, err := c.mediaManagement(ctx)
	if err != nil {
		return media.Disposal{}, err
	}
	if settings.Hardlinks == nil {
		return media.Disposal{}, c.unconfirmed("hardlink setting")
	}
	return media.Disposal{Hardlinks: *settings.Hardlinks, Bin: settings.hasBin(), BinDays: settings.BinDays}, nil
}

// UsesHardlinks reports whether the app tries to link a seeding download's files rather than copy them.
func (c *Client) UsesHardlinks(ctx context.Context) (bool, error) {
	disposal, err := c.Disposal(ctx)
	return disposal.Hardlinks, err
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

// RatingCountry is whose age ratings the app keeps. It is blank for Sonarr, which does not say.
func (c *Client) RatingCountry(ctx context.Context) (string, error) {
	if c.TitleKind() != media.KindMovie {
		return "", nil
	}

	var settings struct {
		Country string `json:"certificationCountry"`
	}
	if err := c.api.Get(ctx, "config/metadata", nil, &settings); err != nil {
		return "", err
	}
	if len(settings.Country) != 2 {
		return "", c.unconfirmed("certification country")
	}
	return strings.ToUpper(settings.Country), nil
}
