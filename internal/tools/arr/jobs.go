package arr

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"strings"
	"sync"
	"time"

	"bosun/internal/cache"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/ops"
)

// job follows one command. Once it has ended it never changes, because the app's own record decays.
type job struct {
	key, name string
	id        int
	// titleIDs are read again for the library's snapshot when the job ends.
	titleIDs []int
	// binding is set when cancelling would leave things half done.
	binding bool
	verify  func(context.Context) (ops.Progress, error)
	// searched is set for a search.
	searched func(context.Context, media.Command) (ops.SearchResult, error)

	mu       sync.Mutex
	status   string
	end      *jobEnd
	progress *jobProgress
	grabbed  *jobGrabs
	warnings []string
}

type jobObject struct {
	Job         string `json:"job"`
	Application string `json:"application"`
	Command     struct {
		Name       string `json:"name"`
		UpstreamID string `json:"upstreamId"`
	} `json:"command"`
	Status      string       `json:"status"`
	Progress    *jobProgress `json:"progress,omitzero"`
	Grabbed     *jobGrabs    `json:"grabbed,omitzero"`
	Terminal    *jobEnd      `json:"terminal,omitzero"`
	Cancellable bool         `json:"cancellable"`
}

type jobProgress struct {
	Completed int `json:"completed"`
	Total     int `json:"total"`
}

// jobGrabs is what a finished search handed to the download clients.
type jobGrabs struct {
	Count int `json:"count"`
	// Releases names the first grabsNamed of them.
	Releases []string `json:"releases"`
}

const grabsNamed = 10

type jobEnd struct {
	Status string     `json:"status"`
	Result string     `json:"result"`
	At     media.Time `json:"at"`
}

// jobs finds the running job for a command, since an app answers a repeated
// command with the first one and every caller must see it cancelled.
type jobs struct {
	mu      sync.Mutex
	running *cache.Map[*job]
}

func newJobs(now func() time.Time) *jobs {
	return &jobs{running: cache.NewMap[*job](4096, 24*time.Hour, now)}
}

func (js *jobs) follow(ctx context.Context, t *task, command media.Command, work *ops.Work) *job {
	js.mu.Lock()
	key := fmt.Sprint(t.arr.URL, " ", command.ID)
	j, ok := js.running.Get(key)
	if !ok || j.name != command.Name || j.state().Terminal != nil {
		j = &job{key: rand.Text(), name: command.Name, id: command.ID, titleIDs: work.TitleIDs, binding: work.Binding, verify: work.Verify, searched: work.Searched}
		js.running.Put(key, j)
	}
	js.mu.Unlock()

	j.observe(ctx, t, command)
	if command.Message != "" {
		t.warn("%s says: %q", t.arr.Name, command.Message)
	}
	return j
}

func (t *task) jobReference(j *job) string { return t.mint(ref.Job, handle{key: j.key, detail: j}) }

func (j *job) state() jobObject {
	j.mu.Lock()
	defer j.mu.Unlock()
	o := jobObject{Status: j.status, Progress: j.progress, Grabbed: j.grabbed, Terminal: j.end, Cancellable: j.status == "queued" && !j.binding}
	o.Command.Name, o.Command.UpstreamID = j.name, strconv.Itoa(j.id)
	return o
}

func (t *task) jobObject(j *job) jobObject {
	o := j.state()
	o.Job, o.Application = t.jobReference(j), t.app
	return o
}

