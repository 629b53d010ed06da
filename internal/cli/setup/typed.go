package setup

import (
	"strconv"
	"strings"

	"bosun/internal/config"
)

// TypedAddress gives nas:8989 the scheme that a browser would. A bare word gets none, since it may be a key.
func TypedAddress(text string) string {
	text = strings.TrimSpace(text)
	if !strings.Contains(text, "://") && !strings.HasPrefix(text, "/") && strings.ContainsAny(text, ".:") {
		return "http://" + text
	}
	return text
}

// TypedName spells "Radarr 4K" as the settings do.
func TypedName(text string) string {
	return strings.NewReplacer("_", "-", " ", "-").Replace(strings.ToLower(strings.TrimSpace(text)))
}

// UsualAddress is where an app on this machine listens unless it was told otherwise.
func UsualAddress(app config.App) string {
	if app.Socket != "" {
		return "unix://" + app.Socket
	}

	return "http://localhost:" + strconv.Itoa(app.Port)
}
