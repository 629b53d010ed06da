package downloads

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"strings"

	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/tool"
)

// row is what a caller sees of a transfer.
type row struct {
	Reference string              `json:"reference"`
	Instance  string              `json:"instance"`
	Name      string              `json:"name"`
	State     media.TransferState `json:"state"`
	Percent   int                 `json:"percent"`
	Size      int64               `json:"sizeBytes"`
	Category  string              `json:"category,omitzero"`
	Down      int64               `json:"downKBps,omitzero"`
	Up        int64               `json:"upKBps,omitzero"`
	Left      int64               `json:"minutesLeft,omitzero"`
	Seeds     *int                `json:"seeds,omitzero"`
	Private   media.Privacy       `json:"private,omitzero"`
	Ratio     *float64            `json:"ratio,omitzero"`
	SeedHours int64               `json:"seedHours,omitzero"`
	Goal      string              `json:"unmetGoal,omitzero"`
	Active    media.Time          `json:"lastActivity,omitzero"`
	Tracker   string              `json:"trackerError,omitzero"`
	Message   string              `json:"message,omitzero"`
}

func kilobytes(bytes int64) int64 {
	if bytes <= 0 {
		return 0
	}
	return max((bytes+500)/1000, 1)
}

func rowOf(c *tool.Call, instance string, t *media.Transfer) row {
	r := row{
		Reference: Reference(c, instance, t), Instance: instance, Name: t.Name, State: t.State, Percent: int(t.Progress * 100), Size: t.Size,
		Category: t.Category, Down: kilobytes(t.DownSpeed), Up: kilobytes(t.UpSpeed), Left: (t.SecondsLeft + 59) / 60,
		Private: t.Private, SeedHours: t.SeedSeconds / 3600, Active: t.LastActivity, Message: t.Message,
	}
	switch {
	case t.Protocol != media.Torrent:
	case t.Complete():
		r.Ratio = new(math.Floor(t.Ratio*100+1e-6) / 100)
		if t.GoalUnmet() {
			r.Goal = goal(t)
		}
	default:
		r.Seeds = &t.Seeds
	}
	if t.TrackerFailing {
		r.Tracker = cmp.Or(t.TrackerMessage, "No tracker answers.")
	}
	return r
}

func goal(t *media.Transfer) string {
	var parts []string
	if t.RatioGoal > 0 {
		parts = append(parts, fmt.Sprintf("ratio %.3g", t.RatioGoal))
	}
	const hour, day = 3600, 86400
	if t.SeedSecondsGoal >= 2*day {
		parts = append(parts, media.Count(int(t.SeedSecondsGoal/day), "day"))
	} else if t.SeedSecondsGoal > 0 {
		parts = append(parts, media.Count(int((t.SeedSecondsGoal+hour-1)/hour), "hour"))
	}
	return strings.Join(parts, " or ")
}

type instanceInput struct {
	Instance string `json:"instance" arg:"len=64"`
}

type clientRow struct {
	Instance    string           `json:"instance"`
	Protocol    media.Protocol   `json:"protocol"`
	Connection  media.Connection `json:"connection"`
	Paused      bool             `json:"queuePaused,omitzero"`
	Down        int64            `json:"downKBps"`
	Up          int64            `json:"upKBps"`
	DownLimit   int64            `json:"downLimitKBps,omitzero"`
	UpLimit     int64            `json:"upLimitKBps,omitzero"`
	Alternative bool             `json:"alternativeLimits,omitzero"`
	Free        *int64           `json:"freeBytes,omitzero"`
}

type statuses struct {
	Clients   []clientRow    `json:"clients"`
	Unchecked []tool.Problem `json:"unchecked,omitempty"`
	failed    bool
}

func (s statuses) Failed() bool { return s.failed }

func status(ctx context.Context, c *tool.Call, in *instanceInput) (tool.Result, error) {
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
				part.From.Name, part.From.Client.Protocol(), s.Connection, s.Paused, kilobytes(s.DownSpeed), kilobytes(s.UpSpeed),
				kilobytes(s.Limits.Down), kilobytes(s.Limits.Up), s.Alternative, s.Free,
			})
		}
	}
	return tool.Answer(out), nil
}
