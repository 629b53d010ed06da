package servarr

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/redact"
)

// VersionMaxAge is how long one version check serves.
const VersionMaxAge = 5 * time.Minute

// Check returns the instance's version, read no longer than maxAge ago. A
// version that is too old comes with an unsupported_capability failure.
func (c *Client) Check(ctx context.Context, maxAge time.Duration) (version string, err error) {
	if version, err = c.version.Get(ctx, maxAge); err != nil {
		return "", err
	}
	if minimum := c.instance.App.MinimumVersion; Older(version, minimum) && !c.instance.AllowUnsupportedVersion {
		if maxAge > 0 {
			return c.Check(ctx, 0) // Whoever was told to update must not be refused again from memory.
		}
		return version, fault.New(fault.Unsupported, "%s is version %s, and bosun needs %s or later.", c.instance.Name, version, minimum).
			Fix("Update it, or set instances.%s.allow_unsupported_version in %s.", c.instance.Name, config.FileName)
	}
	return version, nil
}

func (c *Client) readVersion(ctx context.Context) (string, error) {
	var status struct {
		App     loose[string] `json:"appName"`
		Version string        `json:"version"`
	}
	if err := c.api.Get(ctx, "system/status", nil, &status); err != nil {
		return "", err
	}
	// Sonarr and Radarr share routes, so swapped addresses would half work.
	if app := strings.ToLower(status.App.value); slices.Contains([]string{Sonarr, Radarr, Prowlarr}, app) && !c.is(app) {
		return "", fault.New(fault.Unexpected, "%s points at %s.", c.instance.Setting("URL"), status.App.value).
			Fix("Set it to %s's address.", c.instance.App.Title)
	}
	if status.Version == "" {
		return "", c.unconfirmed("version")
	}
	return redact.Label(status.Version), nil
}

// Older compares dotted numbers. A version that is not made of them is not older.
func Older(version, than string) bool {
	parse := func(text string) []int {
		parts := make([]int, 0, 4)
		for part := range strings.SplitSeq(text, ".") {
			n, err := strconv.Atoi(part)
			if err != nil {
				return nil
			}
			parts = append(parts, n)
		}
		return parts
	}
	parsed := parse(version)
	return parsed != nil && slices.Compare(parsed, parse(than)) < 0
}
