package arr

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"strconv"
	"sync"
	"time"

	"bosun/internal/apps/servarr"
	"bosun/internal/cache"
	"bosun/internal/catalog/ref"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

// job follows one command. Once it has ended it never changes, because the app's own record decays.
type job struct {
	key, name string
	id        int
	watch

	mu       sync.Mutex
	status   string
	end      *jobEnd
	progress *jobProgress
	warnings []string
}

// watch is what the change that started a job knows about it.
type watch struct {
	// titleIDs are read again for the library's snapshot when the job ends.
	titleIDs []int
	// binding is set when cancelling would leave things half done.
	binding bool
	// verify reads whether a "completed" command did its work, since these apps
	// also say so when files failed. A shortfall is worded for the caller.
	verify func(context.Context) (progress *jobProgress, shortfall string, err error)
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
	Terminal    *jobEnd      `json:"terminal,omitzero"`
	Cancellable bool         `json:"cancellable"`
}

type jobProgress struct {
	Completed int `json:"completed"`
	Total     int `json:"total"`
}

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

func (js *jobs) follow(ctx context.Context, t *task, command media.Command, w watch) *job {
	js.mu.Lock()
	key := fmt.Sprint(t.arr.URL, " ", command.ID)
	j, ok := js.running.Get(key)
	if !ok || j.name != command.Name || j.state().Terminal != nil {
		j = &job{key: rand.Text(), name: command.Name, id: command.ID, watch: w}
		js.running.Put(key, j)
	}
	js.mu.Unlock()
	if j.observe(ctx, t, command); command.Message != "" {
		t.warn("%s says: %q", t.arr.Name, command.Message)
	}
	return j
}

func (t *task) jobReference(j *job) string { return t.mint(ref.Job, handle{key: j.key, detail: j}) }

func (j *job) state() jobObject {
	j.mu.Lock()
	defer j.mu.Unlock()
	o := jobObject{Status: j.status, Progress: j.progress, Terminal: j.end, Cancellable: j.status == "queued" && !j.binding}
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
	j.mu.Unlock()
	switch {
	case command.Status == "completed" && status != "failed" && verify != nil:
		// The library still tells after the app's own verdict has decayed.
		var err error
		switch progress, warning, err = verify(ctx); {
		case err != nil:
			status, progress = "unknown", nil
			t.warn("The command has finished, but its result could not be checked yet. %s", fault.From(err).Message)
		case warning != "":
			status = "failed"
		default:
			status = "completed"
		}
	case status == "unknown" && command.Status == "completed":
		t.warn("The command has finished, but %s no longer knows whether it succeeded.", t.arr.Name)
	case (status == "failed" || status == "aborted" || status == "cancelled") && command.Message != "":
		warning = fmt.Sprintf("%s says: %q", t.arr.Name, command.Message)
	}
	j.set(t, status, cmp.Or(command.Ended, media.At(t.Now())), progress, warning)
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
	j.verify = nil // It holds the whole change, and a job is remembered for a year.
	if j.end = (&jobEnd{status, result, at}); warning != "" {
		j.warnings = []string{warning}
	}
	if len(j.titleIDs) > 0 {
		t.arr.Library.Touch(j.titleIDs...)
	}
}

// start gives a step a command as its write, and follows that command as the change's job.
func (d *draft) start(step *gate.Step, jobs *jobs, order servarr.Order, w watch) {
	// If the gate finds that an earlier call sent this step, that call's job is the answer.
	key := fmt.Sprint(d.Caller.Key(), d.arr.URL, step.Key)
	d.job, _ = jobs.running.Get(key)
	d.send(step, func(ctx context.Context) error {
		command, err := d.arr.Start(ctx, order)
		if d.job = nil; err == nil {
			d.job = jobs.follow(ctx, d.task, command, w)
			jobs.running.Put(key, d.job)
		}
		return err
	}, w.titleIDs...)
	// Asking again for what was cancelled, or failed, is a new change.
	holds := step.Holds
	step.Holds = func(ctx context.Context) (bool, error) {
		if d.job != nil {
			if end := d.job.state().Terminal; end != nil && end.Status != "completed" {
				return false, nil
			}
		}
		if holds != nil {
			return holds(ctx)
		}
		return true, nil
	}
}
