package admin

import (
	"context"
	"fmt"
	"time"

	"bosun/internal/apps"
	"bosun/internal/backup"
	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// BackupPatience is how long a call waits for its job. Hosts give up after about a minute.
const BackupPatience = 35 * time.Second

// Backups is what backups_manage works on.
type Backups struct {
	Service *backup.Service
	// SchedulerRunning reports whether any process would start a scheduled backup.
	SchedulerRunning func() bool
	Patience         time.Duration
}

type archiveArgs struct {
	Archive string `json:"archive" arg:"required len=255" doc:"a name from list"`
}

type runArgs struct {
	SkipApps bool `json:"skipApps" doc:"back up bosun alone"`
}

type jobArgs struct {
	Job string `json:"job" arg:"len=32" doc:"default: your latest"`
}

// BackupTools returns backups_manage.
func BackupTools(p Backups) []*catalog.Tool {
	return []*catalog.Tool{{
		Name: backup.Tool, Group: backup.Group, Selector: "intent", Needs: apps.All.Names(),
		Doc: "Encrypted backups of bosun's settings and database, with the *arr apps' own backups; never media. " +
			"A long job answers running: follow it with status.",
		Operations: []*catalog.Operation{
			catalog.Read(catalog.Spec{Name: "list"}, p.list),
			catalog.Read(catalog.Spec{Name: "validate", Doc: "check that one is whole"}, p.validate),
			catalog.Read(catalog.Spec{Name: "status"}, p.status),
			catalog.Change(catalog.Spec{Name: "run", Doc: "make one", Risk: gate.Write}, p.run),
			catalog.Change(catalog.Spec{Name: "restore", Doc: "bosun only, not the apps", Risk: gate.Destructive, AdminOnly: true}, p.restore),
		},
	}}
}

type archiveListing struct {
	Count    int                   `json:"count"`
	Archives []backup.Archive      `json:"archives"`
	Key      backup.KeyState       `json:"key,omitzero"`
	Schedule string                `json:"schedule,omitzero"`
	Next     media.Time            `json:"next,omitzero"`
	Keep     int                   `json:"keep,omitzero"`
	Warnings []string              `json:"warnings,omitempty"`
	Page     *catalog.Continuation `json:"page,omitzero"`
}

func (p Backups) list(_ context.Context, c *catalog.Call, in *catalog.Paging) (catalog.Result, error) {
	pager, err := c.Pager("bosun", *in)
	if err != nil {
		return nil, err
	}
	page, continuation, err := catalog.PageOf(pager, func() (all catalog.Listing[backup.Archive, struct{}], err error) {
		all.Records, err = p.Service.List()
		return all, err
	})
	if err != nil {
		return nil, err
	}
	settings := c.Stack.Settings
	due := settings.Backups.Schedule
	out := archiveListing{
		Count: *continuation.Total, Archives: page.Records, Keep: settings.Backups.Keep,
		Schedule: due.String(), Next: media.At(due.Next(c.Now(), settings.Zone)), Warnings: p.Service.Warnings(p.SchedulerRunning),
	}
	if state, err := p.Service.KeyState(); err == nil { // Otherwise the warnings say why.
		out.Key = state
	}
	if continuation.HasMore {
		out.Page = continuation
	}
	return catalog.Answer(out), nil
}

func (p Backups) validate(ctx context.Context, c *catalog.Call, in *archiveArgs) (catalog.Result, error) {
	job, err := p.Service.Validate(c.Caller, p.Service.Named(in.Archive))
	if err != nil {
		return nil, err
	}
	p.waiter(ctx, c)(job)
	return stateOf(job, "valid", nil), nil
}

func (p Backups) status(ctx context.Context, c *catalog.Call, in *jobArgs) (catalog.Result, error) {
	job, err := p.Service.Job(c.Caller, in.Job)
	if err != nil {
		return nil, err
	}
	p.waiter(ctx, c)(job)
	return stateOf(job, "finished", nil), nil
}

func (p Backups) run(c *catalog.Call, in *runArgs) (*catalog.Proposal, error) {
	run := p.Service.NewRun(c.Caller, in.SkipApps)
	// A repeat is answered without preparing, and so waits without the call's context.
	wait := p.waiter(context.Background(), c)
	return &catalog.Proposal{
		Targets: run.Targets,
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			wait = p.waiter(ctx, c)
			return run.Prepare(ctx)
		},
		Present: func(o *gate.Outcome, failure *fault.Error) catalog.Result {
			if failure != nil || o.Receipt == nil {
				return catalog.Reported(o, failure)
			}
			job, err := backup.Begin(o)
			if err != nil {
				return catalog.Failure(fault.From(err))
			}
			wait(job)
			return stateOf(job, "applied", o.Receipt)
		},
	}, nil
}

func (p Backups) restore(c *catalog.Call, in *archiveArgs) (*catalog.Proposal, error) {
	return &catalog.Proposal{
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			wait := p.waiter(ctx, c)
			preview, err := p.Service.Preview(ctx, p.Service.Named(in.Archive))
			if err != nil {
				return nil, err
			}
			return p.Service.RestoreChange(c.Caller, preview, wait), nil
		},
		Present: func(o *gate.Outcome, failure *fault.Error) catalog.Result {
			if failure == nil {
				if job := o.Change.Detail.(*backup.Restore).Job; job != nil {
					return stateOf(job, "applied", o.Receipt)
				}
			}
			return catalog.Reported(o, failure)
		},
	}, nil
}

// waiter waits for a job for what is left of the call's patience, counted from now.
func (p Backups) waiter(ctx context.Context, c *catalog.Call) func(*backup.Job) {
	deadline := time.Now().Add(p.Patience)
	return func(job *backup.Job) {
		ctx, cancel := context.WithDeadline(ctx, deadline)
		defer cancel()
		job.Watch(ctx, time.Second, func(progress backup.Progress) { c.Progress(worded(progress)) })
	}
}

func worded(p backup.Progress) string {
	if p.Total == 0 {
		return p.Stage
	}
	return fmt.Sprintf("%s: %d%% of %s", p.Stage, p.Percent(), media.Size(p.Total))
}

type jobState struct {
	Status   string `json:"status"`
	Job      string `json:"job,omitzero"`
	Progress string `json:"progress,omitzero"`
	backup.Result
	Receipt *gate.Receipt `json:"receipt,omitzero"`
}

// Grade implements catalog.Graded. A job that is still running may yet fail.
func (s jobState) Grade() gate.Status { return catalog.PartialIf(s.Job != "" || s.Partial()) }

func stateOf(job *backup.Job, success string, receipt *gate.Receipt) catalog.Result {
	if job.Running() {
		next := backup.Result{Summary: "It has not finished. Call again with intent status."}
		return catalog.Answer(jobState{"running", job.ID, worded(job.Progress()), next, receipt})
	}
	result, err := job.Result()
	if err != nil {
		return catalog.Failure(fault.From(err))
	}
	if result.Partial() {
		success = "partial"
	}
	return catalog.Answer(jobState{Status: success, Result: result, Receipt: receipt})
}
