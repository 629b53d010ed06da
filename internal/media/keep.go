package media

import (
	"slices"
	"strings"
)

// keepTags are the tags by which people say that a title or a download must stay.
var keepTags = []string{"keep", "favourite", "favourites", "favorite", "favorites"}

// IsKeepTag reports whether a tag or a label protects what bears it.
func IsKeepTag(tag string) bool {
	return slices.Contains(keepTags, strings.ToLower(strings.TrimSpace(tag)))
}

// MarkedKeep reports whether a tag, a label or its category says that the transfer must stay.
func (t *Transfer) MarkedKeep() bool {
	return IsKeepTag(t.Category) || slices.ContainsFunc(t.Tags, IsKeepTag)
}
