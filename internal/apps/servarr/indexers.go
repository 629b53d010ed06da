package servarr

import (
	"context"
	"net/url"

	"bosun/internal/media"
	"bosun/internal/redact"
)

// limitsByHour is the one unit of an indexer's limits beside the day.
const limitsByHour = 1

// Indexers lists Prowlarr's indexers.
func (c *Client) Indexers(ctx context.Context) ([]media.Indexer, error) {
	return list(ctx, c, get("indexer", nil), func(row *linkJSON) media.Indexer {
		indexer := media.Indexer{
			Named:      media.Named{ID: row.ID, Name: redact.Label(row.Name)},
			SyncedName: redact.Label(row.Name + syncedSuffix),
			Enabled:    row.Enable,
			QueryLimit: int(field[float64](row, "baseSettings.queryLimit")),
		}

		switch {
		case indexer.QueryLimit == 0:
		case field[float64](row, "baseSettings.limitsUnit") == limitsByHour:
			indexer.LimitHours = 1
		default:
			indexer.LimitHours = 24
		}
		return indexer
	})
}

// Backoffs lists the indexers that Prowlarr is leaving alone.
func (c *Client) Backoffs(ctx context.Context) ([]media.Backoff, error) {
	type backoffJSON struct {
		IndexerID   int        `json:"indexerId"`
		Until       media.Time `json:"disabledTill"`
		FirstFailed media.Time `json:"initialFailure"`
		LastFailed  media.Time `json:"mostRecentFailure"`
	}
	return list(ctx, c, get("indexerstatus", nil), func(row *backoffJSON) media.Backoff { return media.Backoff(*row) })
}

// IndexerUse counts each indexer's queries and grabs. The answer's hosts and user agents are never read.
func (c *Client) IndexerUse(ctx context.Context, w media.Window) ([]media.IndexerUse, error) {
	query := url.Values{}
	if w.From != 0 {
		query.Set("startDate", instant(w.From))
	}
	if w.To != 0 {
		query.Set("endDate", instant(w.To))
	}
	var answer struct {
		Indexers []struct {
			ID          int     `json:"indexerId"`
			Name        string  `json:"indexerName"`
			Queries     int     `json:"numberOfQueries"`
			Grabs       int     `json:"numberOfGrabs"`
			RSS         int     `json:"numberOfRssQueries"`
			Auth        int     `json:"numberOfAuthQueries"`
			FailedQuery int     `json:"numberOfFailedQueries"`
			FailedGrabs int     `json:"numberOfFailedGrabs"`
			FailedRSS   int     `json:"numberOfFailedRssQueries"`
			FailedAuth  int     `json:"numberOfFailedAuthQueries"`
			ResponseMs  float64 `json:"averageResponseTime"`
		} `json:"indexers"`
	}
	if err := c.api.Get(ctx, "indexerstats", query, &answer); err != nil {
		return nil, err
	}
	if answer.Indexers == nil {
		return nil, c.unconfirmed("indexer statistics")
	}
	var all []media.IndexerUse
	for _, row := range answer.Indexers {
		all = append(all, media.IndexerUse{
			Indexer: media.Named{ID: row.ID, Name: redact.Label(row.Name)},
			Queries: row.Queries, Grabs: row.Grabs, RSSQueries: row.RSS, AuthQueries: row.Auth,
			FailedQueries: row.FailedQuery, FailedGrabs: row.FailedGrabs, FailedRSSQueries: row.FailedRSS, FailedAuthQueries: row.FailedAuth,
			ResponseMs: int(row.ResponseMs),
		})
	}
	return all, nil
}
