package undo

import (
	"context"
	"slices"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

func (r *reversal) transfer(ctx context.Context) error {
	if r.Transfer == media.WholeQueue {
		return r.wholeQueue(ctx)
	}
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

func (r *reversal) wholeQueue(ctx context.Context) error {
	member, err := stack.One(stack.Having[media.UsenetClient](r.Stack), r.instance.Name)
	if err != nil {
		return err
	}
	stop, verb := r.Action == media.UndoByPausing, "Resume"
	if stop {
		verb = "Pause"
	}
	asItWas := func(ctx context.Context) (bool, error) {
		status, err := member.Client.ClientStatus(ctx)
		return status.Paused == stop, err
	}
	if done, err := asItWas(ctx); err != nil {
		return err
	} else if done {
		return r.alreadyUndone()
	}
	r.step(gate.Consequential, func(ctx context.Context) error { return member.Client.HoldQueue(ctx, stop) }, "%s %s again.", verb, r.Name).Confirm = asItWas
	return nil
}
