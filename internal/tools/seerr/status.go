package seerr

import (
	"context"

	"bosun/internal/apps/seerr"
	"bosun/internal/catalog"
	"bosun/internal/media"
	"bosun/internal/tools/requests"
)

type statusInput struct {
	RequestID int `json:"requestId" arg:"required min=1"`
}

type statusResult struct {
	requestRow
	Routing       routing    `json:"routing"`
	UpdatedAt     media.Time `json:"updatedAt,omitzero"`
	StateGuidance string     `json:"stateGuidance,omitzero"`
	Notice        string     `json:"notice,omitzero"`
}

type routing struct {
	ServerID    *int   `json:"serverId,omitzero"`
	ProfileName string `json:"profileName,omitzero"`
	Is4K        bool   `json:"is4k"`
}

func requestStatus(ctx context.Context, c *catalog.Call, in *statusInput) (catalog.Result, error) {
	client := server(c).Client
	request, err := client.Request(ctx, in.RequestID)
	if err != nil {
		return nil, err
	}

	rows := []requestRow{rowOf(request)}
	state := standing{request: request, now: c.Now(), mayDiagnose: mayDiagnose(c, request.Type)}
	if label := request.Status.Label; label == media.RequestPending || label == media.RequestFailed {
		state.deciding = requests.AccessTo(c, server(c).Name)
	}

	legs := []leg{{what: "the title", read: func() error {
		addTitles(ctx, c, rows) // A failure only leaves the title out.
		return nil
	}}}
	if request.Open() && request.OwnStock().Label != media.StockAvailable {
		legs = append(legs, leg{what: "where Seerr sends it", read: func() error {
			services, err := client.Services(ctx, seerr.ServiceFor(request.Type))
			if err != nil {
				return err
			}

			_, routed := media.ServiceTaking(services, request.ServerID, request.Is4K)
			state.unrouted = !routed
			return nil
		}})
	}
	notices, _ := readAll(legs...)

	return answer{value: &statusResult{
		requestRow:    rows[0],
		Routing:       routing{ServerID: request.ServerID, ProfileName: request.ProfileName, Is4K: request.Is4K},
		UpdatedAt:     request.Updated,
		StateGuidance: state.guidance(),
		Notice:        sentences(notices...),
	}}, nil
}

// mayDiagnose reports whether the caller has media_diagnose, and it has an app for that type of title.
func mayDiagnose(c *catalog.Call, kind media.RequestType) bool {
	offered := catalog.Offers(c.Offer(), diagnoseTool)
	return offered && len(c.Stack.ArrsOf(seerr.ServiceFor(kind))) > 0
}
