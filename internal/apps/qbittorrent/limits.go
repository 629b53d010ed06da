package qbittorrent

import (
	"context"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/media"
)

const (
	// noLimit is a torrent's own limit when it is set to have none. With -2 it takes its category's or the global one.
	noLimit = -1

	matchAll    = "MatchAll"
	defaultMode = "Default"
)

// shareLimits is what decides when qBittorrent stops seeding a torrent.
type shareLimits struct {
	Forced bool `json:"force_start"`
	// These are the limits in force, wherever they were set. IdleGoal is absent before 4.6.
	RatioGoal   float64 `json:"max_ratio"`
	MinutesGoal int64   `json:"max_seeding_time"`
	IdleGoal    *int64  `json:"max_inactive_seeding_time"`
	// These are the torrent's own.
	OwnRatio   float64 `json:"ratio_limit"`
	OwnMinutes int64   `json:"seeding_time_limit"`
	// Mode is the torrent's own too. Older versions have none, and stop at the first limit that is reached.
	Mode string `json:"share_limits_mode"`
}

func (l *shareLimits) waitsForIdleness() bool { return l.IdleGoal != nil && *l.IdleGoal >= 0 }

// inheritsMode reports whether its goal depends on a mode that is set elsewhere.
func (l *shareLimits) inheritsMode() bool {
	return l.Mode == defaultMode && (l.RatioGoal > 0 && l.MinutesGoal > 0 || l.waitsForIdleness())
}

func (l *shareLimits) apply(t *media.Transfer) {
	t.RatioGoal = max(l.RatioGoal, 0)
	t.SeedSecondsGoal = max(l.MinutesGoal, 0) * 60
	t.NeedsBothGoals = l.Mode == matchAll

	hasNoLimits := l.OwnRatio == noLimit && l.OwnMinutes == noLimit
	// One that must also have lain idle has not done so for as long as it runs.
	mustIdle := l.Mode == matchAll && l.waitsForIdleness()
	t.Unlimited = l.Forced || hasNoLimits || mustIdle
}

// limitModes is the mode of each category, and the global one.
type limitModes struct {
	categories map[string]modeJSON
	global     modeJSON
}

type modeJSON struct {
	Mode string `json:"share_limits_mode"`
}

func (c *Client) limitModes(ctx context.Context) (modes limitModes, err error) {
	if err := c.do(ctx, upstream.Request{Path: "torrents/categories"}, &modes.categories); err != nil {
		return modes, err
	}
	err = c.do(ctx, upstream.Request{Path: "app/preferences"}, &modes.global)
	return modes, err
}

// of follows a category such as films/4k up to the first that sets a mode.
func (m limitModes) of(category string) string {
	for category != "" {
		if mode := m.categories[category].Mode; mode != "" && mode != defaultMode {
			return mode
		}
		category = category[:max(strings.LastIndexByte(category, '/'), 0)]
	}
	return m.global.Mode
}
