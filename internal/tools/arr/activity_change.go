package arr

import (
	"context"

	"bosun/internal/catalog"
	"bosun/internal/gate"
)

func activityChangeTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "arr_activity_change", Selector: "intent",
		Doc: "Reject a past download, or allow a blocklisted release again. Takes refs from arr_activity_query view history or blocklist.",
		Operations: []*catalog.Operation{
			change(catalog.Spec{Name: "mark_history_failed", Doc: "his_ refs of grabbed events", Apps: managers, Risk: gate.Destructive}, prepareMarkFailed),
			change(catalog.Spec{Name: "remove_blocklist_record", Doc: "blk_ refs", Apps: managers, Risk: gate.Write}, prepareUnblock),
		},
	}
}

type markFailedArgs struct {
	Records []string `json:"records" arg:"required ref=his"`
	onInstance
}

func prepareMarkFailed(_ context.Context, d *draft, in *markFailedArgs) error {
	return d.eachItem(in.Records, nil, func(h *handle) (*gate.Step, error) {
		return d.planner.MarkFailed(d.arr, h.id, h.titleID)
	})
}

type unblockArgs struct {
	Records []string `json:"records" arg:"required ref=blk"`
	onInstance
}

func prepareUnblock(_ context.Context, d *draft, in *unblockArgs) error {
	return d.eachItem(in.Records, nil, func(h *handle) (*gate.Step, error) {
		return d.planner.Unblock(d.arr, h.id, h.titleID)
	})
}
