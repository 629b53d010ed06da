package downloads

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"bosun/internal/apps/download"
	"bosun/internal/catalog"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// onClient proposes a change to the one client with the capability T that instance leaves.
func onClient[T media.DownloadClient](c *catalog.Call, instance string, plan func(context.Context, *gate.Change, client, T) error) (*catalog.Proposal, error) {
	m, err := stack.One(stack.Having[T](c.Stack), instance)
	if err != nil {
		return nil, err
	}
	return &catalog.Proposal{Targets: []config.Instance{m.Instance}, Present: catalog.Reported, Prepare: func(ctx context.Context) (*gate.Change, error) {
		change := &gate.Change{}
		return change, plan(ctx, change, client{Instance: m.Instance, Client: m.Client}, m.Client)
	}}, nil
}

// settle makes step send, unless the client's status is already as wanted.
func settle(step *gate.Step, m client, now media.ClientStatus, wanted func(media.ClientStatus) bool, send func(context.Context) error) {
	if wanted(now) {
		step.Effects[0].Severity = gate.Informational
		return
	}
	step.Holds = func(ctx context.Context) (bool, error) {
		later, err := m.Client.ClientStatus(ctx)
		return wanted(later), err
	}
	step.Send, step.Confirm, step.SafeToRepeat = send, step.Holds, true
}

type limitsInput struct {
	instanceInput
	Down *int `json:"downKBps" arg:"min=0 max=2000000" doc:"0 is unlimited"`
	Up   *int `json:"upKBps" arg:"min=0 max=2000000"`
}

func speed(bytes int64) string {
	if bytes == 0 {
		return "unlimited"
	}
	return fmt.Sprintf("%d kB/s", kilobytes(bytes))
}

// sameLimit allows for the clients that keep limits in whole KiB.
func sameLimit(a, b int64) bool { return (a == 0) == (b == 0) && max(a-b, b-a) <= 512 }

func setSpeedLimits(c *catalog.Call, in *limitsInput) (*catalog.Proposal, error) {
	if in.Down == nil && in.Up == nil {
		return nil, fault.New(fault.InvalidInput, "set_speed_limits needs downKBps, upKBps or both.").Fix("Give kilobytes a second, or 0 for no limit.")
	}
	return onClient(c, in.Instance, func(ctx context.Context, change *gate.Change, m client, _ media.DownloadClient) error {
		if in.Up != nil && *in.Up > 0 && m.Client.Protocol() == media.Usenet {
			return fault.New(fault.InvalidInput, "%s uploads nothing, so it has no upload limit.", m.Name).Fix("Leave upKBps out.")
		}
		now, err := m.Client.ClientStatus(ctx)
		if err != nil {
			return err
		}
		limits := now.Limits
		var parts []string
		set := func(direction string, limit *int64, asked *int) {
			if asked != nil {
				parts = append(parts, fmt.Sprintf("%s speed to %s (now %s)", direction, speed(int64(*asked)*1000), speed(*limit)))
				*limit = int64(*asked) * 1000
			}
		}
		set("download", &limits.Down, in.Down)
		set("upload", &limits.Up, in.Up)
		step := addStep(change, m, fmt.Sprint(limits), "limits", gate.Consequential, "Set "+strings.Join(parts, " and ")+".")
		if now.Alternative {
			step.Warnings = []string{"The alternative limits are in force, so those are the ones that change."}
		}
		change.Depend("limits", now.Limits, now.Alternative)
		step.Before, step.After = now.Limits, limits
		settle(step, m, now, func(s media.ClientStatus) bool {
			return sameLimit(s.Limits.Down, limits.Down) && sameLimit(s.Limits.Up, limits.Up)
		},
			func(ctx context.Context) error { return m.Client.SetSpeedLimits(ctx, limits) })
		// A client may take the two limits one by one, so not finding both does not show that neither was set.
		step.SafeToRepeat = in.Down == nil || in.Up == nil
		return nil
	})
}

func holdQueue(paused bool) func(*catalog.Call, *instanceInput) (*catalog.Proposal, error) {
	verb := "Resume"
	if paused {
		verb = "Pause"
	}
	return func(c *catalog.Call, in *instanceInput) (*catalog.Proposal, error) {
		return onClient(c, in.Instance, func(ctx context.Context, change *gate.Change, m client, usenet media.UsenetClient) error {
			now, err := usenet.ClientStatus(ctx)
			if err != nil {
				return err
			}
			step := addStep(change, m, strings.ToLower(verb), "queue", gate.Consequential, verb+" the whole queue.")
			step.Before, step.After, step.Undo = pauseState{now.Paused}, pauseState{paused}, media.UndoQueueHold(paused)
			settle(step, m, now, func(s media.ClientStatus) bool { return s.Paused == paused },
				func(ctx context.Context) error { return usenet.HoldQueue(ctx, paused) })
			return nil
		})
	}
}

type magnetInput struct {
	instanceInput
	Magnet   string `json:"magnet" arg:"required len=8192" doc:"a magnet: link"`
	Category string `json:"category" arg:"len=60"`
}

func addMagnet(c *catalog.Call, in *magnetInput) (*catalog.Proposal, error) {
	magnet, err := download.ParseMagnet(in.Magnet)
	if err != nil {
		return nil, err
	}
	// A client may make a folder of the category.
	if strings.Trim(strings.ToLower(in.Category), "abcdefghijklmnopqrstuvwxyz0123456789-_") != "" {
		return nil, fault.New(fault.InvalidInput, "category has a character that not every client takes.").Fix("Use only letters, digits, - and _.")
	}
	return onClient(c, in.Instance, func(ctx context.Context, change *gate.Change, m client, torrents media.TorrentClient) error {
		found, err := torrents.FindTransfers(ctx, []string{magnet.Hash})
		if err != nil {
			return err
		}
		t := target{client: m, Transfer: &media.Transfer{ID: magnet.Hash}}
		t.reference = referenceTo(c, m.Name, t.Transfer)
		if len(found) > 0 {
			t.step(change, "add", gate.Informational, fmt.Sprintf("%q is in %s already.", found[0].Name, m.Name))
			return nil
		}
		name, place := "no name", ""
		if magnet.Name != "" {
			name = "the name " + strconv.Quote(magnet.Name)
		}
		if in.Category != "" {
			place = ", into the category " + in.Category
		}
		step := t.step(change, "add", gate.Irreversible, fmt.Sprintf(
			"Download and share a torrent whose link gives %s and %s%s. Its size and real contents are unknown, and its peers will see the client's address.",
			name, media.Count(magnet.Trackers, "tracker"), place))
		change.Depend("link", in.Magnet)
		step.Send = func(ctx context.Context) error { return torrents.AddMagnet(ctx, in.Magnet, in.Category) }
		step.Holds = t.check(func(now *media.Transfer) bool { return now != nil })
		step.Confirm = t.check(func(now *media.Transfer) bool { return now != nil && strings.EqualFold(now.Category, in.Category) })
		return nil
	})
}
