package schedule_test

import (
	"context"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/routine/schedule"
	"bosun/internal/store"
)

// world is one home with one job, and a clock that the test sets.
type world struct {
	t    *testing.T
	home string
	zone *time.Location
	job  schedule.Job
	now  time.Time

	mu   sync.Mutex
	runs []string
}

func newWorld(t *testing.T, zone, when, since string) *world {
	w := &world{t: t, home: t.TempDir(), zone: must(time.LoadLocation(zone)), now: at(since)}
	w.job = schedule.Job{ID: "job", Schedule: must(schedule.Parse(when)), Since: w.now, Run: func(context.Context) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.runs = append(w.runs, w.now.In(w.zone).Format("01-02 15:04 MST"))
		return nil
	}}
	return w
}

// process is a scheduler with its own connection to the database and its own locks.
func (w *world) process() *schedule.Scheduler {
	s := &schedule.Scheduler{Store: store.In(w.home), Now: func() time.Time { return w.now }, Zone: func() *time.Location { return w.zone }, Log: slog.Default()}
	w.t.Cleanup(s.Store.Close)
	s.Register(func(context.Context) ([]schedule.Job, error) { return []schedule.Job{w.job}, nil })
	return s
}

func (w *world) startAt(times ...string) {
	for _, text := range times {
		w.now = at(text)
		s := w.process()
		s.RunDue(w.t.Context())
		s.Store.Close()
	}
}

func (w *world) want(runs ...string) {
	w.t.Helper()
	if !slices.Equal(w.runs, runs) {
		w.t.Errorf("ran at %q, want %q", w.runs, runs)
	}
}

func TestTwoProcessesRunOnceADayAcrossBothClockChanges(t *testing.T) {
	for _, c := range []struct {
		when, since string
		want        []string
	}{
		{"daily 02:30", "2026-03-07 00:00 -05:00", []string{"03-07 02:30 EST", "03-08 03:00 EDT", "03-09 02:30 EDT"}},
		{"daily 01:30", "2026-10-31 00:00 -04:00", []string{"10-31 01:30 EDT", "11-01 01:30 EDT", "11-02 01:30 EST"}},
		{"weekly sunday 01:30", "2026-10-31 00:00 -04:00", []string{"11-01 01:30 EDT"}},
	} {
		w := newWorld(t, "America/New_York", c.when, c.since)
		one, other := w.process(), w.process()
		for end := w.now.Add(60 * time.Hour); w.now.Before(end); w.now = w.now.Add(30 * time.Minute) {
			var both sync.WaitGroup
			both.Go(func() { one.RunDue(t.Context()) })
			both.Go(func() { other.RunDue(t.Context()) })
			both.Wait()
		}
		w.want(c.want...)
	}
}

func TestARestartRepeatsNothingAndALateStartCatchesUpOnce(t *testing.T) {
	w := newWorld(t, "UTC", "daily 07:00", "2026-01-01 08:00 +00:00")
	w.startAt("2026-01-01 09:00 +00:00", "2026-01-02 07:00 +00:00", "2026-01-02 07:01 +00:00", "2026-01-06 12:00 +00:00", "2026-01-06 12:01 +00:00")
	w.want("01-02 07:00 UTC", "01-06 12:00 UTC")
}

func TestAClockSetBackRepeatsNothingAndRevivesNoMissedDay(t *testing.T) {
	w := newWorld(t, "UTC", "daily 07:00", "2026-01-01 08:00 +00:00")
	w.startAt("2026-01-05 07:00 +00:00", "2026-01-05 06:00 +00:00", "1970-01-01 12:00 +00:00", "2026-01-05 07:00 +00:00", "2026-01-06 07:00 +00:00")
	w.want("01-05 07:00 UTC", "01-06 07:00 UTC")
}

func TestAClockThatWasYearsAheadDoesNotStopTheJob(t *testing.T) {
	w := newWorld(t, "UTC", "daily 07:00", "2026-01-01 08:00 +00:00")
	w.startAt("2026-01-02 07:00 +00:00", "2036-06-01 09:00 +00:00", "2026-01-02 09:00 +00:00", "2026-01-03 07:00 +00:00")
	w.want("01-02 07:00 UTC", "06-01 09:00 UTC", "01-03 07:00 UTC")
}

func TestAChangeOfZoneRepeatsNothing(t *testing.T) {
	w := newWorld(t, "UTC", "daily 07:00", "2026-01-01 08:00 +00:00")
	w.startAt("2026-01-02 07:00 +00:00")
	w.zone = must(time.LoadLocation("America/New_York"))
	w.startAt("2026-01-02 06:00 -05:00", "2026-01-02 07:00 -05:00", "2026-01-03 07:00 -05:00")
	w.want("01-02 07:00 UTC", "01-03 07:00 EST")
}

func TestAJobThatPanicsIsLoggedAndNotTriedAgain(t *testing.T) {
	w := newWorld(t, "UTC", "daily 07:00", "2026-01-01 08:00 +00:00")
	w.now, w.job.Run = at("2026-01-02 07:00 +00:00"), func(context.Context) error { panic("broken") }
	var log strings.Builder
	s := w.process()
	s.Log = slog.New(slog.NewTextHandler(&log, nil))
	s.RunDue(t.Context())
	s.RunDue(t.Context())
	if strings.Count(log.String(), "A scheduled job failed") != 1 {
		t.Errorf("logged %q, want one failure", log.String())
	}
}

func TestAnotherProcessSeesWhetherASchedulerRuns(t *testing.T) {
	w := newWorld(t, "UTC", "daily 07:00", "2026-01-01 08:00 +00:00")
	w.now = at("2026-01-02 07:00 +00:00")
	ran := make(chan bool)
	w.job.Run = func(context.Context) error { close(ran); return nil }
	server, other := w.process(), w.process()
	if other.Running() {
		t.Fatal("a scheduler runs before any was started")
	}
	ctx, stop := context.WithCancel(t.Context())
	var serving sync.WaitGroup
	serving.Go(func() { server.Run(ctx, time.Millisecond) })
	<-ran
	for !other.Running() {
		time.Sleep(time.Millisecond)
	}
	stop()
	serving.Wait()
	if other.Running() || server.Running() {
		t.Error("a scheduler runs after it has stopped")
	}
}
