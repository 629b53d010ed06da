package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/apps/servarr"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/stack"
)

const (
	// removalsPerRequest keeps a request short: the app removes them from the client one by one.
	removalsPerRequest = 100
	// namesPerQuestion is shared out among the lines of the question.
	namesPerQuestion = 24
	shownNameCap     = 80
)

// batch is downloads of one group and instance that leave the queue in the same way.
type batch struct {
	arr *stack.Arr
	how media.Removal
	// searches is set when they are searched for, by the app if how says so and else by a step of ours.
	searches bool
	of       []*triage.Decision
}

func (t *triaging) plan() {
	t.change.Detail, t.headlines = t, map[*gate.Step]string{}
	batches := t.batches()
	for _, b := range batches {
		t.addRemoval(b, max(namesPerQuestion/len(batches), 1))
	}
	var removed, kept, blocklisted, imported int
	var erased int64
	for _, d := range slices.Concat(t.groups...) {
		if !d.Action.Acts() {
			continue
		}
		t.depend(d)
		switch {
		case d.Action == triage.Import:
			t.addImport(d)
			imported++
		case d.Erase:
			removed, erased = removed+1, erased+d.Progress.Size
		default:
			kept++
		}
		if d.Blocklist {
			blocklisted++
		}
	}
	if removed+kept+imported > 0 {
		t.change.Total = fmt.Sprintf("In all: %d removed with up to %s erased, %d taken off the queue but kept in the client, %d of these blocklisted; %d imported. No library file is deleted or replaced.",
			removed, media.Size(erased), kept, blocklisted, imported)
	}
}

// depend holds what a person agrees to, and none of the figures that tick: speeds, peers, ratios and times count only through the decision.
func (t *triaging) depend(d *triage.Decision) {
	values := []any{d.Cause, d.Action, d.Erase, d.Blocklist, d.Search, d.TitleID, media.EpisodeIDs(d.Episodes), d.Progress.Size, d.OutputPath}
	if d.Erase {
		values = append(values, d.OwesSeeding(), d.Sharers)
	}
	for _, file := range d.Imports {
		values = append(values, file.Path, file.Size, media.EpisodeIDs(file.Episodes))
	}
	t.change.Depend(d.Manager.Name+" "+d.Key, values...)
}

func (t *triaging) batches() (batches []*batch) {
	searchesItself := func(arr *stack.Arr) bool {
		settings, err := t.reader.Redownload(arr)
		return err == nil && settings.Automatic && settings.AfterInteractive
	}
	for _, group := range t.groups {
		first := len(batches)
		for _, d := range group {
			if !d.Action.Removes() {
				continue
			}
			arr, searches := t.Stack.Arr(d.Manager.Name), len(d.Search) > 0
			// The app's own search is better, as it looks for a season pack, but it is for all of a download or none.
			how := media.Removal{FromClient: d.Erase, Blocklist: d.Blocklist, SearchAgain: searches && len(d.Search) >= len(d.Episodes) && searchesItself(arr)}
			at := slices.IndexFunc(batches[first:], func(b *batch) bool {
				return b.arr == arr && b.how == how && b.searches == searches && len(b.of) < removalsPerRequest
			})
			if at < 0 {
				at, batches = len(batches)-first, append(batches, &batch{arr: arr, how: how, searches: searches})
			}
			batches[first+at].of = append(batches[first+at].of, d)
		}
	}
	return batches
}

func (t *triaging) step(arr *stack.Arr, key string, severity gate.Severity, headline, names string) *gate.Step {
	effect := gate.Effect{Application: arr.App.Name, Instance: arr.Name, Severity: severity, Summary: strings.TrimSpace(headline + " " + names)}
	step := t.change.Add(&gate.Step{Instance: arr.Name, Key: key, Effects: []gate.Effect{effect}})
	t.headlines[step] = headline
	return step
}

