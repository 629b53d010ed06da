package backup

import (
	"context"
	"strconv"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/gate/binding"
	"bosun/internal/gate/connections"
	"bosun/internal/lists"
)

// Restore is one restore on its way through the gate.
type Restore struct {
	// Job is set once the restore has begun.
	Job *Job
}

// RestoreChange is the change that carries out a preview. Its Detail is a *Restore.
// wait is given the job, so that a quick failure is the change's own.
func (s *Service) RestoreChange(caller gate.Caller, p *Preview, wait func(*Job)) *gate.Change {
	restore := &Restore{}
	change := &gate.Change{Detail: restore}
	change.Depend("restore", p.facts)
	step := change.Add(&gate.Step{
		Key: "restore " + p.archive, Subject: "restore", AnswerIsProof: true,
		Holds: func(context.Context) (bool, error) { return restore.Job.Running(), nil },
		Send: func(context.Context) error {
			release, err := s.exclusive()
			if err != nil {
				return err
			}
			job, _ := s.newJob(caller, restoring) // Only checks are ever refused.
			restore.Job = job
			s.start(job, func(ctx context.Context, result *Result) error {
				defer release()
				return s.restore(ctx, &job.meter, p, result)
			})
			if wait(job); !job.Running() {
				_, err = job.Result()
			}
			return err
		},
	})
	for _, effect := range p.Effects {
		step.Effects = append(step.Effects, gate.Effect{Application: "bosun", Instance: "bosun", Severity: gate.Irreversible, Summary: effect})
	}
	return change
}

// Restore carries out a preview that the owner has agreed to, unless its facts have changed since.
// watch is given the job while it runs.
func (s *Service) Restore(ctx context.Context, owner gate.Caller, agreed *Preview, watch func(*Job)) (Result, error) {
	outcome, err := s.Gate.Apply(ctx, gate.Request{
		Caller: owner, Operation: restoring, Input: `{"archive":` + strconv.Quote(agreed.from.name) + `}`,
		Prepare: func(ctx context.Context) (*gate.Change, error) {
			p, err := s.Preview(ctx, agreed.from)
			if err != nil {
				return nil, err
			}
			if p.facts != agreed.facts {
				return nil, stale()
			}
			return s.RestoreChange(owner, p, watch), nil
		},
	})
	if err != nil {
		return Result{}, err
	}
	if job := outcome.Change.Detail.(*Restore).Job; job != nil {
		return job.Result()
	}
	return Result{}, fault.New(fault.Conflict, "The restore did not begin. %s", problemOf(outcome.Results[0]))
}

func problemOf(result gate.Result) string {
	if result.Err == nil {
		return "The same one is already running."
	}
	return result.Err.Error()
}

func stale() error {
	return fault.New(fault.StalePlan, "The archive, the settings, a connection or a routine changed in the meantime, so nothing was replaced.").Fix("Start the restore again.")
}

func (s *Service) reach(step string) {
	if s.reached != nil {
		s.reached(step)
	}
}

func (s *Service) restore(ctx context.Context, progress *meter, p *Preview, result *Result) error {
	r, err := s.open(p.from)
	if err != nil {
		return err
	}
	defer r.close()
	if r.digest() != p.archive {
		return stale()
	}
	work, remove, err := s.workspace()
	if err != nil {
		return err
	}
	defer remove()
	if err := r.unpack(ctx, progress, true, work); err != nil {
		return err
	}
	s.reach("unpacked")
	if result.Kept, err = s.replace(ctx, progress, work, r.homeFiles()); err != nil {
		return err
	}
	result.Summary = "Restored " + p.from.name + ". What it replaced is in " + result.Kept + "."
	registry := connections.Registry{Store: s.Store, Now: s.Now}
	restored, err := registry.List(context.WithoutCancel(ctx))
	if err != nil {
		result.Warnings = append(result.Warnings, "The connections could not be read. Switch on those that came back with `bosun connections enable`.")
	}
	result.Summary += switchedOffNote(restored)

	folder := s.settings().Backups.Folder
	if err := s.Reload(); err != nil {
		result.Warnings = append(result.Warnings, "The restored settings do not load here. Mend this before bosun is started again: "+err.Error())
	}
	if s.settings().Backups.Folder != folder {
		result.Warnings = append(result.Warnings, "The restored settings name another backup folder. "+result.Kept+" is in the one from before.")
	}
	// The next call that is refused says the same.
	stops, _ := (&binding.Registry{Store: s.Store}).Stops(ctx, s.settings())
	result.Warnings = append(result.Warnings, lists.Map(stops, binding.Stop.String)...)

	if state, _ := s.KeyState(); state.Warning() != "" {
		result.Warnings = append(result.Warnings, state.Warning())
	}
	return nil
}
