package servarr

import (
	"context"
	"net/url"
	"slices"

	"bosun/internal/apps/upstream"
)

const exclusionPageSize = 5000

// Excludes reports whether the title with a TVDB or TMDB id is kept off the app's import lists.
func (c *Client) Excludes(ctx context.Context, externalID int) (bool, error) {
	type exclusionJSON struct {
		TVDB int `json:"tvdbId"`
		TMDB int `json:"tmdbId"`
	}
	for number := 1; number*exclusionPageSize <= upstream.MaxStreamRecords; number++ {
		ids, err := ReadPage(ctx, c, c.exclusionsRoute(), url.Values{}, number, exclusionPageSize, func(row *exclusionJSON) int { return max(row.TVDB, row.TMDB) })
		if found := slices.Contains(ids.Records, externalID); found || err != nil || number*exclusionPageSize >= ids.Total {
			return found, err
		}
	}
	return false, c.unconfirmed("end of the exclusion list")
}

func (c *Client) exclusionsRoute() string {
	if c.is(Sonarr) {
		return "importlistexclusion/paged"
	}
	return "exclusions/paged"
}
