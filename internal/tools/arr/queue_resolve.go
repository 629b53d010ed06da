package arr

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type resolveArgs struct {
	Items []string `json:"items" arg:"required ref=que"`
	onInstance
}

type blocklistArgs struct {
	resolveArgs
	Replacement string `json:"replacementSearch" arg:"required enum=allow,suppress"`
}

// resolution is what one intent does to a download.
type resolution struct {
	// pending says which kind of row it is for; finished, that the download must have ended.
	pending, finished bool
	// With neither of these, the download is left to be imported by hand.
	removal *media.Removal
	grab    bool
}

func queueResolveTool() *catalog.Tool {
	intent := func(name string, risk gate.Risk, r resolution) *catalog.Operation {
		return change(catalog.Spec{Name: name, Apps: managers, Risk: risk}, func(_ context.Context, d *draft, in *resolveArgs) error {
			return d.resolveQueue(in.Items, r)
		})
	}
	blocklist := change(catalog.Spec{Name: "blocklist_and_remove", Apps: managers, Risk: gate.Destructive}, func(_ context.Context, d *draft, in *blocklistArgs) error {
		return d.resolveQueue(in.Items, resolution{removal: &media.Removal{FromClient: true, Blocklist: true, SearchAgain: in.Replacement == "allow"}})
	})
	return &catalog.Tool{
		Name: "arr_queue_resolve", Selector: "intent",
		Doc: "Deal with downloads from arr_activity_query view queue. The *pending* intents are for rows of kind pending_release; ignore_tracking leaves the download in its client; blocklist_and_remove erases its data.",
		Operations: []*catalog.Operation{
			intent("ignore_tracking", gate.Write, resolution{removal: &media.Removal{}}),
			intent("remove_from_client_and_delete_data", gate.Destructive, resolution{removal: &media.Removal{FromClient: true}}),
			blocklist,
			intent("change_category_mark_imported", gate.Write, resolution{finished: true, removal: &media.Removal{ChangeCategory: true}}),
			intent("route_to_manual_import", gate.Write, resolution{finished: true}),
			intent("force_pending_grab", gate.Write, resolution{pending: true, grab: true}),
			intent("remove_pending", gate.Write, resolution{pending: true, removal: &media.Removal{}}),
			intent("blocklist_pending", gate.Destructive, resolution{pending: true, removal: &media.Removal{Blocklist: true}}),
		},
	}
}

func (d *draft) resolveQueue(tokens []string, r resolution) error {
	queue, err := d.Facts.Queue(d.arr)
	if err != nil {
		return err
	}
	d.planner.Change.Depend("version", d.version)

	var how media.Removal
	if r.removal != nil {
		how = *r.removal
	}

	var chosen []media.Download
	var chosenTokens []string
	var size int64
	for _, token := range tokens {
		h := d.held[token]
		download, err := d.pick(queue, h)
		if err == nil {
			err = r.check(d.Operation.Name, download)
		}
		if err != nil {
			d.planner.RefuseRemoval(d.arr, h.detail.(string), h.key, how, err).References = []string{token}
			continue
		}

		chosen = append(chosen, download)
		chosenTokens = append(chosenTokens, token)
		size += download.Progress.Size
	}

	for i, step := range d.resolveDownloads(chosen, r) {
		step.References = []string{chosenTokens[i]}
	}
	d.planner.Change.Total = fmt.Sprintf("In all: %s, %s.", media.Count(len(chosen), "download"), media.Size(size))
	return nil
}

func (d *draft) resolveDownloads(downloads []media.Download, r resolution) []*gate.Step {
	if r.removal != nil {
		return d.planner.RemoveEachFromQueue(d.arr, downloads, *r.removal)
	}
	return lists.Map(downloads, func(download media.Download) *gate.Step {
		if r.grab {
			return d.planner.GrabHeld(d.arr, download)
		}
		return d.planner.LeaveToImport(d.arr, download)
	})
}

func (r resolution) check(intent string, download media.Download) error {
	status := download.Evidence.Status
	clientDown := status == "download_client_unavailable"
	switch {
	case clientDown && (intent == "ignore_tracking" || r.pending && download.Pending):
		return nil
	case clientDown && !r.pending:
		return fault.New(fault.Conflict, "The download client is unavailable.").Fix("Bring it back, or use a pending intent if the row is a pending_release.")
	case download.Pending && !r.pending:
		return fault.New(fault.InvalidInput, "%s is not for a pending_release.", intent).Fix("Use force_pending_grab, remove_pending or blocklist_pending.")
	case !download.Pending && r.pending:
		return fault.New(fault.InvalidInput, "%s is only for a pending_release, and this is a tracked_download.", intent).Fix("Use an intent without pending in its name.")
	case r.finished && slices.Contains([]string{"unknown", "queued", "downloading", "paused"}, status):
		return fault.New(fault.Conflict, "The download has not finished: its status is %s.", status).Fix("Wait until it has.")
	}
	return nil
}
