package ops

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// MarkFailed fails the whole download behind a grab in the history, and blocklists its release.
// titleID is 0 if the record has none. The rows of one season pack get one step.
func (p *Planner) MarkFailed(arr *stack.Arr, recordID, titleID int) (*gate.Step, error) {
	grab, err := readGrab(p.ctx, arr, recordID, titleID)
	if err != nil {
		return p.Refuse(arr, Subject("history", recordID), err)
	}

	step := gate.NewStep(arr.Instance, releaseSubject(grab.Name), fmt.Sprint("fail ", grab.latestID))
	if same, ok := lists.Find(p.Change.Steps, func(other *gate.Step) bool { return other.Key == step.Key }); ok {
		return same, nil
	}
	p.Change.Add(step)

	settings, err := p.facts.Redownload(arr)
	if err != nil {
		p.Change.Warn("Whether a new search follows is unknown: %s", fault.From(err).Message)
	}
	follows := searchFollows(err == nil, settings, grab.Interactive)
	if follows != "will not" {
		p.warnOfOutages(arr)
	}

	step.Label = grab.Name
	step.Touches = []string{titleSubject(arr, grab.TitleID)}
	step.Say(gate.Irreversible, "Mark the whole download %q of %q as failed and blocklist it. If it is still in the client, the app may remove it and its data.",
		grab.Name, grab.TitleName)
	step.Say(gate.Consequential, "A new search for %q %s follow.", grab.TitleName, follows)
	step.Depend("redownload settings", follows)
	step.Depend(Subject("history", grab.ID), grab.Type, grab.Name, grab.Date, grab.TitleID)
	if grab.failures > 0 {
		step.Warn("This download has failed before; marking it again adds another blocklist record.")
	}

	origin := media.Origin{Protocol: grab.Details.Protocol, Indexer: grab.Details.Indexer}
	told := p.weighDownload(step, arr, media.Download{Name: grab.Name, ClientID: grab.ClientID, Origin: origin})
	step.Guard = func(ctx context.Context) error { return p.recheckLosses(ctx, []weighedLoss{told}) }

	step.Send = func(ctx context.Context) error { return arr.MarkFailed(ctx, grab.ID) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		now, err := readGrab(ctx, arr, recordID, titleID)
		return now.failures > grab.failures, err
	}
	return step, nil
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

func readGrab(ctx context.Context, arr *stack.Arr, recordID, titleID int) (pastGrab, error) {
	var events []media.Event
	read := func(number, size int) (page media.Page[media.Event], err error) {
		if titleID > 0 {
			page.Records, err = arr.HistoryOf(ctx, titleID)
		} else {
			page, err = arr.History(ctx, number, size)
		}
		events = append(events, page.Records...)
		return page, err
	}

	event, err := seek(arr, "history record", read, func(event media.Event) bool { return event.ID == recordID })
	if err != nil {
		return pastGrab{}, err
	}
	if event.Type != "grabbed" {
		return pastGrab{}, fault.New(fault.Conflict, "That is a %s event, and only a grab can be marked failed.", event.Type).
			Fix("Use the grabbed event with the same downloadIdentity.")
	}

	grab := pastGrab{Event: event}
	for _, other := range events {
		switch {
		case other.Identity != grab.Identity || grab.Identity == "" && other.Name != grab.Name:
		case other.Type == "download_failed":
			grab.failures++
		case other.Type == "grabbed" && (grab.Identity != "" || other.ID == grab.ID):
			grab.latestID = max(grab.latestID, other.ID)
		}
	}
	return grab, nil
}

// Unblock allows a blocklisted release again. titleID is 0 if the record has none.
func (p *Planner) Unblock(arr *stack.Arr, recordID, titleID int) (*gate.Step, error) {
	var titleIDs []int
	if titleID > 0 {
		titleIDs = []int{titleID}
	}
	// The app answers 200 for any id, so only reading tells.
	find := func(ctx context.Context) (media.Blocked, error) {
		read := func(number, size int) (media.Page[media.Blocked], error) {
			return arr.Blocklist(ctx, titleIDs, number, size)
		}
		return seek(arr, "blocklist record", read, func(blocked media.Blocked) bool { return blocked.ID == recordID })
	}

	step := p.addStep(arr, Subject("blocklist", recordID), "remove")
	blocked, err := find(p.ctx)
	if err != nil {
		return refuse(step, err)
	}

	step.Label = blocked.Name
	step.Touches = []string{titleSubject(arr, blocked.TitleID)}
	step.Say(gate.Consequential, "Allow the release %q to be downloaded again. No media is deleted.", blocked.Name)
	step.Depend(step.Subject, blocked.Name, blocked.Date, blocked.TitleID)
	step.Before = blocked.Name
	step.SafeToRepeat = true
	step.Send = func(ctx context.Context) error { return arr.Unblock(ctx, recordID) }
	step.Confirm = func(ctx context.Context) (bool, error) { return fault.Gone(find(ctx)) }
	return step, nil
}

// seek finds a record among the newest thousand of a list that the app pages.
func seek[T any](arr *stack.Arr, noun string, read func(number, size int) (media.Page[T], error), wanted func(T) bool) (found T, err error) {
	const pages, size = 10, 100
	for number := 1; number <= pages; number++ {
		page, err := read(number, size)
		if err != nil {
			return found, err
		}
		if at := slices.IndexFunc(page.Records, wanted); at >= 0 {
			return page.Records[at], nil
		}
		if number*size >= page.Total {
			return found, arr.Gone(noun)
		}
	}
	return found, fault.New(fault.Conflict, "That %s is not among the newest %d, so it cannot be checked.", noun, pages*size).
		Fix("Change it in %s itself.", arr.App.Title)
}
