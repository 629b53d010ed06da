package mediatools

import (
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
	read := func(reader *facts.Reader) (*triaging, error) {
		t := &triaging{Call: c, reader: reader, managers: scope.managers, causes: in.Causes}
		return t, t.decide()
	}
	return &catalog.Proposal{
		Targets: writable(scope.managers),
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			t, err := read(c.Facts)
			if err != nil {
				return nil, err
			}
			t.plan()
			t.untilMoreIsStuck(read)
			return &t.change, nil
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
	groups   []triage.Group
	// moving counts the downloads that are not stuck.
	moving int
	change gate.Change
	// headlines holds each step's summary without its names, which groups has already.
	headlines map[*gate.Step]string
}

// importsPerPlan bounds the scans, each of which makes the app probe every file, and the file names that a person must check.
const importsPerPlan = 5

func (t *triaging) decide() error {
	items, err := t.reader.TriageItems(t.managers)
	if err != nil {
		return err
	}
	t.warnOfUnlistedDownloads()
	now := t.Now()
	chosen := func(d triage.Decision) bool { return len(t.causes) == 0 || slices.Contains(t.causes, string(d.Cause)) }
	t.scan(slices.DeleteFunc(triage.Decide(items, now), func(d triage.Decision) bool { return !d.NeedsScan() || !chosen(d) }))
	t.groups = triage.Groups(slices.DeleteFunc(triage.Decide(items, now), func(d triage.Decision) bool {
		if d.Cause == diagnose.Downloading {
			t.moving++
			return true
		}
		return !chosen(d)
	}))
	return nil
}

// scan looks into the downloads that might be imported, the newest first so that old puzzles do not use up every turn.
func (t *triaging) scan(waiting []triage.Decision) {
	slices.SortStableFunc(waiting, func(a, b triage.Decision) int { return int(b.Progress.Added - a.Progress.Added) })
	waiting = waiting[:min(len(waiting), importsPerPlan)]
	t.reader.ScanDownloads(lists.Map(waiting, func(d triage.Decision) *triage.Item { return d.Item }))
}

// warnOfUnlistedDownloads says what the queues leave out, so that a short one does not pass for a healthy one.
func (t *triaging) warnOfUnlistedDownloads() {
	for _, arr := range t.managers {
		if _, err := t.reader.Queue(arr); err != nil {
			continue
		}

		manager := t.reader.Manager(arr)
		if manager.ImportsOff {
			t.change.Warnings = append(t.change.Warnings, arr.Name+": import_disabled. Completed Download Handling is off, so finished downloads are neither listed nor imported.")
		}
		if warning := manager.ClientWarning(); warning != "" {
			t.change.Warnings = append(t.change.Warnings, arr.Name+" does not list the downloads of a client that it cannot reach: "+warning)
		}
	}
	slices.Sort(t.change.Warnings)
}

// acting identifies the downloads that something is done to.
func (t *triaging) acting() (keys []string) {
	for _, group := range t.groups {
		for _, d := range group {
			if d.Action.Acts() {
				keys = append(keys, d.Manager.Name+" "+d.Key)
			}
		}
	}
	return keys
}

// untilMoreIsStuck ends the receipt once there is something new to fix. The arguments name no
// download, so the next triage would otherwise pass for a repeat of this one.
func (t *triaging) untilMoreIsStuck(read func(*facts.Reader) (*triaging, error)) {
	if len(t.change.Steps) == 0 {
		t.change.Add(&gate.Step{Key: "nothing to triage"})
	}
	done := t.acting()
	t.change.Steps[0].Holds = func(ctx context.Context) (bool, error) {
		again, err := read(t.reader.Again(ctx))
		return len(done) > 0 && !slices.ContainsFunc(again.acting(), func(key string) bool { return !slices.Contains(done, key) }), err
	}
}
