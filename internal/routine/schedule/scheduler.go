package schedule

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"sync"
	"sync/atomic"
	"time"

	"github.com/gofrs/flock"

	"bosun/internal/fault"
	"bosun/internal/store"
)

// Caller is the name under which scheduled work is logged.
const Caller = "scheduler"

// Poll is how often `bosun serve` looks for due jobs. A timer set for the due
// time would be late after a suspend or a change of the clock.
const Poll = 15 * time.Second

// lockName is the file that a running scheduler holds. The system frees it when the process dies.
const lockName = "scheduler.lock"

// Job is one piece of scheduled work.
type Job struct {
	// ID is unique among all kinds and lasts as long as the job, such as "backup".
	ID       string
	Schedule Schedule
	// Since is when the job got its schedule or was switched on. Nothing is due until after it.
	// If it is zero, a job that never ran is due at once.
	Since time.Time
	// Run's error goes to the log. A run that fails or is killed is not tried again before its next due time.
	Run func(ctx context.Context) error
}

// Kind lists the jobs of one kind as they stand now.
type Kind func(ctx context.Context) ([]Job, error)

// Scheduler runs the jobs of one home. Every process has one, and only `bosun serve` runs it.
type Scheduler struct {
	Store *store.Store
	Now   func() time.Time
	Zone  func() *time.Location
	Log   *slog.Logger

	kinds   []Kind
	running atomic.Bool
	// busy holds the ids of the jobs under way, and complaint the last failure to look for jobs.
	busy      sync.Map
	complaint atomic.Value
}

// Register adds a kind of job. It must come before Run.
func (s *Scheduler) Register(kind Kind) { s.kinds = append(s.kinds, kind) }

// Run starts jobs as they fall due until ctx ends, and then waits for those under way.
func (s *Scheduler) Run(ctx context.Context, every time.Duration) {
	var jobs sync.WaitGroup
	defer jobs.Wait()
	s.running.Store(true)
	defer s.running.Store(false)
	if s.Store.Home() != "" {
		jobs.Go(func() { s.announce(ctx) })
	}
	for ticks := time.Tick(every); ; {
		s.start(ctx, &jobs)
		select {
		case <-ctx.Done():
			return
		case <-ticks:
		}
	}
}

// RunDue runs what is due now, and returns when that has ended.
func (s *Scheduler) RunDue(ctx context.Context) {
	var jobs sync.WaitGroup
	s.start(ctx, &jobs)
	jobs.Wait()
}

func (s *Scheduler) start(ctx context.Context, started *sync.WaitGroup) {
	complaint := ""
	for _, kind := range s.kinds {
		jobs, err := kind(ctx)
		if err != nil {
			complaint = err.Error()
		}
		for _, job := range jobs {
			if err := s.startIfDue(ctx, job, started); err != nil {
				complaint = err.Error()
			}
		}
	}
	if s.complaint.Swap(complaint) != complaint && complaint != "" && ctx.Err() == nil {
		s.Log.Warn("Scheduled jobs are waiting. " + complaint)
	}
}

func (s *Scheduler) startIfDue(ctx context.Context, job Job, started *sync.WaitGroup) error {
	if _, busy := s.busy.LoadOrStore(job.ID, true); busy {
		return nil
	}
	if claimed, err := s.claim(ctx, job); !claimed {
		s.busy.Delete(job.ID)
		return err
	}
	started.Go(func() {
		defer s.busy.Delete(job.ID)
		if err := fault.Guard(func() error { return job.Run(ctx) }); err != nil {
			s.Log.Warn("A scheduled job failed. "+err.Error(), "job", job.ID)
		}
	})
	return nil
}

// announce holds the lock until ctx ends, or waits to take it over from another scheduler.
func (s *Scheduler) announce(ctx context.Context) {
	_ = os.MkdirAll(s.Store.Home(), 0o700) // A home that cannot be written fails the claims, which say so.
	lock := flock.New(filepath.Join(s.Store.Home(), lockName))
	defer func() { _ = lock.Close() }()
	_, _ = lock.TryLockContext(ctx, time.Second)
	<-ctx.Done()
}

// Running reports whether this or any other process runs a scheduler on the home.
func (s *Scheduler) Running() bool {
	if running := s.running.Load(); running || s.Store.Home() == "" {
		return running
	}
	// Shared, so that two who ask at once do not take each other for a scheduler.
	lock := flock.New(filepath.Join(s.Store.Home(), lockName), flock.SetFlag(os.O_RDONLY))
	defer func() { _ = lock.Close() }()
	free, err := lock.TryRLock()
	return err == nil && !free
}
