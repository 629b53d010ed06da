package downloads

import (
	"context"
	"fmt"
	"slices"
	"strconv"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// pauseState is the Before and After of a pause or a resume.
type pauseState struct {
	Paused bool `json:"paused"`
}

type chosenInput struct {
	Downloads []string `json:"downloads" arg:"required ref=dwn" doc:"from downloads_query"`
}

// target is a transfer as it was just read, with its client.
type target struct {
	client    client
	reference string
	*media.Transfer
}

func (t target) label() string { return strconv.Quote(t.Name) }

// check makes a test of how the transfer is now. holds is given nil if it is gone.
func (t target) check(holds func(now *media.Transfer) bool) func(context.Context) (bool, error) {
	return func(ctx context.Context) (bool, error) {
		found, err := t.client.Client.FindTransfers(ctx, []string{t.ID})
		if err != nil {
			return false, err
		}
		if len(found) == 0 {
			return holds(nil), nil
		}
		return holds(&found[0]), nil
	}
}

func addStep(change *gate.Change, m client, verb, subject string, severity gate.Severity, summary string) *gate.Step {
	return change.Add(&gate.Step{
		Instance: m.Name, Key: verb + " " + subject, Subject: subject,
		Effects: []gate.Effect{{Application: m.App.Name, Instance: m.Name, Severity: severity, Summary: summary}},
	})
}

func (t target) step(change *gate.Change, verb string, severity gate.Severity, summary string) *gate.Step {
	step := addStep(change, t.client, verb, "transfer "+t.ID, severity, summary)
	step.References = []string{t.reference}
	return step
}

func (t target) act(action media.TransferAction) func(context.Context) error {
	return func(ctx context.Context) error { return t.client.Client.ActOnTransfer(ctx, *t.Transfer, action) }
}

// onTransfers proposes a change to the transfers behind references. One that is gone fails alone.
func onTransfers(c *catalog.Call, references []string, plan func(context.Context, *gate.Change, []target) error) (*catalog.Proposal, error) {
	proposal := &catalog.Proposal{Present: catalog.Reported}
	members := clients(c)
	var handles []handle
	var targets []target
	for _, reference := range references {
		value, _ := c.Refs.Resolve(reference)
		h, _ := value.(handle)
		at := slices.IndexFunc(members, func(m client) bool { return m.Name == h.instance })
		if at < 0 {
			return nil, fault.New(fault.StaleReference, "The reference %s is unknown or has expired.", reference).Fix("Get a current one from downloads_query.")
		}
		if !slices.Contains(handles, h) {
			handles, targets = append(handles, h), append(targets, target{client: members[at], reference: reference})
			proposal.Targets = append(proposal.Targets, members[at].Instance)
		}
	}
	proposal.Prepare = func(ctx context.Context) (*gate.Change, error) {
		found, parts := find(ctx, members, handles)
		for _, part := range parts {
			if part.Err != nil {
				return nil, part.Err
			}
		}
		change := &gate.Change{}
		var present []target
		for i, t := range targets {
			if t.Transfer = found[handles[i]]; t.Transfer != nil {
				present = append(present, t)
				continue
			}
			change.Add(&gate.Step{
				Instance: t.client.Name, Key: "gone " + handles[i].id, References: []string{t.reference},
				Refusal: fault.New(fault.StaleReference, "That download is no longer in %s.", t.client.Name).Fix("See what is there with downloads_query."),
			})
		}
		return change, plan(ctx, change, present)
	}
	return proposal, nil
}

func onEach(c *catalog.Call, references []string, plan func(*gate.Change, target)) (*catalog.Proposal, error) {
	return onTransfers(c, references, func(_ context.Context, change *gate.Change, targets []target) error {
		for _, t := range targets {
			plan(change, t)
		}
		return nil
	})
}

// notDownloading refuses a Usenet job that is past its download, or returns nil.
func notDownloading(t target) *fault.Error {
	if t.Protocol != media.Usenet || !t.InHistory && t.State != media.TransferProcessing {
		return nil
	}
	return fault.New(fault.Conflict, "%s is no longer downloading: it is %s.", t.label(), t.State).Fix("Choose a job that is in the queue.")
}

func setPaused(paused bool) func(*catalog.Call, *chosenInput) (*catalog.Proposal, error) {
	action, verb, already := media.ResumeTransfer, "Resume", "is not paused"
	if paused {
		action, verb, already = media.PauseTransfer, "Pause", "is paused already"
	}
	return func(c *catalog.Call, in *chosenInput) (*catalog.Proposal, error) {
		return onEach(c, in.Downloads, func(change *gate.Change, t target) {
			step := t.step(change, string(action), gate.Consequential, fmt.Sprintf("%s %s.", verb, t.label()))
			if step.Refusal = notDownloading(t); step.Refusal != nil {
				return
			}
			// Resuming is also how a client is told to try a failed torrent again.
			if t.Stopped() == paused && t.State != media.TransferFailed {
				step.Effects[0].Severity, step.Effects[0].Summary = gate.Informational, fmt.Sprintf("%s %s.", t.label(), already)
				return
			}
			if paused && t.State == media.TransferSeeding && t.Private != media.PublicTorrent {
				step.Warnings = []string{"It stops seeding, which a private tracker may count against the account."}
			}
			step.Before, step.After, step.Send, step.SafeToRepeat = pauseState{!paused}, pauseState{paused}, t.act(action), true
			step.Holds = t.check(func(now *media.Transfer) bool {
				return now != nil && now.State != media.TransferFailed && now.Stopped() == paused
			})
			step.Confirm, step.Undo = step.Holds, media.UndoTransfer(t.Transfer, action)
		})
	}
}

func nudge(action media.TransferAction, summary string) func(*catalog.Call, *chosenInput) (*catalog.Proposal, error) {
	return func(c *catalog.Call, in *chosenInput) (*catalog.Proposal, error) {
		return onEach(c, in.Downloads, func(change *gate.Change, t target) {
			step := t.step(change, string(action), gate.Consequential, fmt.Sprintf(summary, t.label()))
			switch {
			case t.Protocol != media.Torrent:
				step.Refusal = fault.New(fault.Unsupported, "%s is a Usenet job, and %s is for torrents.", t.label(), action).Fix("Leave it out.")
			case action == media.ReannounceTransfer && t.Stopped():
				step.Refusal = fault.New(fault.Conflict, "%s is paused, so it talks to no tracker.", t.label()).Fix("Resume it instead.")
			default:
				step.Send, step.Additive = t.act(action), true
			}
		})
	}
}

type priorityInput struct {
	chosenInput
	Position string `json:"position" arg:"required enum=top,bottom"`
}

func setPriority(c *catalog.Call, in *priorityInput) (*catalog.Proposal, error) {
	action, references := media.TransferAction(in.Position), slices.Clone(in.Downloads)
	if action == media.MoveToTop {
		slices.Reverse(references) // The first that was named ends up first.
	}
	return onEach(c, references, func(change *gate.Change, t target) {
		step := t.step(change, in.Position, gate.Consequential, fmt.Sprintf("Move %s to the %s of the queue.", t.label(), in.Position))
		if step.Refusal = notDownloading(t); step.Refusal == nil && t.Complete() {
			step.Refusal = fault.New(fault.Conflict, "%s is complete, so it has no place in the queue.", t.label()).Fix("Choose one that is still to download.")
		}
		// Every other move changes its place, and moving it twice does no harm, so no receipt answers a repeat.
		step.Send, step.Holds = t.act(action), func(context.Context) (bool, error) { return false, nil }
	})
}
