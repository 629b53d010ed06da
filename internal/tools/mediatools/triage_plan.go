package mediatools

import (
	"fmt"
	"slices"

	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

const (
	// namesPerQuestion is shared out among the lines of the question.
	namesPerQuestion = 24
	shownNameCap     = 80
)

// batch is downloads of one group and instance that leave the queue in the same way.
type batch struct {
	arr *stack.Arr
	how media.Removal
	// searches is set when they are searched for, by the app if how says so and else by a step of ours.
	searches  bool
	decisions []*triage.Decision
}

func (t *triaging) plan() error {
	batches := t.batches()
	for _, b := range batches {
		t.addRemoval(b, max(namesPerQuestion/len(batches), 1))
	}

	for _, decision := range slices.Concat(t.groups...) {
		if decision.Action != triage.Import {
			continue
		}
		if err := t.addImport(decision); err != nil {
			return err
		}
	}

	t.planner.Change.Total = t.total()
	return nil
}

func (t *triaging) total() string {
	var removed, kept, blocklisted, imported int
	var erased int64
	for _, decision := range t.acting() {
		switch {
		case decision.Action == triage.Import:
			imported++
		case decision.Erase:
			removed++
			erased += decision.Progress.Size
		default:
			kept++
		}
		if decision.Blocklist {
			blocklisted++
		}
	}

	if removed+kept+imported == 0 {
		return ""
	}
	return fmt.Sprintf("In all: %d removed with up to %s erased, %d taken off the queue but kept in the client, %d of these blocklisted; %s started. No library file is deleted or replaced.",
		removed, media.Size(erased), kept, blocklisted, media.Count(imported, "import"))
}

// dependOn notes what a person agrees to. Speeds, peers, ratios and times tick, and count only through the decision.
func dependOn(step *gate.Step, d *triage.Decision) {
	step.Depend("decision/"+gate.Digest(d.Key), d.Cause, d.Action, d.Erase, d.Blocklist, d.Search, d.Progress.Size, d.OutputPath)
}

func (t *triaging) batches() (batches []*batch) {
	for _, group := range t.groups {
		var ofGroup []*batch
		for _, decision := range group {
			if !decision.Action.Removes() {
				continue
			}

			alone := t.batchOf(decision)
			open, found := lists.Find(ofGroup, func(b *batch) bool {
				return b.arr == alone.arr && b.how == alone.how && b.searches == alone.searches && len(b.decisions) < ops.MaxRemovals
			})
			if found {
				open.decisions = append(open.decisions, decision)
			} else {
				ofGroup = append(ofGroup, alone)
			}
		}
		batches = append(batches, ofGroup...)
	}
	return batches
}

func (t *triaging) batchOf(decision *triage.Decision) *batch {
	arr := t.Stack.Arr(decision.Manager.Name)
	searches := len(decision.Search) > 0
	// The app's own search is better, as it looks for a season pack, but it is for all of a download or none.
	byApp := searches && len(decision.Search) >= len(decision.Episodes) && t.searchesItself(arr)

	return &batch{
		arr:       arr,
		how:       media.Removal{FromClient: decision.Erase, Blocklist: decision.Blocklist, SearchAgain: byApp},
		searches:  searches,
		decisions: []*triage.Decision{decision},
	}
}

func (t *triaging) searchesItself(arr *stack.Arr) bool {
	settings, err := t.reader.Redownload(arr)
	return err == nil && settings.Automatic && settings.AfterInteractive
}

func (t *triaging) addRemoval(b *batch, named int) {
	removed := t.planner.RemoveFromQueue(b.arr, ops.QueueRemoval{
		Removal:   b.how,
		Downloads: lists.Map(b.decisions, func(decision *triage.Decision) diagnose.Download { return decision.Download }),
		Group:     b.group(),
		Note:      b.note(),
		Named:     named,
		Surplus:   b.decisions[0].Action == triage.Dismiss,
	})
	t.headlines[removed.Step] = removed.Headline
	for _, decision := range b.decisions {
		dependOn(removed.Step, decision)
	}

	if !b.searches || b.how.SearchAgain {
		return
	}
	targets := b.sought()
	search := t.planner.Search(b.arr, targets).Step
	search.Requires = []*gate.Step{removed.Step}
	t.headlines[search] = "Then search for their " + media.Count(len(targets), string(targets[0].Kind)) + "."
}

// group says what the downloads have in common.
func (b *batch) group() string {
	first := b.decisions[0]
	count := len(b.decisions)
	switch {
	case first.Action == triage.Purge:
		return media.Count(count, "download") + " holding malware"
	case first.Action == triage.Dismiss:
		return media.Count(count, "download") + " that the library does not need"
	case first.Kind == diagnose.Dead:
		return media.Count(count, "dead torrent")
	}
	return media.Count(count, "unusable download")
}

// note explains why less is done than one would expect, or is blank.
func (b *batch) note() string {
	switch {
	case b.how.Blocklist && !b.searches:
		return "No search follows: not out yet, or not monitored."
	case !b.how.Blocklist && b.decisions[0].Action == triage.Purge:
		return "What the app did not grab, it cannot blocklist."
	}
	return ""
}

// sought lists the films or episodes that the decisions want replaced, each once.
func (b *batch) sought() (targets []ops.Sought) {
	for _, decision := range b.decisions {
		if !decision.Series {
			film := ops.Sought{Kind: media.KindMovie, ID: decision.TitleID, TitleID: decision.TitleID, Name: decision.TitleName}
			targets = lists.AppendNew(targets, film)
			continue
		}

		for _, episode := range decision.Episodes {
			if slices.Contains(decision.Search, episode.ID) {
				name := decision.TitleName + " " + episode.Code()
				targets = lists.AppendNew(targets, ops.Sought{Kind: media.KindEpisode, ID: episode.ID, TitleID: decision.TitleID, Name: name})
			}
		}
	}
	return targets
}

func (t *triaging) addImport(decision *triage.Decision) error {
	arr := t.Stack.Arr(decision.Manager.Name)
	// Left to itself the app moves a stopped torrent's files, from under any other that shares them.
	how := ops.Importing{Mode: "auto"}
	if decision.IsTorrent() {
		how.Mode = "copy"
	}

	var size int64
	for _, file := range decision.Imports {
		size += file.Size
	}
	headline := fmt.Sprintf("Start importing %s (%s) as %q.",
		media.Count(len(decision.Imports), "file"), media.Size(size), ops.DownloadPurpose(decision.Download.Download))

	work, err := t.planner.Import(arr, decision.Imports, how)
	if err != nil {
		refused, err := t.planner.Refuse(arr, "import "+gate.Digest(decision.Key), err)
		t.headlines[refused] = headline
		return err
	}

	work.Step.Say(gate.Consequential, "Only the indexer's id says that %q is that.", redact.Cap(decision.Imports[0].FileName, shownNameCap))
	dependOn(work.Step, decision)
	t.headlines[work.Step] = headline
	return nil
}
