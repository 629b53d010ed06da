// Package backups is the tool backups_manage.
package backups

import (
	"context"
	"fmt"
	"time"

	"bosun/internal/backup"
	"bosun/internal/config"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/tool"
)

// Patience is how long a call waits for its job. Hosts give up after about a minute.
const Patience = 35 * time.Second

// Plane is what the tool works on.
type Plane struct {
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

func Tools(p Plane) []*tool.Tool {
	return []*tool.Tool{{
		Name: backup.Tool, Group: backup.Group, Selector: "intent", Needs: config.AppNames(),
		Doc: "Encrypted backups of bosun's settings and database, with the *arr apps' own backups; never media. " +
			"A long job answers running: follow it with status.",
		Operations: []*tool.Operation{
			tool.Read(tool.Spec{Name: "list"}, p.list),
			tool.Read(tool.Spec{Name: "validate", Doc: "check that one is whole"}, p.validate),
			tool.Read(tool.Spec{Name: "status"}, p.status),
			tool.Change(tool.Spec{Name: "run", Doc: "make one", Risk: gate.Write}, p.run),
			tool.Change(tool.Spec{Name: "restore", Doc: "bosun only, not the apps", Risk: gate.Destructive, AdminOnly: true}, p.restore),
		},
	}}
}

type listing struct {
	Count    int                `json:"count"`
	Archives []backup.Archive   `json:"archives"`
	Key      backup.KeyState    `json:"key,omitzero"`
	Schedule string             `json:"schedule,omitzero"`
	Next     media.Time         `json:"next,omitzero"`
	Keep     int                `json:"keep,omitzero"`
	Warnings []string           `json:"warnings,omitempty"`
	Page     *tool.Continuation `json:"page,omitzero"`
}

func (p Plane) list(_ context.Context, c *tool.Call, in *tool.Paging) (tool.Result, error) {
	pager, err := c.Pager("bosun", *in)
	if err != nil {
		return nil, err
	}
	page, continuation, err := tool.PageOf(pager, func() (all tool.Listing[backup.Archive, struct{}], err error) {
		all.Records, err = p.Service.List()
		return all, err
	})
	if err != nil {
		return nil, err
	}
	settings := c.Stack.Settings
	due := settings.Backups.Schedule
	out := listing{
		Count: *continuation.Total, Archives: page.Records, Keep: settings.Backups.Keep,
		Schedule: due.String(), Next: media.At(due.Next(c.Now(), settings.Zone)), Warnings: p.Service.Warnings(p.SchedulerRunning),
	}
	if state, err := p.Service.KeyState(); err == nil { // Otherwise the warnings say why.
		out.Key = state
	}
	if continuation.HasMore {
		out.Page = continuation
	}
	return tool.Answer(out), nil
}

func (p Plane) validate(ctx context.Context, c *tool.Call, in *archiveArgs) (tool.Result, error) {
	job, err := p.Service.Validate(c.Caller, p.Service.Named(in.Archive))
	if err != nil {
		return nil, err
	}
	p.waiter(ctx, c)(job)
	return stateOf(job, "valid", nil), nil
}

func (p Plane) status(ctx context.Context, c *tool.Call, in *jobArgs) (tool.Result, error) {
	job, err := p.Service.Job(c.Caller, in.Job)
	if err != nil {
		return nil, err
	}
	p.waiter(ctx, c)(job)
	return stateOf(job, "finished", nil), nil
}

func (p Plane) run(c *tool.Call, in *runArgs) (*tool.Proposal, error) {
	run := p.Service.NewRun(c.Caller, in.SkipApps)
	// A repeat is answered without preparing, and so waits without the call's context.
	wait := p.waiter(context.Background(), c)
	return &tool.Proposal{
		Targets: run.Targets,
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			wait = p.waiter(ctx, c)
			return run.Prepare(ctx)
		},
		Present: func(o *gate.Outcome, failure *fault.Error) tool.Result {
			if failure != nil || o.Receipt == nil {
				return tool.Reported(o, failure)
			}
			job, err := backup.Begin(o)
			if err != nil {
				return tool.Failure(fault.From(err))
			}
			wait(job)
			return stateOf(job, "applied", o.Receipt)
		},
	}, nil
}

func (p Plane) restore(c *tool.Call, in *archiveArgs) (*tool.Proposal, error) {
	return &tool.Proposal{
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			wait := p.waiter(ctx, c)
			preview, err := p.Service.Preview(ctx, p.Service.Named(in.Archive))
			if err != nil {
				return nil, err
			}
			return p.Service.RestoreChange(c.Caller, preview, wait), nil
		},
		Present: func(o *gate.Outcome, failure *fault.Error) tool.Result {
			if failure == nil {
				if job := o.Change.Detail.(*backup.Restore).Job; job != nil {
					return stateOf(job, "applied", o.Receipt)
				}
			}
			return tool.Reported(o, failure)
		},
	}, nil
}

// waiter waits for a job for what is left of the call's patience, counted from now.
func (p Plane) waiter(ctx context.Context, c *tool.Call) func(*backup.Job) {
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

func stateOf(job *backup.Job, success string, receipt *gate.Receipt) tool.Result {
	if job.Running() {
		next := backup.Result{Summary: "It has not finished. Call again with intent status."}
		return tool.Answer(jobState{"running", job.ID, worded(job.Progress()), next, receipt})
	}
	result, err := job.Result()
	if err != nil {
		return tool.Failure(fault.From(err))
	}
	if result.Partial() {
		success = "partial"
	}
	return tool.Answer(jobState{Status: success, Result: result, Receipt: receipt})
}
