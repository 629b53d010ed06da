package arr

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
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
	// Exactly one of these is set.
	removal *media.Removal
	grab    bool
	advice  string
}

func queueResolveTool() *catalog.Tool {
	intent := func(name string, risk gate.Risk, r resolution) *catalog.Operation {
		return change(catalog.Spec{Name: name, Apps: managers, Risk: risk}, func(ctx context.Context, d *draft, in *resolveArgs) error {
			return d.resolveQueue(ctx, in.Items, r)
		})
	}
	blocklist := change(catalog.Spec{Name: "blocklist_and_remove", Apps: managers, Risk: gate.Destructive}, func(ctx context.Context, d *draft, in *blocklistArgs) error {
		return d.resolveQueue(ctx, in.Items, resolution{removal: &media.Removal{FromClient: true, Blocklist: true, SearchAgain: in.Replacement == "allow"}})
	})
	return &catalog.Tool{
		Name: "arr_queue_resolve", Selector: "intent",
		Doc: "Deal with downloads from arr_activity_query view queue. The *pending* intents are for rows of kind pending_release; ignore_tracking leaves the download in its client; blocklist_and_remove erases its data.",
		Operations: []*catalog.Operation{
			intent("ignore_tracking", gate.Write, resolution{removal: &media.Removal{}}),
			intent("remove_from_client_and_delete_data", gate.Destructive, resolution{removal: &media.Removal{FromClient: true}}),
			blocklist,
			intent("change_category_mark_imported", gate.Write, resolution{finished: true, removal: &media.Removal{ChangeCategory: true}}),
			intent("route_to_manual_import", gate.Write, resolution{
				finished: true, advice: "Nothing is sent. Call arr_import_inspect with source queue_item and this reference.",
			}),
			intent("force_pending_grab", gate.Write, resolution{pending: true, grab: true}),
			intent("remove_pending", gate.Write, resolution{pending: true, removal: &media.Removal{}}),
			intent("blocklist_pending", gate.Destructive, resolution{pending: true, removal: &media.Removal{Blocklist: true}}),
		},
	}
}

func (d *draft) resolveQueue(ctx context.Context, tokens []string, r resolution) error {
	d.Depend("version", d.version)
	queues := map[int][]media.Download{}
	count, size := 0, int64(0)
	for _, token := range tokens {
		h := d.held[token]
		step := d.step(releaseSubject(h.detail.(string)), d.Operation.Name+" "+gate.Digest(h.key), token)
		if queues[h.titleID] == nil {
			queue, err := d.arr.QueueOf(ctx, h.titleID)
			if err != nil {
				return err
			}
			queues[h.titleID] = queue
		}
		download, err := d.pick(queues[h.titleID], h)
		if err == nil {
			d.Depend("queue/"+gate.Digest(h.key), download.Evidence.Status, download.Evidence.TrackedState, download.TitleID, media.EpisodeIDs(download.Episodes))
			err = r.check(d.Operation.Name, download)
		}
		if err != nil {
			step.Refusal = fault.From(err)
			continue
		}
		count, size = count+1, size+download.Progress.Size
		d.resolveDownload(step, h, download, r)
	}
	d.Total = fmt.Sprintf("In all: %s, %s.", media.Count(count, "download"), media.Size(size))
	return nil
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

func describeDownload(download media.Download) string {
	facts := media.Size(download.Progress.Size)
	if len(download.Episodes) > 1 {
		facts += ", one download of " + media.Count(len(download.Episodes), "episode")
	}
	if download.TitleName != "" {
		facts += fmt.Sprintf(", for %q", download.TitleName)
	}
	return fmt.Sprintf("%q (%s)", download.Name, facts)
}

func (d *draft) resolveDownload(step *gate.Step, h *handle, download media.Download, r resolution) {
	// One row stands for the whole download; its siblings would answer 404 afterwards.
	row, what := download.RowIDs[0], describeDownload(download)
	step.Before = download.Evidence.Status
	step.Confirm = func(ctx context.Context) (bool, error) { return d.leftQueue(ctx, h, download) }
	// A torrent that is grabbed again comes back under the same id.
	step.Holds = step.Confirm
	switch {
	case r.advice != "":
		step.Holds = nil
		step.Warnings = []string{r.advice}
		d.effect(step, gate.Informational, "Leave %s to be imported by hand.", what)
	case r.grab:
		d.effect(step, gate.Consequential, "Download the held release %s now.", what)
		d.send(step, func(ctx context.Context) error { return d.arr.GrabPending(ctx, row) })
	default:
		d.describeRemoval(step, download, *r.removal)
		d.send(step, func(ctx context.Context) error { return d.arr.RemoveDownload(ctx, row, *r.removal) })
	}
}

func (d *draft) describeRemoval(step *gate.Step, download media.Download, how media.Removal) {
	what := describeDownload(download)
	switch {
	case download.Pending:
		d.effect(step, gate.Consequential, "Drop the held release %s, and any other held for the same film or episodes.", what)
	case how.FromClient:
		seeding := ""
		if download.Origin.Protocol == "torrent" && download.Origin.Indexer != "" {
			seeding = fmt.Sprintf(" It stops seeding (indexer %q).", download.Origin.Indexer)
		} else if download.Origin.Protocol != "usenet" {
			seeding = " Any seeding of it stops."
		}
		d.effect(step, gate.Irreversible, "Remove %s from the download client %q and delete its data.%s", what, download.Origin.Client, seeding)
	case how.ChangeCategory:
		d.effect(step, gate.Consequential, "Move %s to the client's post-import category and stop tracking it. Nothing is imported.", what)
		if download.NoImportCategory {
			step.Warnings = append(step.Warnings, "Its client has no post-import category, so this will fail or the download will come back. Prefer ignore_tracking.")
		}
	default:
		d.effect(step, gate.Consequential, "Stop tracking %s. It stays in the download client and is not imported.", what)
		if download.TitleID == 0 {
			step.Warnings = append(step.Warnings, "The app cannot remember ignoring a download that it matched to no title, so this one may come back.")
		}
	}
	switch {
	case how.Blocklist && download.TitleID == 0:
		step.Warnings = append(step.Warnings, "It matches no title, so it cannot be blocklisted or replaced.")
	case how.Blocklist && how.SearchAgain:
		d.effect(step, gate.Consequential, "Blocklist %q and search for a replacement, if the app is set to.", download.Name)
	case how.Blocklist:
		d.effect(step, gate.Consequential, "Blocklist %q, without searching for a replacement.", download.Name)
	}
}

// leftQueue reads whether a download is gone, or has changed and history tells why.
func (d *draft) leftQueue(ctx context.Context, h *handle, before media.Download) (bool, error) {
	now, err := d.download(ctx, h)
	if err != nil || now.Evidence.TrackedState == before.Evidence.TrackedState || before.TitleID == 0 {
		return fault.Gone(now, err)
	}
	events, err := d.arr.HistoryOf(ctx, before.TitleID)
	latest := slices.IndexFunc(events, func(e media.Event) bool { return e.Identity == before.Origin.Identity })
	return latest >= 0 && (events[latest].Type == "download_failed" || events[latest].Type == "download_ignored"), err
}
