package admin

import (
	"cmp"
	"context"
	"strconv"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/activity"
	"bosun/internal/media"
	"bosun/internal/redact"
)

// A row in a list is cut to these, so that a default page stays small. One asked for by id is whole.
const (
	defaultEntries = 15
	listedInput    = 120
	listedOutcome  = 160
)

type activityArgs struct {
	ID          int    `json:"id" arg:"min=1" doc:"one entry, with its steps"`
	Caller      string `json:"caller" arg:"len=80"`
	Tool        string `json:"tool" arg:"len=64"`
	Status      string `json:"status" arg:"enum=any,started,planned,waiting,success,partial,error,denied,outcome_unknown"`
	Since       string `json:"since" arg:"time" doc:"RFC 3339"`
	Until       string `json:"until" arg:"time"`
	ChangesOnly bool   `json:"changesOnly"`
	catalog.Paging
}

type activityPage struct {
	Returned int              `json:"returned"`
	HasMore  bool             `json:"hasMore"`
	Cursor   string           `json:"cursor,omitzero"`
	Entries  []activity.Entry `json:"entries"`
	Steps    []activity.Step  `json:"steps,omitzero"`
}

func (p Plane) activityTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "stack_activity", Group: "stack", Doc: "The log of calls made through bosun, newest first. Below admin, only this connection's own.",
		Operations: []*catalog.Operation{catalog.Read(catalog.Spec{}, p.activity)},
	}
}

func (p Plane) activity(ctx context.Context, c *catalog.Call, in *activityArgs) (catalog.Result, error) {
	filter := activity.Filter{Viewer: c.Caller, ID: in.ID, Caller: in.Caller, Tool: in.Tool, ChangesOnly: in.ChangesOnly}
	if in.Status != "any" {
		filter.Status = gate.Status(in.Status)
	}
	filter.Window = media.Window{From: instant(in.Since), To: instant(in.Until)}
	if in.Cursor != "" {
		// The cursor is the last id shown, so it holds across restarts and new entries.
		if filter.Before, _ = strconv.Atoi(in.Cursor); filter.Before <= 0 {
			return nil, fault.New(fault.InvalidInput, "That cursor is not from stack_activity.").Fix("Start again without it.")
		}
	}
	size := cmp.Or(in.PageSize, defaultEntries)
	entries, err := p.Activity.List(ctx, filter, size+1)
	if err != nil {
		return nil, err
	}
	page := activityPage{Returned: min(size, len(entries)), HasMore: len(entries) > size}
	if page.Entries = entries[:page.Returned]; page.HasMore {
		page.Cursor = strconv.Itoa(entries[size-1].ID)
	}
	for i := range page.Entries {
		if e := &page.Entries[i]; in.ID == 0 {
			e.Input, e.Outcome = redact.Cap(e.Input, listedInput), redact.Cap(e.Outcome, listedOutcome)
		} else {
			page.Steps = e.Steps()
		}
	}
	return catalog.Answer(page), nil
}

// instant reads a checked time argument. A blank one is zero.
func instant(text string) (t media.Time) {
	_ = t.UnmarshalText([]byte(text))
	return t
}
