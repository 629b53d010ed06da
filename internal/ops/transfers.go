package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// Transfer is a torrent or a Usenet job as it was just read, with its client.
type Transfer struct {
	Client facts.DownloadClient
	*media.Transfer
}

func (t Transfer) key() string {
	return media.Holder{Client: t.Client.Name, Transfer: t.Transfer}.Key()
}

// reads makes a test of how the transfer is now. holds is given nil if it is gone.
func (t Transfer) reads(holds func(now *media.Transfer) bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		found, err := t.Client.Client.FindTransfers(ctx, []string{t.ID})
		if err != nil {
			return false, err
		}
		return holds(findTransfer(found, t.ID)), nil
	}
}

func findTransfer(transfers []media.Transfer, id string) *media.Transfer {
	at := slices.IndexFunc(transfers, func(transfer media.Transfer) bool { return transfer.Is(id) })
	if at < 0 {
		return nil
	}
	return &transfers[at]
}

func (t Transfer) act(action media.TransferAction) func(context.Context) error {
	return func(ctx context.Context) error { return t.Client.Client.ActOnTransfer(ctx, *t.Transfer, action) }
}

func transferSubject(id string) string { return "transfer " + id }

func (p *Planner) addTransferStep(t Transfer, verb string) *gate.Step {
	step := p.Change.Add(gate.NewStep(t.Client.Instance, transferSubject(t.ID), verb))
	step.Label = t.Name
	return step
}

// RefuseGone is the step for a transfer that its client no longer has.
func (p *Planner) RefuseGone(client facts.DownloadClient, id string) *gate.Step {
	step := p.Change.Add(gate.NewStep(client.Instance, transferSubject(id), "gone"))
	step.Refusal = fault.New(fault.StaleReference, "That download is no longer in %s.", client.Name).Fix("See what is there with downloads_query.")
	return step
}

// pastDownloading refuses a Usenet job that is past its download, or returns nil.
func pastDownloading(t Transfer) *fault.Error {
	if t.Protocol != media.Usenet || !t.InHistory && t.State != media.TransferProcessing {
		return nil
	}
	return fault.New(fault.Conflict, "%q is no longer downloading: it is %s.", t.Name, t.State).Fix("Choose a job that is in the queue.")
}

// pauseState is the Before and After of a pause or a resume.
type pauseState struct {
	Paused bool `json:"paused"`
}

func pauseVerb(paused bool) string {
	if paused {
		return "Pause"
	}
	return "Resume"
}

// SetPaused pauses or resumes a transfer.
func (p *Planner) SetPaused(t Transfer, paused bool) *gate.Step {
	action := media.ResumeTransfer
	already := "is not paused"
	if paused {
		action = media.PauseTransfer
		already = "is paused already"
	}
	// Resuming is also how a client is told to try a failed torrent again.
	asAsked := func(now *media.Transfer) bool {
		return now != nil && now.State != media.TransferFailed && now.Stopped() == paused
	}

	step := p.addTransferStep(t, string(action))
	step.Refusal = pastDownloading(t)
	if step.Refusal == nil && asAsked(t.Transfer) {
		step.Say(gate.Informational, "%q %s.", t.Name, already)
		return step
	}

	step.Say(gate.Consequential, "%s %q.", pauseVerb(paused), t.Name)
	if paused && t.State == media.TransferSeeding && t.Private != media.PublicTorrent {
		step.Warn("It stops seeding, which a private tracker may count against the account.")
	}
	step.Before = pauseState{Paused: !paused}
	step.After = pauseState{Paused: paused}
	step.Undo = media.UndoTransfer(t.Transfer, action)
	step.SafeToRepeat = true
	step.Send = t.act(action)
	step.Confirm = t.reads(asAsked)
	return step
}

// Recheck has a client check a torrent's data.
func (p *Planner) Recheck(t Transfer) *gate.Step {
	step := p.startOnTorrent(t, media.RecheckTransfer)
	step.Say(gate.Consequential, "Check the data of %q against its torrent.", t.Name)
	return step
}

// Reannounce has a client ask a torrent's trackers for peers.
func (p *Planner) Reannounce(t Transfer) *gate.Step {
	step := p.startOnTorrent(t, media.ReannounceTransfer)
	step.Say(gate.Consequential, "Ask the trackers of %q for peers now.", t.Name)
	if step.Refusal == nil && t.Stopped() {
		step.Refusal = fault.New(fault.Conflict, "%q is paused, so it talks to no tracker.", t.Name).Fix("Resume it instead.")
	}
	return step
}

func (p *Planner) startOnTorrent(t Transfer, action media.TransferAction) *gate.Step {
	step := p.addTransferStep(t, string(action))
	if t.Protocol != media.Torrent {
		step.Refusal = fault.New(fault.Unsupported, "%q is a Usenet job, and %s is for torrents.", t.Name, action).Fix("Leave it out.")
	}
	step.Additive = true
	step.AnswerIsProof = true
	step.Send = t.act(action)
	return step
}

