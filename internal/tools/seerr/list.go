package seerr

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const lookupsAtOnce = 6

type listInput struct {
	Filter        string `json:"filter" arg:"enum=all,approved,available,pending,processing,unavailable,failed,deleted,completed"`
	MediaType     string `json:"mediaType" arg:"enum=movie,tv,all"`
	RequestedByID int    `json:"requestedById" arg:"min=1"`
	Sort          string `json:"sort" arg:"enum=added,modified"`
	SortDirection string `json:"sortDirection" arg:"enum=asc,desc"`
	Take          int    `json:"take" arg:"min=1 max=100" doc:"default 20"`
	Skip          int    `json:"skip" arg:"min=0"`
	IncludeTitles bool   `json:"includeTitles" doc:"costs a look-up a title"`
}

type listResult struct {
	Requests       []requestRow   `json:"requests"`
	TotalCount     int            `json:"totalCount"`
	AppliedFilters appliedFilters `json:"appliedFilters"`
	cut
	Notice string `json:"notice,omitzero"`
}

type appliedFilters struct {
	Filter        string `json:"filter"`
	MediaType     string `json:"mediaType"`
	Sort          string `json:"sort"`
	SortDirection string `json:"sortDirection"`
}

type requestRow struct {
	RequestID     int                `json:"requestId"`
	MediaType     media.RequestType  `json:"mediaType"`
	Title         string             `json:"title,omitzero"`
	TMDBID        int                `json:"tmdbId,omitzero"`
	RequestStatus media.RequestState `json:"requestStatus"`
	MediaStatus   media.RequestState `json:"mediaStatus,omitzero"`
	MediaStatus4K media.RequestState `json:"mediaStatus4k,omitzero"`
	// SeasonsStatus is of the request's own seasons in its own quality, where the two above are the whole show's.
	SeasonsStatus media.RequestState `json:"seasonsStatus,omitzero"`
	Is4K          bool               `json:"is4k"`
	Seasons       []int              `json:"seasons,omitempty"`
	RequestedBy   media.Requester    `json:"requestedBy"`
	CreatedAt     media.Time         `json:"createdAt,omitzero"`
}

func rowOf(r media.Request) requestRow {
	row := requestRow{
		RequestID: r.ID, MediaType: r.Type, TMDBID: r.TMDBID, RequestStatus: r.Status, MediaStatus: r.Stock.Standard, MediaStatus4K: r.Stock.FourK,
		Is4K: r.Is4K, Seasons: r.Seasons, RequestedBy: r.By, CreatedAt: r.Created,
	}
	row.setSeasons(r.SeasonStock)
	return row
}

func (row *requestRow) setSeasons(stock media.SeasonStock) {
	if stock != nil {
		row.SeasonsStatus = stock.Of(row.Seasons, row.Is4K)
	}
}

func listRequests(ctx context.Context, c *catalog.Call, in *listInput) (*listResult, error) {
	client := server(c).Client
	applied := appliedFilters{cmp.Or(in.Filter, "all"), cmp.Or(in.MediaType, allTypes), cmp.Or(in.Sort, "added"), cmp.Or(in.SortDirection, "desc")}
	query := media.RequestQuery{
		Filter: applied.Filter, By: in.RequestedByID, Sort: applied.Sort, Ascending: applied.SortDirection == "asc", Take: cmp.Or(in.Take, 20), Skip: in.Skip,
	}
	if applied.MediaType != allTypes {
		query.Type = media.RequestType(applied.MediaType)
	}
	page, err := client.Requests(ctx, query)
	if err != nil {
		return nil, err
	}
	out := &listResult{Requests: lists.Map(page.Records, rowOf), TotalCount: page.Total, AppliedFilters: applied}
	var notices []string
	shown := len(out.Requests)
	if shown >= query.Take && shown < page.Total {
		out.cut = cut{true, shown, query.Take}
	}
	switch {
	case shown == 0 && page.Total > 0:
		notices = append(notices, fmt.Sprintf("No match at skip %d: the list has %s.", in.Skip, media.Count(page.Total, "request")))
	case shown == 0:
		notices = append(notices, "No request matches. Try filter all. Requests for blocklisted titles are in no list.")
	case in.Skip+shown < page.Total:
		notices = append(notices, fmt.Sprintf("For the next page, set skip to %d.", in.Skip+shown))
	}
	if in.IncludeTitles {
		if missing := addTitles(ctx, c, out.Requests); missing > 0 && c.Facts.Bound() != nil {
			notices = append(notices, limitedNotice)
		} else if missing > 0 {
			notices = append(notices, fmt.Sprintf("The title of %s could not be read; try seerr_get_media with the tmdbId.", media.Count(missing, "request")))
		}
	} else if shown > 0 {
		notices = append(notices, "For titles, set includeTitles.")
	}
	if slices.ContainsFunc(out.Requests, func(row requestRow) bool { return row.MediaType == media.RequestTV }) {
		notices = append(notices, "mediaStatus and the filters go by the whole show. includeTitles gives seasonsStatus, which is of the requested seasons.")
	}
	out.Notice = strings.Join(notices, " ")
	return out, nil
}

// addTitles looks each distinct title up once, and returns how many rows are left without one.
func addTitles(ctx context.Context, c *catalog.Call, rows []requestRow) (missing int) {
	var wanted []titleInput
	for _, row := range rows {
		if row.TMDBID > 0 {
			wanted = lists.AppendNew(wanted, titleInput{row.MediaType, row.TMDBID})
		}
	}

	// Their own request can be for a title that they may not be shown.
	allowed, _ := suitable(c.Facts, wanted)
	wanted = slices.DeleteFunc(wanted, func(title titleInput) bool { return !allowed[title] })

	client := server(c).Client
	turns := make(chan struct{}, lookupsAtOnce)
	parts := stack.Gather(wanted, func(key titleInput) (seerr.Brief, error) {
		turns <- struct{}{}
		defer func() { <-turns }()
		return client.Brief(ctx, key.MediaType, key.TMDBID)
	})

	briefs := map[titleInput]seerr.Brief{}
	for _, part := range parts {
		briefs[part.From] = part.Value
	}

	for i := range rows {
		row := &rows[i]
		brief := briefs[titleInput{MediaType: row.MediaType, TMDBID: row.TMDBID}]
		row.Title = brief.Name
		if row.SeasonsStatus.Label == "" {
			row.setSeasons(brief.Seasons)
		}
		if row.Title == "" {
			missing++
		}
	}
	return missing
}
