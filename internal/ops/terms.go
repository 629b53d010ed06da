package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// termsOf is what a yes to a removal is for. It has the goals and not the ratio or the seed time, which only ever move towards them.
func termsOf(t *media.Transfer) string {
	return gate.Digest(t.ContentPath, t.Size, t.Complete(), t.Private, t.Complete() && t.Stopped(), t.Goal(), t.SeedsOn(), t.InHistory, t.State == media.TransferProcessing)
}

// findAgain reads the downloads from their clients, in one request to each. It has nil for one that is gone, or that bosun never saw.
func (p *Planner) findAgain(ctx context.Context, all []weighedLoss) ([]*media.Transfer, error) {
	idsByClient := map[string][]string{}
	for _, told := range all {
		if transfer := told.removal.Transfer; transfer != nil {
			idsByClient[told.removal.Client] = append(idsByClient[told.removal.Client], transfer.ID)
		}
	}

	found := map[string][]media.Transfer{}
	for name, ids := range idsByClient {
		transfers, err := p.facts.DownloadClient(name).Client.FindTransfers(ctx, ids)
		if err != nil {
			return nil, err
		}
		found[name] = transfers
	}

	return lists.Map(all, func(told weighedLoss) *media.Transfer {
		if told.removal.Transfer == nil {
			return nil
		}
		return findTransfer(found[told.removal.Client], told.removal.Transfer.ID)
	}), nil
}

// recheckTerms fails if a download no longer stands in its client as the person was told.
func (p *Planner) recheckTerms(ctx context.Context, all []weighedLoss) error {
	transfers, err := p.findAgain(ctx, all)
	if err != nil {
		return err
	}

	for i, told := range all {
		before := told.removal.Transfer
		now := transfers[i]
		switch {
		case before == nil:
		case now == nil || termsOf(now) != termsOf(before):
			return changedMeanwhile(told.removal.Name, "it has finished, moved, gone or got another seeding goal")
		case isStuck(before) && now.State == media.TransferDownloading:
			return changedMeanwhile(told.removal.Name, "it has started downloading again")
		}
	}
	return nil
}

func isStuck(t *media.Transfer) bool {
	return t.State == media.TransferStalled || t.State == media.TransferMetadata
}

// removalStep is a step that removes a transfer from its client, with what that costs.
type removalStep struct {
	step *gate.Step
	told weighedLoss
}

// tieToSharers has a removal stand or fall with those of the torrents that share its files.
// Its question leaves them out because they go too, so it must not erase the files of one that stays.
func (p *Planner) tieToSharers(own removalStep, all []removalStep) {
	sharerKeys := lists.Map(own.told.loss.Sharers, media.Holder.Key)

	var sharers []weighedLoss
	for _, other := range all {
		key := media.Holder{Client: other.told.removal.Client, Transfer: other.told.removal.Transfer}.Key()
		if slices.Contains(sharerKeys, key) {
			sharers = append(sharers, other.told)
			own.step.NeedsYes = cmp.Or(own.step.NeedsYes, other.step.NeedsYes)
		}
	}

	own.step.Guard = func(ctx context.Context) error {
		now, err := p.findAgain(ctx, sharers)
		if err != nil {
			return err
		}

		remaining := []weighedLoss{own.told}
		for i, sharer := range sharers {
			if now[i] != nil {
				remaining = append(remaining, sharer)
			}
		}
		return p.recheckLosses(ctx, remaining)
	}
}

// weighDownload tells in a step what erasing a download would cost, for a step that does so in passing.
func (p *Planner) weighDownload(step *gate.Step, arr *stack.Arr, download media.Download) weighedLoss {
	located := []diagnose.Download{{Download: download}}
	p.facts.FindInClients(located)

	told := p.weigh(queuedRemoval(arr, located[0]), nil)
	if words := told.words(); words != "" {
		step.Say(gate.Consequential, "%s", words)
	}
	told.bind(step)
	return told
}

// weighEmptied does weighDownload for the torrents that an import may take files out of.
func (p *Planner) weighEmptied(step *gate.Step, arr *stack.Arr, files []media.Candidate, mode string) (losses []weighedLoss) {
	if mode == "copy" {
		return nil
	}

	queue, _ := p.facts.Queue(arr) // The files were found through it a moment ago.
	for _, download := range queue {
		emptied := slices.ContainsFunc(files, func(file media.Candidate) bool {
			return file.ClientID != "" && strings.EqualFold(file.ClientID, download.ClientID)
		})
		if emptied && download.Origin.Protocol == string(media.Torrent) {
			losses = append(losses, p.weighDownload(step, arr, download))
		}
	}
	return losses
}

// warnOfSeeding names the torrents that seed from a title's folder, for a step that takes their files from under them.
func (p *Planner) warnOfSeeding(step *gate.Step, arr *stack.Arr, title *media.Title) {
	torrents := p.facts.Torrents()
	inPlace := p.facts.TorrentsIn(title)
	step.Depend(titleSubject(arr, title.ID)+"/torrents", lists.Map(inPlace, media.Holder.Key), torrents.Unread)

	if len(inPlace) > 0 {
		names := media.Abridged(lists.Map(inPlace, describeSharer), sharersNamed)
		step.Say(gate.Consequential, "These torrents may seed from its folder, and would lose their files: %s.", strings.Join(names, ", "))
	}
	if len(torrents.Unread) > 0 {
		step.Say(gate.Consequential, "%s could not be read, so torrents there may seed from its folder.", strings.Join(torrents.Unread, ", "))
	}
}
