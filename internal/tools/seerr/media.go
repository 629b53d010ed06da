package seerr

import (
	"context"
	"strconv"
	"strings"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type titleInput struct {
	MediaType media.RequestType `json:"mediaType" arg:"required enum=movie,tv"`
	TMDBID    int               `json:"tmdbId" arg:"required min=1"`
}

type mediaInput struct {
	titleInput
	SeasonNumber *int `json:"seasonNumber" arg:"min=0" doc:"adds its episodes; 0 is Specials"`
}

type mediaResult struct {
	resolved
	Overview         string                     `json:"overview,omitzero"`
	RuntimeMinutes   int                        `json:"runtimeMinutes,omitzero"`
	ProductionStatus string                     `json:"productionStatus,omitzero"`
	Availability     availability               `json:"availability"`
	Seasons          []seasonRow                `json:"seasons,omitzero"`
	Episodes         []media.RequestableEpisode `json:"episodes,omitzero"`
	Notice           string                     `json:"notice,omitzero"`
}

// seasonRow has a status only where Seerr knows one.
type seasonRow struct {
	media.RequestableSeason
	Status   media.RequestState `json:"status,omitzero"`
	Status4K media.RequestState `json:"status4k,omitzero"`
}

func seasonRows(t media.Requestable) []seasonRow {
	rows := make([]seasonRow, len(t.Seasons))
	for i, season := range t.Seasons {
		rows[i].RequestableSeason = season
		if season.Stock.Standard.Label != media.StockUnknown {
			rows[i].Status = season.Stock.Standard
		}
		if season.Stock.FourK.Label != media.StockUnknown {
			rows[i].Status4K = season.Stock.FourK
		}
	}
	return rows
}

type availability struct {
	Tracked bool `json:"tracked"`
	statuses
	OpenRequest *latestRequest `json:"openRequest,omitzero"`
}

type latestRequest struct {
	RequestID int                `json:"requestId"`
	Status    media.RequestState `json:"status"`
	Is4K      bool               `json:"is4k"`
	Seasons   []int              `json:"seasons,omitempty"`
}

func latestOf(t media.Requestable) *latestRequest {
	if r := t.Latest(); r != nil {
		return &latestRequest{RequestID: r.ID, Status: r.Status, Is4K: r.Is4K, Seasons: r.Seasons}
	}
	return nil
}

func getMedia(ctx context.Context, c *catalog.Call, in *mediaInput) (*mediaResult, error) {
	if err := checkSuitable(c.Facts, in.titleInput); err != nil {
		return nil, err
	}

	client := server(c).Client
	t, err := client.Title(ctx, in.MediaType, in.TMDBID)
	if err != nil {
		return nil, err
	}
	out := &mediaResult{resolved: resolve(t), Overview: t.Overview, ProductionStatus: t.ProductionStatus}
	if t.Type == media.RequestMovie {
		out.RuntimeMinutes = t.Runtime
	} else {
		out.Seasons = seasonRows(t)
	}
	if number := in.SeasonNumber; number != nil && t.Type == media.RequestTV {
		if t.Season(*number) == nil {
			return nil, noSuchSeason(t, *number)
		}
		if out.Episodes, err = client.Episodes(ctx, t.TMDBID, *number); err != nil {
			return nil, err
		}
	}
	var settings media.RequestSettings
	if t.Tracked {
		if settings, err = client.Settings(ctx); err != nil {
			out.Notice = unread(settingsUnread, err)
		}
	}
	out.Availability = availability{t.Tracked, statusesOf(t, settings), latestOf(t)}
	return out, nil
}

func noSuchSeason(t media.Requestable, number int) error {
	failure := seerr.Because(seerr.SeasonNotFound, fault.InvalidInput, "That show has no season %d.", number)
	if len(t.Seasons) == 0 {
		return failure.Fix("It has no seasons yet.")
	}
	numbers := lists.Map(t.Seasons, func(s media.RequestableSeason) int { return s.Number })
	return failure.Fix("Its seasons are: %s.", joinNumbers(numbers))
}

func joinNumbers(numbers []int) string {
	return strings.Join(lists.Map(numbers, strconv.Itoa), ", ")
}
