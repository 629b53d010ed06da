package backup

import (
	"context"
	"crypto/rand"
	"slices"
	"strings"
	"sync"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
)

const (
	keptJobs = 32
	// maxRunning bounds the checks that callers who may only read can start.
	maxRunning = 4
)

// What a job can be doing.
var (
	running    = gate.Operation{Tool: Tool, Name: "run", Group: Group, Risk: gate.Write}
	restoring  = gate.Operation{Tool: Tool, Name: "restore", Group: Group, Risk: gate.Destructive, AdminOnly: true}
	validating = gate.Operation{Tool: Tool, Name: "validate", Group: Group, Risk: gate.Read}
	extracting = gate.Operation{Tool: "backup", Name: "extract", Group: Group, Risk: gate.Write}
)

// endedSuffix makes the name of the entry that holds a job's outcome.
const endedSuffix = "_ended"

// Progress is how far a job has come in its present stage. Total is 0 when that cannot be measured.
type Progress struct {
	Stage       string
	Done, Total int64
}

// Percent is 0 when there is no total.
func (p Progress) Percent() int { return int(100 * min(p.Done, p.Total) / max(p.Total, 1)) }

type meter struct {
	mu  sync.Mutex
	now Progress
}

func (m *meter) begin(stage string, total int64) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.now = Progress{Stage: stage, Total: total}
}

// Progress may be called at any time.
func (m *meter) Progress() Progress {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.now
}

// counter moves a meter on, and ends a copy that has been cancelled.
type counter struct {
	ctx context.Context
	*meter
}

func (c counter) Write(p []byte) (int, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.now.Done += int64(len(p))
	return len(p), c.ctx.Err()
}

// Result is what a job did.
type Result struct {
	Summary string       `json:"summary,omitzero"`
	Archive *Archive     `json:"archive,omitzero"`
	Files   []string     `json:"files,omitempty"`
	Apps    []AppOutcome `json:"apps,omitempty"`
	Pruned  []string     `json:"pruned,omitempty"`
	// Kept is the archive of what a restore replaced.
	Kept     string   `json:"kept,omitzero"`
	Warnings []string `json:"warnings,omitempty"`
}

// Partial reports whether an app's backup was wanted and not had.
func (r Result) Partial() bool {
	return slices.ContainsFunc(r.Apps, func(app AppOutcome) bool { return app.State == Failed })
}

// Job is a backup, check or restore that goes on after its call has answered. It lasts as long as its process.
type Job struct {
	ID string
	meter
	// Cancel stops the job, unless it has passed the point where it must be finished.
	Cancel func()

	caller    gate.Caller
	operation gate.Operation
	ctx       context.Context
	done      chan struct{}
	result    Result
	err       error
	// recording is nil for a job that is not logged.
	recording gate.Recording
}

// Running reports whether the job has yet to end.
func (j *Job) Running() bool {
	select {
	case <-j.done:
		return false
	default:
		return true
	}
}

// Result waits for the job to end.
func (j *Job) Result() (Result, error) {
	<-j.done
	return j.result, j.err
}

// Watch shows the progress at intervals until the job or ctx ends.
func (j *Job) Watch(ctx context.Context, every time.Duration, show func(Progress)) {
	for ticks := time.Tick(every); ; {
		select {
		case <-j.done:
			return
		case <-ctx.Done():
			return
		case <-ticks:
			show(j.Progress())
		}
	}
}

// newJob must be followed by start. The gate records that a change was begun, and the job how it
// ends. Its entry is opened here, so that it shows as unknown if the process dies.
func (s *Service) newJob(caller gate.Caller, operation gate.Operation) (*Job, error) {
	job, err := s.addJob(caller, operation)
	if err == nil && operation.Risk != gate.Read {
		operation.Name += endedSuffix
		// Whether a change may go unrecorded is for the gate to say, and it has.
		job.recording, _ = s.Log.Begin(context.Background(), gate.Record{Caller: caller, Operation: operation})
	}
	return job, err
}

func (s *Service) addJob(caller gate.Caller, operation gate.Operation) (*Job, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	busy := lists.Where(s.jobs, func(j *Job) bool { return j.Running() })
	if operation == validating && len(busy) >= maxRunning {
		return nil, fault.New(fault.RateLimit, "%d backup jobs are already running.", len(busy)).Fix("Wait for one to end.")
	}
	if oldest := slices.IndexFunc(s.jobs, func(j *Job) bool { return !j.Running() }); len(s.jobs) >= keptJobs && oldest >= 0 {
		s.jobs = slices.Delete(s.jobs, oldest, oldest+1)
	}
	job := &Job{ID: "bak_" + strings.ToLower(rand.Text()[:8]), caller: caller, operation: operation, done: make(chan struct{})}
	job.ctx, job.Cancel = context.WithCancel(context.Background())
	job.begin("Starting", 0)
	s.jobs = append(s.jobs, job)
	return job, nil
}

// start does the work in the background.
func (s *Service) start(job *Job, work func(context.Context, *Result) error) {
	go func() {
		defer close(job.done)
		defer job.Cancel()
		job.err = explain(fault.Guard(func() error { return work(job.ctx, &job.result) }))
		switch {
		case job.recording == nil:
		case job.err != nil:
			job.recording.End(gate.StatusError, job.err.Error())
		case job.result.Partial():
			job.recording.End(gate.StatusPartial, job.result.Summary)
		default:
			job.recording.End(gate.StatusSuccess, job.result.Summary)
		}
	}()
}

func (s *Service) allJobs() []*Job {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.Clone(s.jobs)
}

// Job finds one of the caller's jobs, or for a blank id its latest.
func (s *Service) Job(caller gate.Caller, id string) (*Job, error) {
	for _, job := range slices.Backward(s.allJobs()) {
		if job.caller.Key() == caller.Key() && (id == "" || id == job.ID) {
			return job, nil
		}
	}
	return nil, fault.New(fault.StaleReference, "There is no such job. Jobs are forgotten when bosun restarts.").
		Fix("The list of archives and the activity show how it ended.")
}

// Wait returns once no job is running, or ctx has ended.
func (s *Service) Wait(ctx context.Context) {
	for _, job := range s.allJobs() {
		select {
		case <-job.done:
		case <-ctx.Done():
		}
	}
}

// Close stops the jobs, and waits until they have cleared up.
func (s *Service) Close() {
	for _, job := range s.allJobs() {
		job.Cancel()
	}
	s.Wait(context.Background())
}
