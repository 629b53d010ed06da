package downloads

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	defaultRows = 20
	// How far back a Usenet history is read: for the list's finished and failed, and for its own view.
	recentHistory, wholeHistory = 100, 2000
)

type listInput struct {
	instanceInput
	State    string `json:"state" arg:"enum=active,stalled,paused,seeding,finished,failed,tracker_error"`
	Search   string `json:"search" arg:"len=200" doc:"words in the name"`
	Category string `json:"category" arg:"len=120"`
	Sort     string `json:"sort" arg:"enum=largest,newest,ratio,seed_time"`
	catalog.Paging
}

func (in *listInput) matches(t *media.Transfer) bool {
	if in.Category != "" && !media.SameName(in.Category, t.Category) {
		return false
	}
	for word := range strings.FieldsSeq(media.FoldName(in.Search)) {
		if !strings.Contains(media.FoldName(t.Name), word) {
			return false
		}
	}
	switch in.State {
	case "":
		return true
	case "active":
		return t.State != media.TransferFailed && !t.Stopped() && (!t.Complete() || t.State == media.TransferProcessing || t.State == media.TransferChecking)
	case "stalled":
		return t.State == media.TransferStalled || t.State == media.TransferMetadata
	case "paused":
		return t.Stopped()
	case "finished":
		return t.State == media.TransferFinished || t.State == media.TransferSeeding
	case "tracker_error":
		return t.TrackerFailing
	}
	return string(t.State) == in.State
}

// rank puts the lowest first.
func (in *listInput) rank(t *media.Transfer) float64 {
	switch in.Sort {
	case "largest":
		return -float64(t.Size)
	case "newest":
		return -float64(cmp.Or(t.Added, t.LastActivity))
	case "ratio":
		return -t.Ratio
	case "seed_time":
		return -float64(t.SeedSeconds)
	}
	if t.InHistory && t.State != media.TransferProcessing {
		return 1e12 - float64(t.LastActivity)
	}
	urgency := float64(slices.Index([]media.TransferState{
		media.TransferFailed, media.TransferUnknown, media.TransferStalled, media.TransferMetadata, media.TransferDownloading, media.TransferProcessing,
		media.TransferChecking, media.TransferQueued, media.TransferPaused, media.TransferSeeding, media.TransferFinished,
	}, t.State))
	if t.TrackerFailing {
		urgency -= 0.5
	}
	return urgency + float64(t.Position)/1e7
}

// entry is all that is kept of a transfer between pages. Each page is read afresh.
type entry struct {
	handle
	rank float64
}

type listing struct {
	// States counts every match, on whatever page.
	States    []stateCount          `json:"states,omitempty"`
	Downloads []row                 `json:"downloads"`
	Page      *catalog.Continuation `json:"continuation"`
	Warnings  []string              `json:"warnings,omitempty"`
	Unchecked []catalog.Problem     `json:"unchecked,omitempty"`
	failed    bool
}

type stateCount struct {
	State media.TransferState `json:"state"`
	Count int                 `json:"count"`
	Size  int64               `json:"sizeBytes"`
}

func (l listing) Failed() bool { return l.failed }

func (l *listing) count(t *media.Transfer) {
	at := slices.IndexFunc(l.States, func(s stateCount) bool { return s.State == t.State })
	if at < 0 {
		at, l.States = len(l.States), append(l.States, stateCount{State: t.State})
	}
	l.States[at].Count++
	l.States[at].Size += t.Size
}

// reading is one client's transfers. Total is more than their number when a history was cut.
type reading = media.Page[media.Transfer]

func list(ctx context.Context, c *catalog.Call, in *listInput) (catalog.Result, error) {
	return page(ctx, c, clients(c), in, func(m client) (reading, error) {
		all, err := m.Client.Transfers(ctx)
		usenet, ok := m.Client.(media.UsenetClient)
		if err != nil || !ok || in.State != "finished" && in.State != "failed" {
			return reading{Records: all}, err
		}
		return usenet.TransferHistory(ctx, 1, recentHistory)
	})
}

func history(ctx context.Context, c *catalog.Call, in *listInput) (catalog.Result, error) {
	usenet := slices.DeleteFunc(clients(c), func(m client) bool { return m.Client.Protocol() != media.Usenet })
	return page(ctx, c, usenet, in, func(m client) (reading, error) {
		return m.Client.(media.UsenetClient).TransferHistory(ctx, 1, wholeHistory)
	})
}

func page(ctx context.Context, c *catalog.Call, members []client, in *listInput, read func(client) (reading, error)) (catalog.Result, error) {
	members, err := stack.Named(members, in.Instance)
	if err != nil {
		return nil, err
	}
	scope := "all clients"
	if in.Instance != "" {
		scope = members[0].Name
	}
	pager, err := c.Pager(scope, catalog.Paging{PageSize: cmp.Or(in.PageSize, defaultRows), Cursor: in.Cursor})
	if err != nil {
		return nil, err
	}
	found, continuation, err := catalog.PageOf(pager, func() (all catalog.Listing[entry, listing], _ error) {
		parts := stack.Gather(members, read)
		all.Note.Unchecked, all.Note.failed = unchecked(parts)
		for _, part := range parts {
			if part.Err != nil {
				continue
			}
			records := part.Value.Records
			if part.Value.Total > len(records) {
				all.Note.Warnings = append(all.Note.Warnings,
					fmt.Sprintf("Only the newest %d of the %d jobs in %s's history were read.", len(records), part.Value.Total, part.From.Name))
			}
			for i := range records {
				if t := &records[i]; in.matches(t) {
					all.Note.count(t)
					all.Records = append(all.Records, entry{handle{part.From.Name, t.ID}, in.rank(t)})
				}
			}
		}
		slices.SortStableFunc(all.Records, func(a, b entry) int { return cmp.Compare(a.rank, b.rank) })
		return all, nil
	})
	if err != nil {
		return nil, err
	}
	handles := lists.Map(found.Records, func(e entry) handle { return e.handle })
	out := found.Note
	transfers, parts := find(ctx, members, handles)
	problems, _ := unchecked(parts)
	for _, h := range handles {
		if t := transfers[h]; t != nil {
			out.Downloads = append(out.Downloads, rowOf(c, h.instance, t))
		}
	}
	continuation.Returned = len(out.Downloads)
	out.Page, out.Unchecked = continuation, slices.Concat(out.Unchecked, problems)
	out.failed = out.failed || len(problems) > 0 && len(out.Downloads) == 0
	return catalog.Answer(out), nil
}

// find reads in full the transfers behind handles. Those that are gone are left out.
func find(ctx context.Context, members []client, handles []handle) (map[handle]*media.Transfer, []stack.Part[client, []media.Transfer]) {
	ids := map[string][]string{}
	for _, h := range handles {
		ids[h.instance] = append(ids[h.instance], h.id)
	}
	involved := slices.DeleteFunc(slices.Clone(members), func(m client) bool { return ids[m.Name] == nil })
	parts := stack.Gather(involved, func(m client) ([]media.Transfer, error) { return m.Client.FindTransfers(ctx, ids[m.Name]) })
	found := map[handle]*media.Transfer{}
	for _, part := range parts {
		for i := range part.Value {
			if part.Err == nil {
				found[handle{part.From.Name, part.Value[i].ID}] = &part.Value[i]
			}
		}
	}
	return found, parts
}

// Grade implements catalog.Graded.
func (l listing) Grade() gate.Status { return catalog.PartialIf(len(l.Unchecked) > 0) }