func (t *triaging) addRemoval(b *batch, named int) {
	var rows, wanted []int
	var keys, names []string
	for _, d := range b.of {
		// One row stands for a whole season pack.
		rows, keys, wanted, names = append(rows, d.RowIDs[0]), append(keys, d.Key), append(wanted, d.Search...), append(names, d.Name)
	}
	key := gate.Digest(b.how, keys)
	step := t.step(b.arr, "triage remove "+key, gate.Irreversible, b.headline(), b.names(named))
	if step.Before = names; len(b.of) > named {
		for _, d := range b.of {
			step.Covers = append(step.Covers, fmt.Sprintf("%q, %s", d.Name, media.Size(d.Progress.Size)))
		}
	}
	gone := false
	step.Send = func(ctx context.Context) error {
		err := b.arr.RemoveDownloads(ctx, rows, b.how)
		gone = err == nil
		return err
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		queue, err := b.arr.QueueOf(ctx, 0)
		gone = err == nil && !slices.ContainsFunc(queue, func(d media.Download) bool { return slices.Contains(keys, d.Key) })
		return gone, err
	}
	if !b.searches || b.how.SearchAgain {
		return
	}
	slices.Sort(wanted)
	wanted = slices.Compact(wanted)
	order, noun := servarr.SearchMovies(wanted), "movie"
	if b.of[0].Series {
		order, noun = servarr.SearchEpisodes(wanted), "episode"
	}
	t.step(b.arr, "triage search "+key, gate.Consequential, "Then search for their "+media.Count(len(wanted), noun)+".", "").Send = func(ctx context.Context) error {
		if !gone {
			return fault.New(fault.Conflict, "Not searched for, because the downloads are still in the queue.").Fix("Plan again.")
		}
		_, err := b.arr.Start(ctx, order)
		return err
	}
}

func (b *batch) headline() string {
	first := b.of[0]
	var size int64
	var owing, shared int
	for _, d := range b.of {
		if size += d.Progress.Size; d.OwesSeeding() {
			owing++
		}
		if len(d.Sharers) > 0 {
			shared++
		}
	}
	what := media.Count(len(b.of), "unusable download")
	switch {
	case first.Action == triage.Purge:
		what = media.Count(len(b.of), "download") + " holding malware"
	case first.Action == triage.Dismiss:
		what = media.Count(len(b.of), "download") + " that the library does not need"
	case first.Kind == diagnose.Dead:
		what = media.Count(len(b.of), "dead torrent")
	}
	var text string
	switch {
	case b.how.FromClient && b.how.Blocklist:
		text = fmt.Sprintf("Blocklist and remove %s, erasing up to %s.", what, media.Size(size))
	case b.how.FromClient:
		text = fmt.Sprintf("Remove %s, erasing up to %s.", what, media.Size(size))
	case b.how.Blocklist:
		text = fmt.Sprintf("Blocklist %s, leaving each in its client with its files.", what)
	default:
		text = fmt.Sprintf("Stop tracking %s, leaving each in its client with its files.", what)
	}
	switch {
	case b.how.SearchAgain:
		text += " Search for replacements."
	case b.how.Blocklist && !b.searches:
		text += " No search follows: not out yet, or not monitored."
	case first.Action == triage.Purge && !b.how.Blocklist:
		text += " What the app did not grab, it cannot blocklist."
	}
	if b.how.FromClient && owing > 0 {
		text += fmt.Sprintf(" Seeding stops, and a private tracker may count %d as a hit and run.", owing)
	}
	if b.how.FromClient && shared > 0 {
		text += fmt.Sprintf(" Other torrents use the files of %d, and lose them.", shared)
	}
	return text
}

func (b *batch) names(most int) string {
	var names []string
	for _, d := range b.of[:min(len(b.of), most)] {
		names = append(names, fmt.Sprintf("%q", cmp.Or(subjectOf(&d.Download.Download), redact.Cap(d.Name, shownNameCap))))
	}
	if more := len(b.of) - len(names); more > 0 {
		return fmt.Sprintf("For %s and %d more.", strings.Join(names, ", "), more)
	}
	return "For " + strings.Join(names, ", ") + "."
}

// subjectOf names what a download is for, or "" if the app does not know.
func subjectOf(d *media.Download) string {
	name := redact.Cap(d.TitleName, shownNameCap)
	switch n := len(d.Episodes); {
	case n == 1:
		return name + " " + d.Episodes[0].Code()
	case n > 1:
		return fmt.Sprintf("%s %s and %s", name, d.Episodes[0].Code(), media.Count(n-1, "more episode"))
	}
	return name
}

func (t *triaging) addImport(d *triage.Decision) {
	arr := t.Stack.Arr(d.Manager.Name)
	// Left to itself the app moves a stopped torrent's files, from under any other that shares them.
	mode := "auto"
	if d.IsTorrent() {
		mode = "copy"
	}
	var size int64
	for _, file := range d.Imports {
		size += file.Size
	}
	headline := fmt.Sprintf("Start importing %s (%s) as %q.", media.Count(len(d.Imports), "file"), media.Size(size), subjectOf(&d.Download.Download))
	check := fmt.Sprintf("Only the indexer's id says that %q is that.", redact.Cap(d.Imports[0].FileName, shownNameCap))
	t.step(arr, "triage import "+d.Key, gate.Irreversible, headline, check).Send = func(ctx context.Context) error {
		_, err := arr.Start(ctx, arr.Import(d.Imports, mode))
		return err
	}
}
