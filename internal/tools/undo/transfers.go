package undo

import (
	"context"
	"slices"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

func (r *reversal) transfer(ctx context.Context) error {
	member, err := stack.One(stack.Having[media.DownloadClient](r.Stack), r.instance.Name)
	if err != nil {
		return err
	}
	transfers, err := member.Client.Transfers(ctx)
	if err != nil {
		return err
	}
	at := slices.IndexFunc(transfers, func(t media.Transfer) bool { return media.TransferMark(&t) == r.Transfer })
	if at < 0 {
		return r.changedSince("has left the download client")
	}
	transfer, action, verb := transfers[at], media.ResumeTransfer, "Resume"
	stop := r.Action == media.UndoByPausing
	if stop {
		action, verb = media.PauseTransfer, "Pause"
	}
	if transfer.Stopped() == stop {
		return r.alreadyUndone()
	}
	step := r.step(gate.Consequential, func(ctx context.Context) error { return member.Client.ActOnTransfer(ctx, transfer, action) }, "%s %q again.", verb, transfer.Name)
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := member.Client.FindTransfers(ctx, []string{transfer.ID})
		return len(now) == 1 && now[0].Stopped() == stop, err
	}
	return nil
}