// Reorder moves a transfer to the top or the bottom of its client's queue.
func (p *Planner) Reorder(t Transfer, to media.TransferAction) *gate.Step {
	step := p.addTransferStep(t, string(to))
	step.Say(gate.Consequential, "Move %q to the %s of the queue.", t.Name, to)
	step.Refusal = pastDownloading(t)
	if step.Refusal == nil && t.Complete() {
		step.Refusal = fault.New(fault.Conflict, "%q is complete, so it has no place in the queue.", t.Name).Fix("Choose one that is still to download.")
	}

	step.Send = t.act(to)
	step.Confirm = func(ctx context.Context) (bool, error) {
		all, err := t.Client.Client.Transfers(ctx)
		return err == nil && isAtEnd(all, t.ID, to), err
	}
	// Every other move changes its place, and moving it twice does no harm, so no receipt answers a repeat.
	step.Holds = func(context.Context) (bool, error) { return false, nil }
	return step
}

// isAtEnd reports whether no other unfinished transfer stands nearer that end of the queue.
func isAtEnd(all []media.Transfer, id string, end media.TransferAction) bool {
	own := findTransfer(all, id)
	if own == nil || own.Position == 0 {
		return false
	}
	return !slices.ContainsFunc(all, func(other media.Transfer) bool {
		if other.Position == 0 || other.Complete() || other.State == media.TransferProcessing {
			return false
		}
		if end == media.MoveToTop {
			return other.Position < own.Position
		}
		return other.Position > own.Position
	})
}

// RemovedTransfers is the removal of transfers from their clients.
type RemovedTransfers struct {
	// Steps are in the order of the transfers.
	Steps []*gate.Step
	Count int
	// Erases is set if any loses its files, and Size is the most that is erased.
	Erases bool
	Size   int64
}

// RemoveTransfers removes transfers from their clients, with their files if withData is set.
func (p *Planner) RemoveTransfers(transfers []Transfer, withData bool) RemovedTransfers {
	var removed RemovedTransfers
	var removals []removalStep
	var erasedPaths []string
	going := lists.Map(transfers, Transfer.key)

	for _, t := range transfers {
		erases := t.Client.Client.RemovalErases(*t.Transfer, withData)
		removal := p.removeTransfer(t, withData, erases, going)
		removals = append(removals, removal)
		step := removal.step
		removed.Steps = append(removed.Steps, step)
		if step.Refusal != nil {
			continue
		}

		removed.Count++
		counted := slices.ContainsFunc(erasedPaths, func(path string) bool { return media.SamePath(path, t.ContentPath) })
		if erases && !counted {
			erasedPaths = append(erasedPaths, t.ContentPath)
			removed.Erases = true
			removed.Size += t.Size
		}
	}

	for _, removal := range removals {
		p.tieToSharers(removal, removals)
	}
	return removed
}

func (p *Planner) removeTransfer(t Transfer, withData, erases bool, going []string) removalStep {
	told := p.weigh(facts.Removal{
		Name:     t.Name,
		ClientID: t.ID,
		Torrent:  t.Protocol == media.Torrent,
		Client:   t.Client.Name,
		Transfer: t.Transfer,
		Erases:   erases,
	}, going)

	step := p.addTransferStep(t, fmt.Sprintf("remove history=%t erase=%t", t.InHistory, erases))
	step.Say(gate.Irreversible, "%s", strings.TrimSpace(fmt.Sprintf("Remove %q and %s %s", t.Name, fateOfData(t, erases, withData), told.words())))
	step.Refusal = cannotRemove(t, erases && !withData)

	told.bind(step)
	step.Elsewhere = p.queuedAs(t)

	step.Send = func(ctx context.Context) error { return t.Client.Client.RemoveTransfer(ctx, *t.Transfer, withData) }
	step.Confirm = t.reads(func(now *media.Transfer) bool { return isRemoved(t.Transfer, now) })
	step.Holds = t.reads(func(now *media.Transfer) bool { return now == nil || now.InHistory != t.InHistory })
	return removalStep{step: step, told: told}
}

// queuedAs returns, by instance, the releases and titles that a transfer is queued for.
func (p *Planner) queuedAs(t Transfer) map[string][]string {
	subjects := map[string][]string{}
	for _, arr := range p.facts.Stack().Managers() {
		queue, _ := p.facts.Queue(arr) // The question says so if it could not be read.
		for _, download := range queue {
			if t.Is(download.ClientID) {
				subjects[arr.Name] = append(subjects[arr.Name], releaseSubject(download.Name), titleSubject(arr, download.TitleID))
			}
		}
	}
	return subjects
}

// isRemoved allows for the row that NZBGet keeps in its history of a job that was removed from its queue.
func isRemoved(before, now *media.Transfer) bool {
	return now == nil || !before.InHistory && now.InHistory && now.State == media.TransferFailed
}

func cannotRemove(t Transfer, erasesUnasked bool) *fault.Error {
	switch {
	case t.State == media.TransferProcessing:
		return fault.New(fault.Conflict, "%q is being repaired, unpacked or moved.", t.Name).Fix("Remove it once that has ended.")
	case erasesUnasked:
		return fault.New(fault.Conflict, "%s erases a failed job's files with its history row.", t.Client.Name).Fix("Give deleteData true to accept that.")
	}
	return nil
}

func fateOfData(t Transfer, erases, asked bool) string {
	switch {
	case !erases && asked:
		return fmt.Sprintf("keep its files (%s): %s does not erase what it has finished.", media.Size(t.Size), t.Client.App.Title)
	case !erases:
		return "keep its files."
	case t.Complete():
		return fmt.Sprintf("erase its files (%s).", media.Size(t.Size))
	case t.Size == 0:
		return "erase whatever has arrived of it."
	}
	return fmt.Sprintf("erase what has arrived of its %s.", media.Size(t.Size))
}
