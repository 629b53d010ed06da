package downloads

import (
	"cmp"
	"math"

	"bosun/internal/catalog"
	"bosun/internal/media"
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

func rowOf(c *catalog.Call, instance string, t *media.Transfer) row {
	r := row{
		Reference: referenceTo(c, instance, t), Instance: instance, Name: t.Name, State: t.State, Percent: int(t.Progress * 100), Size: t.Size,
		Category: t.Category, Down: media.Kilobytes(t.DownSpeed), Up: media.Kilobytes(t.UpSpeed), Left: (t.SecondsLeft + 59) / 60,
		Private: t.Private, SeedHours: t.SeedSeconds / 3600, Active: t.LastActivity, Message: t.Message,
	}
	switch {
	case t.Protocol != media.Torrent:
	case t.Complete():
		r.Ratio = new(math.Floor(t.Ratio*100+1e-6) / 100)
		if t.SeedsOn() {
			r.Goal = "set to seed on"
		} else if t.GoalUnmet() {
			r.Goal = t.Goal().String()
		}
	default:
		r.Seeds = &t.Seeds
	}
	if t.TrackerFailing {
		r.Tracker = cmp.Or(t.TrackerMessage, "No tracker answers.")
	}
	return r
}
