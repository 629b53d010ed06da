package mediatools

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/facts"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/judge/diagnose"
	"bosun/internal/judge/triage"
	"bosun/internal/lists"
	"bosun/internal/ops"
	"bosun/internal/stack"
)

type triageArgs struct {
	Instance string   `json:"instance" arg:"len=64"`
	Causes   []string `json:"causes" arg:"items=20 len=40" doc:"only these, as groups name them"`
}

func triageTool() *catalog.Tool {
	return &catalog.Tool{
		Name: "media_triage", OpenWorld: true,
		Doc: "Clear stuck downloads: groups them by cause and fixes all in one plan. Removes malware, replaces dead torrents, keeps seeding duties; " +
			"an outage or full disk removes nothing.",
		Operations: []*catalog.Operation{catalog.Change(catalog.Spec{Risk: gate.Destructive, PlanReads: true}, proposeTriage)},
	}
}

func proposeTriage(c *catalog.Call, in *triageArgs) (*catalog.Proposal, error) {
	scope, err := newScope(c, in.Instance)
	if err != nil {
		return nil, err
	}
	if err := checkQueueCauses(in.Causes); err != nil {
		return nil, err
	}
	return &catalog.Proposal{
		Targets: writable(scope.managers),
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			t := &triaging{Call: c, reader: c.Facts, managers: scope.managers, causes: in.Causes}
			return t.prepare(ctx)
		},
		Present: presentTriage,
	}, nil
}

func checkQueueCauses(given []string) error {
	var known []string
	for _, cause := range diagnose.Causes()[diagnose.DelayProfile.Order() : diagnose.StorageOffline.Order()+1] {
		if cause != diagnose.Downloading && cause != diagnose.DownloadLost {
			known = append(known, string(cause))
		}
	}
	if slices.ContainsFunc(given, func(cause string) bool { return !slices.Contains(known, cause) }) {
		return fault.New(fault.InvalidInput, "causes has one that no stuck download can have.").Fix("Use any of: %s.", strings.Join(known, ", "))
	}
	return nil
}

// triaging is one reading of the queues, and what is to be done about them.
type triaging struct {
	*catalog.Call
	reader   *facts.Reader
	managers []*stack.Arr
	causes   []string

	groups []triage.Group
	// moving counts the downloads that are not stuck.
	moving int

	planner *ops.Planner
	// headlines holds each step's summary without its names, which groups has already.
	headlines map[*gate.Step]string
}

func (t *triaging) prepare(ctx context.Context) (*gate.Change, error) {
	if err := t.decide(); err != nil {
		return nil, err
	}

	t.planner = ops.NewPlanner(ctx, t.reader)
	t.headlines = map[*gate.Step]string{}
	change := t.planner.Change
	change.Detail = t
	change.Holds = t.nothingMoreIsStuck

	t.warnOfUnlistedDownloads()
	return change, t.plan()
}

// scansPerPlan bounds the scans, each of which makes the app probe every file, and the file names that a person must check.
const scansPerPlan = 5

func (t *triaging) decide() error {
	items, err := t.reader.TriageItems(t.managers)
	if err != nil {
		return err
	}

	now := t.Now()
	t.scan(lists.Where(triage.Decide(items, now), func(d triage.Decision) bool { return d.NeedsScan() && t.isChosen(d) }))

	var stuck []triage.Decision
	for _, decision := range triage.Decide(items, now) {
		if decision.Cause == diagnose.Downloading {
			t.moving++
		} else if t.isChosen(decision) {
			stuck = append(stuck, decision)
		}
	}
	t.groups = triage.Groups(stuck)
	return nil
}

func (t *triaging) isChosen(decision triage.Decision) bool {
	return len(t.causes) == 0 || slices.Contains(t.causes, string(decision.Cause))
}

// scan looks into the downloads that might be imported or erased, the newest first so that old puzzles do not use up every turn.
func (t *triaging) scan(waiting []triage.Decision) {
	slices.SortStableFunc(waiting, func(a, b triage.Decision) int { return cmp.Compare(b.Progress.Added, a.Progress.Added) })
	waiting = waiting[:min(len(waiting), scansPerPlan)]
	t.reader.ScanDownloads(lists.Map(waiting, func(d triage.Decision) *triage.Item { return d.Item }))
}

// warnOfUnlistedDownloads says what the queues leave out, so that a short one does not pass for a healthy one.
func (t *triaging) warnOfUnlistedDownloads() {
	change := t.planner.Change
	for _, arr := range t.managers {
		if _, err := t.reader.Queue(arr); err != nil {
			continue
		}

		manager := t.reader.Manager(arr)
		if manager.ImportsOff {
			change.Warn("%s: import_disabled. Completed Download Handling is off, so finished downloads are neither listed nor imported.", arr.Name)
		}
		if warning := manager.ClientWarning(); warning != "" {
			change.Warn("%s does not list the downloads of a client that it cannot reach: %s", arr.Name, warning)
		}
	}
}

// acting returns the downloads that something is done to.
func (t *triaging) acting() []*triage.Decision {
	return lists.Where(slices.Concat(t.groups...), func(decision *triage.Decision) bool { return decision.Action.Acts() })
}

// nothingMoreIsStuck ends the receipt once there is something new to fix. The arguments name no
// download, so the next triage would otherwise pass for a repeat of this one.
func (t *triaging) nothingMoreIsStuck(ctx context.Context) (bool, error) {
	again := &triaging{Call: t.Call, reader: t.reader.Again(ctx), managers: t.managers, causes: t.causes}
	if err := again.decide(); err != nil {
		return false, err
	}

	done := t.acting()
	isNew := func(now *triage.Decision) bool {
		return !slices.ContainsFunc(done, func(before *triage.Decision) bool {
			return before.Manager.Name == now.Manager.Name && before.Key == now.Key
		})
	}
	return !slices.ContainsFunc(again.acting(), isNew), nil
}
