package setup

import "strings"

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
