package downloads

import (
	"context"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type instanceInput struct {
	Instance string `json:"instance" arg:"len=64"`
}

type clientRow struct {
	Instance    string           `json:"instance"`
	Protocol    media.Protocol   `json:"protocol"`
	Connection  media.Connection `json:"connection"`
	Paused      bool             `json:"queuePaused,omitzero"`
	Hold        media.Hold       `json:"waitingOn,omitzero"`
	Down        int64            `json:"downKBps"`
	Up          int64            `json:"upKBps"`
	DownLimit   int64            `json:"downLimitKBps,omitzero"`
	UpLimit     int64            `json:"upLimitKBps,omitzero"`
	Alternative bool             `json:"alternativeLimits,omitzero"`
	Free        *int64           `json:"freeBytes,omitzero"`
}

type statuses struct {
	Clients   []clientRow       `json:"clients"`
	Unchecked []catalog.Problem `json:"unchecked,omitempty"`
	failed    bool
}

func (s statuses) Failed() bool { return s.failed }

func status(ctx context.Context, c *catalog.Call, in *instanceInput) (catalog.Result, error) {
	named, err := stack.Named(clients(c), in.Instance)
	if err != nil {
		return nil, err
	}
	parts := stack.Gather(named, func(m client) (media.ClientStatus, error) { return m.Client.ClientStatus(ctx) })
	var out statuses
	out.Unchecked, out.failed = unchecked(parts)
	for _, part := range parts {
		if s := part.Value; part.Err == nil {
			out.Clients = append(out.Clients, clientRow{
				part.From.Name, part.From.Client.Protocol(), s.Connection, s.Paused, s.Hold, media.Kilobytes(s.DownSpeed), media.Kilobytes(s.UpSpeed),
				media.Kilobytes(s.Limits.Down), media.Kilobytes(s.Limits.Up), s.Alternative, s.Free,
			})
		}
	}
	return catalog.Answer(out), nil
}

// Grade implements catalog.Graded.
func (s statuses) Grade() gate.Status { return catalog.PartialIf(len(s.Unchecked) > 0) }