// refresh reads an unfinished job's command, and passes on what there is to say about a finished one.
func (j *job) refresh(ctx context.Context, t *task) error {
	if j.state().Terminal == nil {
		command, err := t.arr.Command(ctx, j.id)
		if fault.Is(err, fault.StaleReference) {
			t.warn("%s no longer remembers this command, so how it ended is unknown.", t.arr.Name)
		} else if err != nil {
			return err
		}
		j.observe(ctx, t, command)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	for _, warning := range j.warnings {
		t.warn("%s", warning)
	}
	return nil
}

func jobStatus(c media.Command) string {
	switch c.Status {
	case "queued", "started", "failed", "aborted", "cancelled":
		return c.Status
	case "orphaned":
		return "aborted"
	case "completed":
		return cmp.Or(map[string]string{"": "completed", "successful": "completed", "unsuccessful": "failed"}[c.Result], "unknown")
	}
	return "unknown"
}

func (j *job) observe(ctx context.Context, t *task, command media.Command) {
	status, warning := jobStatus(command), ""
	var progress *jobProgress
	j.mu.Lock()
	verify := j.verify
	searched := j.searched
	j.mu.Unlock()
	switch {
	case command.Status == "completed" && status != "failed" && verify != nil:
		// The library still tells after the app's own verdict has decayed.
		done, err := verify(ctx)
		warning = done.Shortfall
		if done.Total > 0 {
			progress = &jobProgress{Completed: done.Done, Total: done.Total}
		}
		switch {
		case err != nil:
			status, progress = "unknown", nil
			t.warn("The command has finished, but its result could not be checked yet. %s", fault.From(err).Message)
		case warning != "":
			status = "failed"
		default:
			status = "completed"
		}
	case command.Status == "completed" && status != "failed" && searched != nil:
		result, err := searched(ctx, command)
		if err != nil {
			status = "unknown"
			t.warn("The search has finished, but whether it grabbed anything could not be read yet. %s", fault.From(err).Message)
			break
		}
		status = "completed"
		warning = j.noteGrabs(result)
	case status == "unknown" && command.Status == "completed":
		t.warn("The command has finished, but %s no longer knows whether it succeeded.", t.arr.Name)
	case (status == "failed" || status == "aborted" || status == "cancelled") && command.Message != "":
		warning = fmt.Sprintf("%s says: %q", t.arr.Name, command.Message)
	}
	j.set(t, status, cmp.Or(command.Ended, media.At(t.Now())), progress, warning)
}

// noteGrabs keeps what a search grabbed. If that is nothing, it returns a warning.
func (j *job) noteGrabs(result ops.SearchResult) (warning string) {
	j.mu.Lock()
	defer j.mu.Unlock()

	count := len(result.Grabbed)
	j.grabbed = &jobGrabs{Count: count, Releases: append([]string{}, result.Grabbed[:min(count, grabsNamed)]...)}

	switch {
	case count > 0:
		return ""
	case len(result.Hindrances) > 0:
		return "The search grabbed nothing. " + strings.Join(result.Hindrances, " ")
	}
	return "The search grabbed nothing. The app does not record why: a search for releases shows what the indexers have, and why each is rejected."
}

func (j *job) set(t *task, status string, at media.Time, progress *jobProgress, warning string) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.end != nil {
		return
	}
	j.status, j.progress = status, progress
	result := map[string]string{"completed": "succeeded", "failed": "failed", "aborted": "aborted", "cancelled": "cancelled"}[status]
	if result == "" {
		return
	}
	// These hold the whole change, and a job is remembered for a year.
	j.verify = nil
	j.searched = nil
	if j.end = (&jobEnd{status, result, at}); warning != "" {
		j.warnings = []string{warning}
	}
	if len(j.titleIDs) > 0 {
		t.arr.Library.Touch(j.titleIDs...)
	}
}

// follow makes the command that a step starts the change's job.
func (d *draft) follow(jobs *jobs, work *ops.Work) {
	step := work.Step
	if !step.Sends() {
		return
	}

	// If the gate finds that an earlier call sent this step, that call's job is the answer.
	key := fmt.Sprint(d.Caller.Key(), d.arr.URL, step.Key)
	d.job, _ = jobs.running.Get(key)

	work.OnStart = func(ctx context.Context, command media.Command, err error) {
		if err != nil {
			d.job = nil
			d.warn("The move was accepted, but there is no job to follow it by. %s Read the title's path later: a failed move puts the old one back.", fault.From(err).Message)
			return
		}
		d.job = jobs.follow(ctx, d.task, command, work)
		jobs.running.Put(key, d.job)
	}

	// The app goes on calling a cancelled command queued, so only the job knows.
	holds := step.Holds
	step.Holds = func(ctx context.Context) (bool, error) {
		if d.job != nil && d.job.state().Status == "cancelled" {
			return false, nil
		}
		return holds(ctx)
	}
}
