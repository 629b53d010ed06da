package downloader

import (
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/pvr"
	"bosun/internal/sim/rest"
)

// Source is an *arr that hands downloads to the client. It never calls the client, so the two locks cannot cross.
type Source interface {
	Handovers() []pvr.Handover
	Steer(id, status string)
	Withdraw(id string, withData bool)
}

// link ties an item to an *arr's download.
type link struct {
	source Source
	id     string
	// status is the last that both sides agreed on.
	status  string
	tracked bool
}

// statuses is each phase as a Source words it.
var statuses = [...]string{
	Running: "downloading", Stalled: "warning", Waiting: "queued", Checking: "queued", NoMetadata: "metadata", Unpacking: "downloading", Failed: "error",
}

// pull brings in what the *arrs have grabbed, moved on or removed.
func (w *World) pull() {
	for _, source := range w.sources {
		linked := map[string]*Item{}
		for _, i := range w.Items {
			if i.link != nil && i.link.source == source {
				linked[i.link.id] = i
			}
		}
		for _, h := range source.Handovers() {
			if (h.Protocol == "usenet") != w.usenet {
				continue
			}
			i := linked[h.ID]
			if delete(linked, h.ID); i == nil {
				i = w.receive(source, h)
			}
			w.follow(i, h)
		}
		for _, gone := range linked {
			w.Items = slices.DeleteFunc(w.Items, func(i *Item) bool { return i == gone })
			w.Erase(gone)
		}
	}
}

func (w *World) receive(source Source, h pvr.Handover) *Item {
	item := Item{
		ID: h.ID, Name: h.Name, Category: h.Category, SavePath: path.Dir(h.Path), ContentPath: h.Path,
		Size: h.Size, Left: h.Left, Added: h.Added, link: &link{source: source, id: h.ID},
	}
	if !w.usenet {
		item.ID, item.Private = strings.ToLower(h.ID), h.Private
		item.RatioGoal = rest.If(h.Private, 1.5, 0) // The *arrs pass on the indexer's seed ratio.
	}
	return w.Add(item)
}

func (w *World) follow(i *Item, h pvr.Handover) {
	// Once it has left the *arr's queue unfinished, the client moves it on alone.
	if h.Tracked || h.Left == 0 {
		w.advance(i, h.Left)
	}
	if h.Status != i.link.status {
		i.Paused, i.Phase = h.Status == "paused", Running
		for phase, status := range statuses {
			if status == h.Status {
				i.Phase, i.Error = Phase(phase), rest.If(Phase(phase) == Failed, h.Failure, "")
				break
			}
		}
	}
	i.link.status, i.link.tracked = h.Status, h.Tracked
	if w.usenet && h.Failure != "" && !h.Tracked && !i.Done() {
		i.Phase, i.Error = Failed, h.Failure
	}
}

// push tells the *arrs what was paused, resumed or stalled here.
func (w *World) push() {
	for _, i := range w.Items {
		if i.link == nil || !i.link.tracked || i.link.status == "completed" {
			continue
		}
		status := rest.If(i.Paused || w.Held, "paused", statuses[i.Phase])
		if status != i.link.status {
			i.link.status = status
			i.link.source.Steer(i.link.id, status)
		}
	}
}
