package ops

import (
	"context"
	"fmt"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

func asDownloadClient[T media.DownloadClient](member stack.Member[T]) facts.DownloadClient {
	return facts.DownloadClient{Instance: member.Instance, Client: member.Client}
}

// setStatus makes a step send, unless the client is already as wanted.
func setStatus(step *gate.Step, client facts.DownloadClient, now media.ClientStatus, wanted func(media.ClientStatus) bool, send func(context.Context) error) {
	if wanted(now) {
		step.Effects[0].Severity = gate.Informational
		return
	}

	step.SafeToRepeat = true
	step.Send = send
	step.Confirm = func(ctx context.Context) (bool, error) {
		later, err := client.Client.ClientStatus(ctx)
		return wanted(later), err
	}
}

// SetSpeedLimits sets a client's limits in bytes a second. 0 is no limit, and nil leaves one as it is.
func (p *Planner) SetSpeedLimits(client facts.DownloadClient, down, up *int64) error {
	if up != nil && *up > 0 && client.Client.Protocol() == media.Usenet {
		return fault.New(fault.InvalidInput, "%s uploads nothing, so it has no upload limit.", client.Name).Fix("Leave upKBps out.")
	}
	now, err := p.facts.ClientStatus(client)
	if err != nil {
		return err
	}

	limits := now.Limits
	var parts []string
	if down != nil {
		limits.Down = *down
		parts = append(parts, fmt.Sprintf("download speed to %s (now %s)", speed(*down), speed(now.Limits.Down)))
	}
	if up != nil {
		limits.Up = *up
		parts = append(parts, fmt.Sprintf("upload speed to %s (now %s)", speed(*up), speed(now.Limits.Up)))
	}

	step := p.Change.Add(gate.NewStep(client.Instance, "limits", fmt.Sprint(limits)))
	step.Say(gate.Consequential, "Set %s.", strings.Join(parts, " and "))
	if now.Alternative {
		step.Warn("The alternative limits are in force, so those are the ones that change.")
	}
	step.Depend("limits", now.Limits, now.Alternative)
	step.Before = now.Limits
	step.After = limits

	inForce := func(status media.ClientStatus) bool {
		return sameLimit(status.Limits.Down, limits.Down) && sameLimit(status.Limits.Up, limits.Up)
	}
	setStatus(step, client, now, inForce, func(ctx context.Context) error { return client.Client.SetSpeedLimits(ctx, limits) })

	// A client may take the two limits one by one.
	step.Confirm = func(ctx context.Context) (bool, error) {
		after, err := client.Client.ClientStatus(ctx)
		if err != nil || inForce(after) || after.Limits == now.Limits {
			return err == nil && inForce(after), err
		}
		return false, &gate.Partly{
			Failure: fault.New(fault.PartialFailure, "%s took only part of this: its download speed is %s and its upload speed %s.", client.Name, speed(after.Limits.Down), speed(after.Limits.Up)).
				Fix("Set the other limit by itself."),
		}
	}
	return nil
}

func speed(bytes int64) string {
	if bytes == 0 {
		return "unlimited"
	}
	return fmt.Sprintf("%d kB/s", media.Kilobytes(bytes))
}

// sameLimit allows for the clients that keep limits in whole KiB.
func sameLimit(a, b int64) bool { return (a == 0) == (b == 0) && max(a-b, b-a) <= 512 }

// HoldQueue pauses or resumes a Usenet client's whole queue.
func (p *Planner) HoldQueue(usenet stack.Member[media.UsenetClient], paused bool) error {
	client := asDownloadClient(usenet)
	now, err := p.facts.ClientStatus(client)
	if err != nil {
		return err
	}

	step := p.Change.Add(gate.NewStep(client.Instance, "queue", pauseVerb(paused)))
	step.Say(gate.Consequential, "%s the whole queue.", pauseVerb(paused))
	step.Before = pauseState{Paused: now.Paused}
	step.After = pauseState{Paused: paused}
	step.Undo = media.UndoQueueHold(paused)

	asAsked := func(status media.ClientStatus) bool { return status.Paused == paused }
	setStatus(step, client, now, asAsked, func(ctx context.Context) error { return usenet.Client.HoldQueue(ctx, paused) })
	return nil
}

// Magnet is a magnet link that has been checked, and the category that it goes into.
type Magnet struct {
	download.Magnet
	link     string
	category string
}

// ParseMagnet checks a link and a category, which may be blank.
func ParseMagnet(link, category string) (Magnet, error) {
	parsed, err := download.ParseMagnet(link)
	if err != nil {
		return Magnet{}, err
	}
	// A client may make a folder of the category.
	if strings.Trim(strings.ToLower(category), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return Magnet{}, fault.New(fault.InvalidInput, "category has a character that not every client takes.").Fix("Use only letters, digits, - and _.")
	}
	return Magnet{Magnet: parsed, link: link, category: category}, nil
}

// AddMagnet starts a torrent.
func (p *Planner) AddMagnet(torrents stack.Member[media.TorrentClient], magnet Magnet) (*gate.Step, error) {
	found, err := torrents.Client.FindTransfers(p.ctx, []string{magnet.Hash})
	if err != nil {
		return nil, err
	}

	t := Transfer{Client: asDownloadClient(torrents), Transfer: &media.Transfer{ID: magnet.Hash, Name: magnet.Name}}
	step := p.addTransferStep(t, "add")
	if len(found) > 0 {
		step.Say(gate.Informational, "%q is in %s already.", found[0].Name, torrents.Name)
		return step, nil
	}

	name := "no name"
	if magnet.Name != "" {
		name = fmt.Sprintf("the name %q", magnet.Name)
	}
	place := ""
	if magnet.category != "" {
		place = ", into the category " + magnet.category
	}
	step.Say(gate.Irreversible, "Download and share a torrent whose link gives %s and %s%s. Its size and real contents are unknown, and its peers will see the client's address.",
		name, media.Count(magnet.Trackers, "tracker"), place)
	step.Depend("link", magnet.link)

	step.Send = func(ctx context.Context) error { return torrents.Client.AddMagnet(ctx, magnet.link, magnet.category) }
	step.Holds = t.reads(func(now *media.Transfer) bool { return now != nil })
	step.Confirm = t.reads(func(now *media.Transfer) bool {
		return now != nil && (magnet.category == "" || strings.EqualFold(now.Category, magnet.category))
	})
	return step, nil
}
