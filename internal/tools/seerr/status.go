package seerr

import (
	"context"

	"bosun/internal/apps/seerr"
	"bosun/internal/apps/servarr"
	"bosun/internal/media"
)

type statusInput struct {
	RequestID int `json:"requestId" arg:"required min=1"`
}

type statusResult struct {
	requestRow
	Routing       routing    `json:"routing"`
	UpdatedAt     media.Time `json:"updatedAt,omitzero"`
	StateGuidance string     `json:"stateGuidance,omitzero"`
}

type routing struct {
	ServerID    *int   `json:"serverId,omitzero"`
	ProfileName string `json:"profileName,omitzero"`
	Is4K        bool   `json:"is4k"`
}

func requestStatus(ctx context.Context, client *seerr.Client, in *statusInput) (*statusResult, error) {
	r, err := client.Request(ctx, in.RequestID)
	if err != nil {
		return nil, err
	}
	rows := []requestRow{rowOf(r)}
	addTitles(ctx, client, rows)
	return &statusResult{rows[0], routing{r.ServerID, r.ProfileName, r.Is4K}, r.Updated, guidance(r)}, nil
}

func serviceName(kind media.RequestType) string {
	if kind == media.RequestTV {
		return servarr.SonarrApp.Title
	}
	return servarr.RadarrApp.Title
}

// guidance gives the next step, and never a time: nothing in Seerr says how long a download takes.
func guidance(r media.Request) string {
	stock, service := r.Stock.In(r.Is4K).Label, serviceName(r.Type)
	switch r.Status.Label {
	case media.RequestPending:
		return "It needs approval from someone who manages requests in Seerr."
	case media.RequestDeclined:
		return "It was declined. Ask again only to reopen that decision."
	case media.RequestFailed:
		return "Seerr could not hand it to " + service + ". It needs a retry in Seerr, by someone who manages requests."
	case media.RequestCompleted, media.RequestApproved:
	default:
		return ""
	}
	switch {
	case stock == media.StockDeleted:
		return "The media has been deleted since. It takes a new request to get it back."
	case stock == media.StockBlocklisted:
		return "The title has been blocklisted since. Seerr's admin can lift that."
	case r.Status.Label == media.RequestCompleted:
		return "It is completed, and should be watchable."
	case stock == media.StockPending || stock == media.StockProcessing:
		return "It is approved and handed to " + service + ". Check again later."
	case stock == media.StockPartial:
		return "It is approved, and some of it is ready to watch."
	case stock == media.StockAvailable:
		return "It is ready to watch."
	case stock == media.StockUnknown:
		return "It is approved but has not started. If it stays so, retry it in Seerr."
	}
	return ""
}
