package backup

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"

	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/ops"
	"bosun/internal/routine/schedule"
	"bosun/internal/stack"
)

// Run is one backup on its way through the gate.
type Run struct {
	// Targets are the instances that will be told to back themselves up.
	Targets []config.Instance

	service *Service
	caller  gate.Caller
	reason  string
	apps    []*appRun
	skipped []AppOutcome

	job     *Job
	release func()
	begun   sync.Once
}

// NewRun asks nothing of any app yet.
func (s *Service) NewRun(caller gate.Caller, skipApps bool) *Run {
	run := &Run{service: s, caller: caller, reason: Requested}
	for _, member := range stack.Having[media.BackupMaker](s.Stack()) {
		switch {
		case skipApps:
		case member.ReadOnly:
			run.skipped = append(run.skipped, AppOutcome{Instance: member.Name, State: Skipped, Note: "It is read-only, so it was not told to back up."})
		default:
			run.Targets = append(run.Targets, member.Instance)
			run.apps = append(run.apps, &appRun{Member: member})
		}
	}
	return run
}

// Prepare works out the steps: to claim the home, and to give each app its order.
func (r *Run) Prepare(ctx context.Context) (*gate.Change, error) {
	s := r.service
	if _, err := s.home(); err != nil {
		return nil, err
	}
	summary := "Start an encrypted archive of bosun's settings and database."
	if keep := s.settings().Backups.Keep; keep > 0 {
		summary += fmt.Sprintf(" Once it is whole, delete archives beyond the newest %[1]d, as the settings say, except the last of each of %[1]d days.", keep)
	}
	// While the job runs, the same call is a repeat and is answered with it.
	underWay := func(context.Context) (bool, error) { return r.job != nil && r.job.Running(), nil }
	change := &gate.Change{Detail: r, SentOnce: true}
	claim := change.Add(&gate.Step{
		Key: "backup", Holds: underWay, AnswerIsProof: true, Send: r.claim,
		Effects: []gate.Effect{{Application: "bosun", Instance: "bosun", Severity: gate.Consequential, Summary: summary}},
	})
	ctx, cancel := context.WithTimeout(ctx, askPatience)
	defer cancel()
	for _, listing := range stack.Gather(r.apps, func(a *appRun) ([]media.AppBackup, error) { return a.Client.Backups(ctx) }) {
		a := listing.From
		a.before, a.err = listing.Value, fault.New(fault.Conflict, "%s was not told to back up.", a.Name).Fix("Run the backup again in a few minutes.")
		if listing.Err != nil {
			a.err = listing.Err
		}

		step := change.Add(ops.StartBackup(a.Member, askPatience, func(command media.Command, err error) {
			a.command = command
			a.err = err
		}))
		step.Refusal = listing.Err
		step.Requires = []*gate.Step{claim}
		step.Holds = underWay
	}
	for _, skipped := range r.skipped {
		change.Warnings = append(change.Warnings, skipped.Instance+" is read-only, so it is not told to back up.")
	}
	return change, nil
}

func (r *Run) claim(context.Context) (err error) {
	if r.release, err = r.service.exclusive(); err == nil {
		r.job, err = r.service.newJob(r.caller, running)
	}
	return err
}

// Begin starts the job of an applied run, and must follow every one. It comes
// after the gate, so that the archive holds the finished record of its own start.
func Begin(outcome *gate.Outcome) (*Job, error) {
	r := outcome.Change.Detail.(*Run)
	if r.job == nil {
		if failure := outcome.Results[0].Err; failure != nil {
			return nil, failure
		}
		return nil, fault.New(fault.Conflict, "A backup is already running.").Fix("Wait for it to end.")
	}
	r.begun.Do(func() { r.service.start(r.job, r.work) })
	return r.job, nil
}

func (r *Run) work(ctx context.Context, result *Result) error {
	defer r.release()
	s := r.service
	r.job.begin("Waiting for the apps", 0)
	c := contents{reason: r.reason, database: s.Store}
	var failed []string
	for _, collected := range stack.Gather(r.apps, func(a *appRun) (AppOutcome, error) { return a.collect(ctx) }) {
		a := collected.From
		if a.file != nil {
			defer func() { _ = a.file.Close() }()
		}
		if collected.Err != nil {
			collected.Value = AppOutcome{Instance: a.Name, State: Failed, Note: s.Stack().Redactor.Line(collected.Err.Error())}
			failed = append(failed, a.Name)
		} else if a.part.data != nil {
			c.apps = append(c.apps, a.part)
		}
		result.Apps = append(result.Apps, collected.Value)
	}
	result.Apps = append(result.Apps, r.skipped...)
	archive, err := s.write(ctx, &r.job.meter, c)
	if err != nil {
		return err
	}
	result.Archive, result.Summary = &archive, fmt.Sprintf("Wrote %s (%s).", archive.Name, media.Size(archive.Bytes))
	if failed != nil {
		result.Summary += " It lacks the backup of " + strings.Join(failed, ", ") + "."
	}
	if result.Pruned, err = s.prune(ctx, archive); err != nil {
		result.Warnings = append(result.Warnings, "Old archives could not be deleted ("+cause(err)+"). Check the backup folder's permissions.")
	}
	if result.Pruned != nil {
		result.Summary += " Deleted " + media.Count(len(result.Pruned), "older archive") + "."
	}
	result.Warnings = append(result.Warnings, s.lineageWarnings(ctx)...)
	result.Warnings = append(result.Warnings, notHeld(archive.leftOut)...)
	if state, _ := s.KeyState(); state.Warning() != "" {
		result.Warnings = append(result.Warnings, state.Warning())
	}
	return nil
}

func notHeld(leftOut []string) []string {
	if leftOut == nil {
		return nil
	}
	return []string{"The archive does not hold " + strings.Join(leftOut, ", nor ") + "."}
}

// Run starts a backup as a caller, whether or not any app is set up.
func (s *Service) Run(ctx context.Context, caller gate.Caller, skipApps bool) (*Job, error) {
	return s.NewRun(caller, skipApps).apply(ctx, fmt.Sprintf(`{"skipApps":%t}`, skipApps))
}

func (r *Run) apply(ctx context.Context, input string) (*Job, error) {
	outcome, err := r.service.Gate.Apply(ctx, gate.Request{Caller: r.caller, Operation: running, Input: input, Targets: r.Targets, Prepare: r.Prepare})
	if err != nil {
		return nil, err
	}
	return Begin(outcome)
}

// Scheduled is the schedule.Kind of backups.
func (s *Service) Scheduled(context.Context) ([]schedule.Job, error) {
	return []schedule.Job{{ID: "backup", Schedule: s.settings().Backups.Schedule, Run: func(ctx context.Context) error {
		run := s.NewRun(gate.Caller{Name: schedule.Caller, Profile: gate.Manage, Groups: []gate.Group{Group}}, false)
		run.reason = Scheduled
		job, err := run.apply(ctx, "{}")
		if err != nil {
			return err
		}
		defer context.AfterFunc(ctx, job.Cancel)()
		result, err := job.Result()
		if err == nil && result.Partial() {
			return errors.New(result.Summary)
		}
		return err
	}}}, nil
}
