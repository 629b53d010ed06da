package servarr

import (
	"context"
	"net/http"
	"net/url"
	"strings"

	"bosun/internal/apps/upstream"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/redact"
)

type releaseJSON struct {
	GUID         string             `json:"guid"`
	Title        string             `json:"title"`
	IndexerID    int                `json:"indexerId"`
	Indexer      string             `json:"indexer"`
	Protocol     string             `json:"protocol"`
	Quality      loose[qualityJSON] `json:"quality"`
	Languages    loose[[]namedJSON] `json:"languages"`
	Size         int64              `json:"size"`
	Published    media.Time         `json:"publishDate"`
	AgeMinutes   loose[float64]     `json:"ageMinutes"`
	Seeders      loose[*int]        `json:"seeders"`
	Leechers     loose[*int]        `json:"leechers"`
	ReleaseGroup string             `json:"releaseGroup"`
	Approved     bool               `json:"approved"`
	Rejections   []rejectionJSON    `json:"rejections"`
	IndexerFlags flagsJSON          `json:"indexerFlags"`
	Categories   loose[[]namedJSON] `json:"categories"`
	formatsJSON

	SeriesTitle     string       `json:"seriesTitle"`
	Season          loose[*int]  `json:"seasonNumber"`
	EpisodeNumbers  loose[[]int] `json:"episodeNumbers"`
	AbsoluteNumbers loose[[]int] `json:"absoluteEpisodeNumbers"`
	FullSeason      bool         `json:"fullSeason"`
	AirDate         string       `json:"airDate"`
	SeriesID        loose[int]   `json:"mappedSeriesId"`

	MovieTitles loose[[]string] `json:"movieTitles"`
	Year        loose[int]      `json:"year"`
	Edition     string          `json:"edition"`

	Grabs loose[*int] `json:"grabs"`
	Files loose[*int] `json:"files"`
}

func (c *Client) toRelease(row *releaseJSON) media.Release {
	r := media.Release{
		GUID: row.GUID, Name: redact.Plain(row.Title, nameCap),
		Indexer:  media.Named{ID: row.IndexerID, Name: redact.Reason(row.Indexer, row.GUID)},
		Protocol: word(row.Protocol, "torrent", "usenet"), Quality: row.Quality.value.quality(), Languages: allNamed(row.Languages),
		Size: row.Size, Published: row.Published, AgeMinutes: int64(row.AgeMinutes.value),
		Seeders: row.Seeders.value, Leechers: row.Leechers.value, ReleaseGroup: redact.Reason(row.ReleaseGroup, row.GUID),
		Approved: row.Approved, Rejections: rejections(row.Rejections, row.GUID), Formats: row.formats(),
		IndexerFlags: cleanAll(row.IndexerFlags.names.value), Categories: cleanAll(media.Names(allNamed(row.Categories))),
	}
	switch c.instance.App.Name {
	case Sonarr:
		r.Episodes = &media.EpisodeRelease{
			SeriesTitle: redact.Plain(row.SeriesTitle, nameCap), Season: row.Season.value,
			Numbers: row.EpisodeNumbers.value, AbsoluteNumbers: row.AbsoluteNumbers.value, FullSeason: row.FullSeason,
			AirDate: row.AirDate, SeriesID: row.SeriesID.value,
		}
	case Radarr:
		r.Movie = &media.MovieRelease{Titles: row.MovieTitles.value, Year: row.Year.value, Edition: redact.Reason(row.Edition)}
	default:
		r.Listing = &media.ListedRelease{Grabs: row.Grabs.value, Files: row.Files.value}
	}
	return r
}

func (c *Client) searchIndexers(ctx context.Context, path string, query url.Values) ([]media.Release, error) {
	return list(ctx, c, upstream.Request{Path: path, Query: query, Costly: true}, c.toRelease)
}

// EpisodeReleases asks Sonarr's indexers for an episode. Like its siblings it
// needs a real id: without one the app answers with its RSS feed.
func (c *Client) EpisodeReleases(ctx context.Context, episodeID int) ([]media.Release, error) {
	return c.searchIndexers(ctx, "release", numbers("episodeId", episodeID))
}

// SeasonReleases asks Sonarr's indexers for a season.
func (c *Client) SeasonReleases(ctx context.Context, seriesID, season int) ([]media.Release, error) {
	return c.searchIndexers(ctx, "release", withSeason(numbers("seriesId", seriesID), &season))
}

// MovieReleases asks Radarr's indexers for a film.
func (c *Client) MovieReleases(ctx context.Context, movieID int) ([]media.Release, error) {
	return c.searchIndexers(ctx, "release", numbers("movieId", movieID))
}

// IndexerReleases asks one of Prowlarr's indexers for a term.
func (c *Client) IndexerReleases(ctx context.Context, indexerID int, term string) ([]media.Release, error) {
	query := numbers("indexerIds", indexerID)
	query.Set("query", term)
	query.Set("type", "search")
	return c.searchIndexers(ctx, "search", query)
}

// Grab sends a release from a recent search to the download client.
func (c *Client) Grab(ctx context.Context, guid string, indexerID int) error {
	path := "release"
	if c.is(Prowlarr) {
		path = "search"
	}
	body := map[string]any{"guid": guid, "indexerId": indexerID}
	err := c.api.Do(ctx, upstream.Request{Method: http.MethodPost, Path: path, Body: body}, nil)
	if !fault.HasStatus(err, http.StatusNotFound) {
		return asConflict(err, "The indexer did not hand the release over. Choose another.")
	}
	if strings.Contains(fault.From(err).Message, "Unable to") {
		return fault.New(fault.Rejection, "%s cannot tell which title or episodes that release is for.", c.instance.Name).Fix("Choose another release.")
	}
	return c.Gone("search result").Fix("Search again, then grab the new reference.")
}
