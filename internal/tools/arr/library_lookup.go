package arr

import (
	"context"

	"bosun/internal/catalog/ref"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type termArgs struct {
	Term string `json:"term" arg:"required len=200" doc:"a title"`
	queryArgs
}

type lookupRow struct {
	Application string        `json:"application"`
	Reference   string        `json:"reference,omitzero"`
	Title       string        `json:"title"`
	SortTitle   string        `json:"sortTitle,omitzero"`
	Year        int           `json:"year,omitzero"`
	Status      string        `json:"status,omitzero"`
	Existing    *link         `json:"existing,omitzero"`
	Detail      recordDetail  `json:"detail,omitzero" detail:"full"`
	Sonarr      *seriesLookup `json:"sonarr,omitzero"`
	Radarr      *movieLookup  `json:"radarr,omitzero"`
}

type seriesLookup struct {
	TVDB       int    `json:"tvdbId,omitzero"`
	SeriesType string `json:"seriesType,omitzero"`
	Network    string `json:"network,omitzero"`
}

type movieLookup struct {
	TMDB   int    `json:"tmdbId,omitzero"`
	IMDB   string `json:"imdbId,omitzero"`
	Studio string `json:"studio,omitzero"`
}

func lookupView(ctx context.Context, t *task, in *termArgs) (view[lookupRow], error) {
	found, err := paged(t, func() ([]*media.Title, error) { return t.arr.Lookup(ctx, in.Term) })
	return viewOf(t, found, func(title *media.Title) lookupRow {
		row := lookupRow{
			Application: t.app, Title: title.Name, SortTitle: title.SortName, Year: title.Year, Status: title.Status,
			Existing: t.titleLink(title.ID, title.ExternalID(), ""), Detail: detailOf(title),
		}
		if id := title.ExternalID(); id > 0 {
			row.Reference = t.mint(ref.Media, handle{kind: ops.KindLookup, id: id})
		}
		if title.Series != nil {
			row.Sonarr = &seriesLookup{TVDB: title.TVDB, SeriesType: title.Series.Type, Network: title.Series.Network}
			if title.ID == 0 {
				row.Sonarr.SeriesType = title.LikelySeriesType() // As it would be added.
			}
		} else {
			row.Radarr = &movieLookup{title.TMDB, title.IMDB, title.Movie.Studio}
		}
		return row
	}), err
}
