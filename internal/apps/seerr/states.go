package seerr

import (
	"context"
	"sync"

	"bosun/internal/media"
)

type stock struct {
	Status   int `json:"status"`
	Status4K int `json:"status4k"`
}

type seasonStock struct {
	stock
	Number int `json:"seasonNumber"`
}

var unknownStock = media.Stock{
	Standard: media.RequestState{Raw: 1, Label: media.StockUnknown}, FourK: media.RequestState{Raw: 1, Label: media.StockUnknown},
}

func requestState(code int) media.RequestState {
	return media.RequestState{Raw: code, Label: nth(code, media.RequestUnrecognized,
		media.RequestPending, media.RequestApproved, media.RequestDeclined, media.RequestFailed, media.RequestCompleted)}
}

// labeller names the media codes of one answer.
type labeller struct {
	// six is deleted on Overseerr and blocklisted elsewhere, so it alone costs a read of the settings.
	six func() media.RequestLabel
}

func (c *Client) labeller(ctx context.Context) labeller {
	return labeller{sync.OnceValue(func() media.RequestLabel {
		switch s, err := c.settings.Get(ctx, settingsAge); {
		case err != nil:
			return media.RequestUnrecognized
		case s.MediaServerType == nil:
			return media.StockDeleted
		}
		return media.StockBlocklisted
	})}
}

func (l labeller) stock(s stock) media.Stock {
	return media.Stock{Standard: l.state(s.Status), FourK: l.state(s.Status4K)}
}

// seasons returns nil for an answer that leaves the seasons out.
func (l labeller) seasons(rows []seasonStock) media.SeasonStock {
	if rows == nil {
		return nil
	}

	seasons := media.SeasonStock{}
	for _, row := range rows {
		seasons[row.Number] = l.stock(row.stock)
	}
	return seasons
}

func (l labeller) state(code int) media.RequestState {
	switch code {
	case 0:
		return media.RequestState{}
	case 6:
		return media.RequestState{Raw: code, Label: l.six()}
	case 7:
		return media.RequestState{Raw: code, Label: media.StockDeleted}
	}
	return media.RequestState{Raw: code, Label: nth(code, media.RequestUnrecognized,
		media.StockUnknown, media.StockPending, media.StockProcessing, media.StockPartial, media.StockAvailable)}
}
