package ops

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// MaxRemovals keeps a request short: the app removes them from the client one by one.
const MaxRemovals = 100

// QueueRemoval takes downloads of one instance off its queue, in one request.
type QueueRemoval struct {
	media.Removal
	// Downloads are at most MaxRemovals, with what their clients know.
	Downloads []diagnose.Download
	// Group, if set, says what they have in common, as "3 dead torrents". They are then told together, and Named of them by name.
	Group string
	Named int
	// Note is a sentence to add to a group's headline.
	Note string
	// Surplus is set when they go because the library has files for all of them.
	Surplus bool
}

// Removed is the removal of downloads from a queue.
type Removed struct {
	Step *gate.Step
	// Headline is a group's effect without the names.
	Headline string
}

func removalVerb(how media.Removal, keys []string) string { return "remove " + gate.Digest(how, keys) }

// RefuseRemoval is the step for a download that cannot be removed, under the key that its removal has.
func (p *Planner) RefuseRemoval(arr *stack.Arr, name, key string, how media.Removal, why error) *gate.Step {
	step := p.addStep(arr, releaseSubject(name), removalVerb(how, []string{key}))
	step.Refusal = fault.From(why)
	return step
}

// RemoveEachFromQueue gives each download a step of its own, in their order.
func (p *Planner) RemoveEachFromQueue(arr *stack.Arr, downloads []media.Download, how media.Removal) []*gate.Step {
	located := lists.Map(downloads, func(download media.Download) diagnose.Download { return diagnose.Download{Download: download} })
	if how.FromClient {
		p.facts.FindInClients(located)
	}
	return lists.Map(located, func(download diagnose.Download) *gate.Step {
		return p.RemoveFromQueue(arr, QueueRemoval{Removal: how, Downloads: []diagnose.Download{download}}).Step
	})
}

// RemoveFromQueue removes downloads through the instance that tracks them.
func (p *Planner) RemoveFromQueue(arr *stack.Arr, removal QueueRemoval) Removed {
	unreleased := func(download diagnose.Download) bool { return download.Unreleased(p.now()) }
	if removal.SearchAgain && slices.ContainsFunc(removal.Downloads, unreleased) {
		removal.SearchAgain = false
		p.Change.Warn("What is not out yet is not searched for again, since anything found would be a fake.")
	}
	if removal.SearchAgain {
		p.warnOfOutages(arr)
	}

	first := removal.Downloads[0]
	keys := lists.Map(removal.Downloads, func(download diagnose.Download) string { return download.Key })
	step := p.addStep(arr, releaseSubject(first.Name), removalVerb(removal.Removal, keys))
	step.Label = cmp.Or(removal.Group, first.Name)

	var losses []weighedLoss
	going := goingTorrents(removal.Downloads)
	for _, download := range removal.Downloads {
		step.Touches = lists.AppendNew(step.Touches, releaseSubject(download.Name), titleSubject(arr, download.TitleID))
		dependOnQueued(step, download.Download)

		if removal.FromClient && !download.Pending {
			told := p.weigh(queuedRemoval(arr, download), going)
			told.bind(step)
			losses = append(losses, told)
		}
	}

	removed := Removed{Step: step}
	if removal.Group == "" {
		describeRemoval(step, first.Download, removal.Removal, losses)
		step.Before = first.Evidence.Status
	} else {
		removed.Headline = describeGroupRemoval(step, removal, losses)
		step.Before = lists.Map(removal.Downloads, func(download diagnose.Download) string { return download.Name })
	}

	// One row stands for a whole season pack; its siblings would answer 404 afterwards.
	var rows []int
	step.Guard = func(ctx context.Context) (err error) {
		if err := p.recheckLosses(ctx, losses); err != nil {
			return err
		}
		if removal.Surplus {
			if err := p.recheckSurplus(ctx, arr, removal.Downloads); err != nil {
				return err
			}
		}
		rows, err = p.recheckQueue(ctx, arr, removal.Downloads)
		return err
	}
	step.Send = func(ctx context.Context) error {
		if removal.Group == "" {
			return arr.RemoveDownload(ctx, rows[0], removal.Removal)
		}
		return arr.RemoveDownloads(ctx, rows, removal.Removal)
	}
	// A torrent that is grabbed again comes back under the same id.
	step.Holds = func(ctx context.Context) (bool, error) { return p.leftQueue(ctx, arr, removal.Downloads) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		staying, err := p.stillQueued(ctx, arr, removal.Downloads)
		if err != nil || len(staying) == len(removal.Downloads) {
			return false, err
		}
		if len(staying) > 0 {
			return false, partlyRemoved(arr, len(removal.Downloads), staying)
		}
		return p.leftClients(ctx, arr, losses)
	}
	return removed
}

func goingTorrents(downloads []diagnose.Download) (keys []string) {
	for _, download := range downloads {
		if download.Transfer != nil {
			keys = append(keys, media.Holder{Client: download.Client.Name, Transfer: download.Transfer}.Key())
		}
	}
	return keys
}

func dependOnQueued(step *gate.Step, download media.Download) {
	step.Depend("queue/"+gate.Digest(download.Key), phaseOf(download), download.TitleID, media.EpisodeIDs(download.Episodes))
}

