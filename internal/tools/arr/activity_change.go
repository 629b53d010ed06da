package arr

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

func activityChangeTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "arr_activity_change", Selector: "intent",
		Doc: "Reject a past download, or allow a blocklisted release again. Takes refs from arr_activity_query view history or blocklist.",
		Operations: []*catalog.Operation{
			change(catalog.Spec{Name: "mark_history_failed", Doc: "his_ refs of grabbed events", Apps: managers, Risk: gate.Destructive}, prepareMarkFailed),
			change(catalog.Spec{Name: "remove_blocklist_record", Doc: "blk_ refs", Apps: managers, Risk: gate.Write}, prepareUnblock),
		},
	}
}

type markFailedArgs struct {
	Records []string `json:"records" arg:"required ref=his"`
	onInstance
}

func prepareMarkFailed(ctx context.Context, d *draft, in *markFailedArgs) error {
	settings, err := d.arr.Redownload(ctx)
	known := err == nil
	if !known {
		d.warn("Whether a new search follows is unknown: %s", fault.From(err).Message)
	}
	d.Depend("redownload settings", known, settings)
	for _, token := range in.Records {
		h := d.held[token]
		grab, err := d.grabBehind(ctx, h)
		if err != nil {
			if err := refuse(d.step(subjectOf("history", h.id), "fail", token), err); err != nil {
				return err
			}
			continue
		}
		d.Depend(subjectOf("history", grab.ID), grab.Type, grab.Name, grab.Date, grab.TitleID)
		// A season pack has a row for each episode, and failing one fails them all.
		step, isNew := d.stepFor(releaseSubject(grab.Name), fmt.Sprint("fail ", grab.latestID), token)
		if !isNew {
			continue
		}
		d.effect(step, gate.Irreversible, "Mark the whole download %q of %q as failed and blocklist it. If it is still in the client, the app may remove it and its data.",
			grab.Name, grab.TitleName)
		d.effect(step, gate.Consequential, "A new search for %q %s follow.", grab.TitleName, searchFollows(known, settings, grab.Interactive))
		if grab.failures > 0 {
			step.Warnings = []string{"This download has failed before; marking it again adds another blocklist record."}
		}
		d.send(step, func(ctx context.Context) error { return d.arr.MarkFailed(ctx, grab.ID) })
		step.Confirm = func(ctx context.Context) (bool, error) {
			now, err := d.grabBehind(ctx, h)
			return now.failures > grab.failures, err
		}
	}
	return nil
}

func searchFollows(known bool, settings media.Redownload, interactive *bool) string {
	switch {
	case !known || settings.Automatic && !settings.AfterInteractive && interactive == nil:
		return "may"
	case settings.Automatic && (settings.AfterInteractive || !*interactive):
		return "will"
	}
	return "will not"
}

// pastGrab is a grabbed event, with what history says of its whole download.
type pastGrab struct {
	media.Event
	// latestID is the same for a pack's rows, and new when the torrent is grabbed again.
	latestID int
	failures int
}

func (d *draft) grabBehind(ctx context.Context, h *handle) (grab pastGrab, err error) {
	var events []media.Event
	grab.Event, err = seek(ctx, d.task, "history record", func(ctx context.Context, number, size int) (page media.Page[media.Event], err error) {
		if h.titleID > 0 {
			page.Records, err = d.arr.HistoryOf(ctx, h.titleID)
		} else {
			page, err = d.arr.History(ctx, number, size)
		}
		events = append(events, page.Records...)
		return page, err
	}, func(e media.Event) bool { return e.ID == h.id })
	if err == nil && grab.Type != "grabbed" {
		err = fault.New(fault.Conflict, "That is a %s event, and only a grab can be marked failed.", grab.Type).Fix("Use the grabbed event with the same downloadIdentity.")
	}
	for _, e := range events {
		switch {
		case e.Identity != grab.Identity || grab.Identity == "" && e.Name != grab.Name:
		case e.Type == "download_failed":
			grab.failures++
		case e.Type == "grabbed" && (grab.Identity != "" || e.ID == grab.ID):
			grab.latestID = max(grab.latestID, e.ID)
		}
	}
	return grab, err
}

type unblockArgs struct {
	Records []string `json:"records" arg:"required ref=blk"`
	onInstance
}

func prepareUnblock(ctx context.Context, d *draft, in *unblockArgs) error {
	for _, token := range in.Records {
		h := d.held[token]
		step := d.step(subjectOf("blocklist", h.id), "remove", token)
		// The app answers 200 for any id, so only reading tells.
		blocked, err := d.blockedBehind(ctx, h)
		if err != nil {
			if err := refuse(step, err); err != nil {
				return err
			}
			continue
		}
		d.Depend(step.Subject, blocked.Name, blocked.Date, blocked.TitleID)
		d.effect(step, gate.Consequential, "Allow the release %q to be downloaded again. No media is deleted.", blocked.Name)
		d.send(step, func(ctx context.Context) error { return d.arr.Unblock(ctx, h.id) })
		step.Before, step.SafeToRepeat = blocked.Name, true
		step.Confirm = func(ctx context.Context) (bool, error) { return fault.Gone(d.blockedBehind(ctx, h)) }
	}
	return nil
}

func (d *draft) blockedBehind(ctx context.Context, h *handle) (media.Blocked, error) {
	titleIDs := lists.Where([]int{h.titleID}, func(id int) bool { return id > 0 })
	return seek(ctx, d.task, "blocklist record", func(ctx context.Context, number, size int) (media.Page[media.Blocked], error) {
		return d.arr.Blocklist(ctx, titleIDs, number, size)
	}, func(b media.Blocked) bool { return b.ID == h.id })
}

// seek finds a record among the newest thousand of a list that the app pages.
func seek[T any](ctx context.Context, t *task, noun string, read func(context.Context, int, int) (media.Page[T], error), wanted func(T) bool) (found T, err error) {
	const pages, size = 10, 100
	for number := 1; number <= pages; number++ {
		page, err := read(ctx, number, size)
		if err != nil {
			return found, err
		}
		if at := slices.IndexFunc(page.Records, wanted); at >= 0 {
			return page.Records[at], nil
		}
		if number*size >= page.Total {
			return found, t.arr.Gone(noun)
		}
	}
	return found, fault.New(fault.Conflict, "That %s is not among the newest %d, so it cannot be checked.", noun, pages*size).Fix("Change it in %s itself.", t.arr.App.Title)
}
