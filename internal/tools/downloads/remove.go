package downloads

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

type removeInput struct {
	chosenInput
	DeleteData bool `json:"deleteData" doc:"also erase its files"`
}

func remove(c *catalog.Call, in *removeInput) (*catalog.Proposal, error) {
	return onTransfers(c, in.Downloads, func(ctx context.Context, change *gate.Change, targets []target) error {
		var others swarm
		if in.DeleteData && slices.ContainsFunc(targets, func(t target) bool { return t.Protocol == media.Torrent }) {
			others = readSwarm(ctx, c)
		}
		stakes := readStakes(ctx, c.Stack, in.DeleteData)
		var erased []target
		var count int
		var bytes int64
		for _, t := range targets {
			erases := t.client.Client.RemovalErases(*t.Transfer, in.DeleteData)
			summary := fmt.Sprintf("Remove %s and %s", t.label(), fate(t, erases, in.DeleteData))
			if t.Protocol == media.Torrent {
				summary += " " + seedingWords(t.Transfer)
				if erases {
					summary += sharers(change, t, targets, others)
				}
			}
			summary += atStake(change, t, erases, stakes)
			step := t.step(change, fmt.Sprintf("remove history=%t erase=%t", t.InHistory, erases), gate.Irreversible, summary)
			if step.Refusal = cannotRemove(t, erases && !in.DeleteData); step.Refusal != nil {
				continue
			}
			// The goals and not the ratio or the seed time, which only ever move towards them.
			change.Depend(t.client.Name+" "+t.ID, t.ContentPath, t.Size, t.Complete(), t.Private, t.Complete() && t.Stopped(), t.RatioGoal, t.SeedSecondsGoal)
			step.Send = func(ctx context.Context) error {
				return t.client.Client.RemoveTransfer(ctx, *t.Transfer, in.DeleteData)
			}
			// NZBGet keeps a row in its history for a job that was removed from its queue.
			step.Confirm = t.check(func(now *media.Transfer) bool {
				return now == nil || !t.InHistory && now.InHistory && now.State == media.TransferFailed
			})
			step.Holds = t.check(func(now *media.Transfer) bool { return now == nil || now.InHistory != t.InHistory })
			count++
			if erases && !slices.ContainsFunc(erased, func(e target) bool { return media.SamePath(e.ContentPath, t.ContentPath) }) {
				erased, bytes = append(erased, t), bytes+t.Size
			}
		}
		change.Total = fmt.Sprintf("In all: %s removed, nothing erased.", media.Count(count, "download"))
		if len(erased) > 0 {
			change.Total = fmt.Sprintf("In all: %s removed, up to %s erased.", media.Count(count, "download"), media.Size(bytes))
			change.Warnings = append(change.Warnings, "A file with a hard link in a library stays there, and frees no space.")
		}
		return nil
	})
}

func cannotRemove(t target, erasesUnasked bool) *fault.Error {
	switch {
	case t.State == media.TransferProcessing:
		return fault.New(fault.Conflict, "%s is being repaired, unpacked or moved.", t.label()).Fix("Remove it once that has ended.")
	case erasesUnasked:
		return fault.New(fault.Conflict, "%s erases a failed job's files with its history row.", t.client.Name).Fix("Give deleteData true to accept that.")
	}
	return nil
}

// fate words what becomes of the files.
func fate(t target, erases, asked bool) string {
	switch {
	case !erases && asked:
		return fmt.Sprintf("keep its files (%s): %s does not erase what it has finished.", media.Size(t.Size), t.client.App.Title)
	case !erases:
		return "keep its files."
	case t.Complete():
		return fmt.Sprintf("erase its files (%s).", media.Size(t.Size))
	case t.Size == 0:
		return "erase whatever has arrived of it."
	}
	return fmt.Sprintf("erase what has arrived of its %s.", media.Size(t.Size))
}

// seedingWords words what a torrent's removal ends, for a person who is asked about it.
func seedingWords(t *media.Transfer) string {
	text := "It is unfinished."
	if t.Complete() {
		lead, time := "It stops seeding", "less than a day"
		if t.State != media.TransferSeeding {
			lead = "It is not seeding now, and ends"
		}
		if days := int(t.SeedSeconds / 86400); days > 0 {
			time = media.Count(days, "day")
		}
		text = fmt.Sprintf("%s at ratio %.1f after %s", lead, math.Floor(t.Ratio*10+1e-6)/10, time)
		if t.GoalUnmet() {
			text += ", short of its goal of " + goal(t)
		}
		text += "."
	}
	switch {
	case t.Private == media.PublicTorrent:
		return text + " It is public."
	case t.Private != media.PrivateTorrent:
		return text + " Its client cannot say whether it is private."
	case t.Complete() && goal(t) != "" && !t.GoalUnmet():
		return text + " It is private, and has met its goal of " + goal(t) + "."
	}
	return text + " It is private: its tracker may count this as a hit and run."
}

// swarm is the torrents of every client, and the clients that could not be asked.
type swarm struct {
	media.Sharing
	unread []string
}

func readSwarm(ctx context.Context, c *catalog.Call) (s swarm) {
	torrents := slices.DeleteFunc(clients(c), func(m client) bool { return m.Client.Protocol() != media.Torrent })
	for _, part := range stack.Gather(torrents, func(m client) ([]media.Transfer, error) { return m.Client.Transfers(ctx) }) {
		if part.Err != nil {
			s.unread = append(s.unread, part.From.Name)
			continue
		}
		for i := range part.Value {
			s.Add(part.From.Name, &part.Value[i])
		}
	}
	return s
}

// sharers names the torrents that would lose their files, in any client, and the clients that could not be asked.
func sharers(change *gate.Change, t target, removed []target, others swarm) (text string) {
	const named = 5
	var names, ids []string
	for _, name := range others.unread {
		text += fmt.Sprintf(" %s could not be read, so torrents there may use the same files.", name)
		ids = append(ids, name)
	}
	for _, other := range others.Sharers(t.client.Name, t.Transfer) {
		if slices.ContainsFunc(removed, func(r target) bool { return r.client.Name == other.Client && r.ID == other.ID }) {
			continue
		}
		name := fmt.Sprintf("%q in %s", other.Name, other.Client)
		if other.Private == media.PrivateTorrent {
			name += " (private)"
		}
		names, ids = append(names, name), append(ids, other.Key())
	}
	slices.Sort(names)
	change.Depend("sharing "+t.client.Name+" "+t.ID, ids)
	if count := len(names); count > 0 {
		if count > named {
			names = append(names[:named], "and more")
		}
		text = fmt.Sprintf(" %s with files in the same place, or of the same name, may lose them and stop seeding: %s.", media.Count(count, "other torrent"), strings.Join(names, ", ")) + text
	}
	return text
}