// phaseOf is how far a download has come, leaving out what ticks.
func phaseOf(download media.Download) string {
	state := download.Evidence.TrackedState
	// The app tries a blocked download again at each look at its clients, and calls it pending meanwhile.
	if state == "import_blocked" {
		state = "import_pending"
	}
	return download.Evidence.Status + " " + state
}

// recheckQueue returns a row of each download, unless one has left the queue or moved on, as a stalled torrent that revives does.
func (p *Planner) recheckQueue(ctx context.Context, arr *stack.Arr, downloads []diagnose.Download) (rows []int, err error) {
	queue, err := p.facts.Again(ctx).Queue(arr)
	if err != nil {
		return nil, err
	}

	for _, before := range downloads {
		now, queued := findQueued(queue, before.Key)
		if !queued {
			return nil, changedMeanwhile(before.Name, "it has left the queue")
		}
		if phaseOf(now) != phaseOf(before.Download) {
			return nil, changedMeanwhile(before.Name, "its status has become "+strings.TrimSpace(phaseOf(now)))
		}
		rows = append(rows, now.RowIDs[0])
	}
	return rows, nil
}

// recheckSurplus fails if the library has lost a file that one of the downloads could replace.
func (p *Planner) recheckSurplus(ctx context.Context, arr *stack.Arr, downloads []diagnose.Download) error {
	reader := p.facts.Again(ctx)
	for _, download := range downloads {
		now, err := reader.WithLibraryFiles(arr, download.Download)
		if err != nil {
			return err
		}
		if !now.AllOnDisk() {
			return changedMeanwhile(download.Name, "the library has lost a file that it holds")
		}
	}
	return nil
}

func findQueued(queue []media.Download, key string) (media.Download, bool) {
	return lists.Find(queue, func(download media.Download) bool { return download.Key == key })
}

func (p *Planner) leftQueue(ctx context.Context, arr *stack.Arr, downloads []diagnose.Download) (bool, error) {
	staying, err := p.stillQueued(ctx, arr, downloads)
	return err == nil && len(staying) == 0, err
}

// stillQueued names the downloads that are not gone, apart from those that have changed where history tells why.
func (p *Planner) stillQueued(ctx context.Context, arr *stack.Arr, downloads []diagnose.Download) (names []string, err error) {
	queue, err := p.facts.Again(ctx).Queue(arr)
	if err != nil {
		return nil, err
	}

	for _, before := range downloads {
		now, queued := findQueued(queue, before.Key)
		if !queued {
			continue
		}
		if now.Evidence.TrackedState == before.Evidence.TrackedState || before.TitleID == 0 {
			names = append(names, before.Name)
			continue
		}

		events, err := arr.HistoryOf(ctx, before.TitleID)
		if err != nil {
			return nil, err
		}
		latest, _ := lists.Find(events, func(event media.Event) bool { return event.Identity == before.Origin.Identity })
		if latest.Type != "download_failed" && latest.Type != "download_ignored" {
			names = append(names, before.Name)
		}
	}
	return names, nil
}

func partlyRemoved(arr *stack.Arr, all int, staying []string) *gate.Partly {
	return &gate.Partly{
		Failure: fault.New(fault.PartialFailure, "%s removed %d of the %d. These are still in its queue: %s.", arr.Name, all-len(staying), all, media.Quoted(staying)).
			Fix("See %s's log for the cause, then try again.", arr.App.Title),
	}
}

// leftClients reads whether the clients that bosun sees have let the downloads go.
func (p *Planner) leftClients(ctx context.Context, arr *stack.Arr, losses []weighedLoss) (bool, error) {
	now, err := p.findAgain(ctx, losses)
	if err != nil {
		return false, err
	}

	for i, told := range losses {
		if before := told.removal.Transfer; before != nil && !isRemoved(before, now[i]) {
			return false, &gate.Partly{
				Failure: fault.New(fault.PartialFailure, "%s has dropped %q from its queue, but it is still in %s.", arr.Name, before.Name, told.removal.Client).
					Fix("Remove it with downloads_change, and see %s's log for the cause.", arr.App.Title),
			}
		}
	}
	return true, nil
}

// GrabHeld downloads a release that the app is holding back.
func (p *Planner) GrabHeld(arr *stack.Arr, download media.Download) *gate.Step {
	step := p.addStep(arr, releaseSubject(download.Name), "grab "+gate.Digest(download.Key))
	step.Label = download.Name
	step.Say(gate.Consequential, "Download the held release %s now.", describeDownload(download))
	dependOnQueued(step, download)

	step.Before = download.Evidence.Status
	step.AnswerIsProof = true
	step.Send = func(ctx context.Context) error { return arr.GrabPending(ctx, download.RowIDs[0]) }
	step.Confirm = func(ctx context.Context) (bool, error) {
		return p.leftQueue(ctx, arr, []diagnose.Download{{Download: download}})
	}
	return step
}

// LeaveToImport is a step that sends nothing, and tells how to import a finished download by hand.
func (p *Planner) LeaveToImport(arr *stack.Arr, download media.Download) *gate.Step {
	step := p.addStep(arr, releaseSubject(download.Name), "leave "+gate.Digest(download.Key))
	step.Say(gate.Informational, "Leave %s to be imported by hand.", describeDownload(download))
	step.Warn("Nothing is sent. Call arr_import_inspect with source queue_item and this reference.")
	dependOnQueued(step, download)
	return step
}
