package backup_test

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/config"
	"bosun/internal/gate"
)

const day = 24 * time.Hour

func (h *home) configure(text string) {
	h.write(config.FileName, text)
	check(h.t, h.Reload())
}

// runDaily makes an archive on each of some days, and returns their names.
func (h *home) runDaily(days int) (names []string) {
	for range days {
		h.clock.Advance(day)
		names = append(names, filepath.Base(h.run()))
	}
	return names
}

// held returns those of the archives that are still in the folder.
func (h *home) held(names []string) []string {
	files := h.files()
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !slices.Contains(files, name) })
}

func (h *home) saveRoutine(id, name string, enabled string) {
	h.exec(`INSERT INTO routines VALUES ('` + id + `', 'owner', '` + name + `', '{}', ` + enabled + `, 'daily 03:30', 0, 'never', '[]')`)
}

func TestARestoredKeepDeletesNoArchiveThatExisted(t *testing.T) {
	for name, present := range map[string]string{"a larger keep": "backups: {keep: 30}", "no keep": ""} {
		t.Run(name, func(t *testing.T) {
			h := open(t, t.TempDir())
			h.configure("backups: {keep: 2, schedule: 'daily 03:30'}")
			first := h.runDaily(1)
			h.configure(present)
			existing := slices.Concat(first, h.runDaily(5))

			// Nor does it depend on the clock, or end with a second restore.
			h.clock.Advance(-30 * day)
			h.mustRestore(h.path(first[0]))
			h.mustRestore(h.path(first[0]))
			h.clock.Advance(30 * day)
			later := h.runDaily(4)

			if got := h.held(existing); !slices.Equal(got, existing) {
				t.Errorf("of %v only %v are left", existing, got)
			}
			if got := h.held(later); !slices.Equal(got, later[2:]) {
				t.Errorf("of the archives since, %v are left, want the newest two", got)
			}
		})
	}
}

func TestARestoreThatLeavesKeepAloneLeavesPruningAlone(t *testing.T) {
	h := open(t, t.TempDir())
	h.configure("backups: {keep: 3}")
	before := h.runDaily(3)

	h.mustRestore(h.path(before[2]))
	all := slices.Concat(before, h.runDaily(2))

	if got := h.held(all); !slices.Equal(got, all[2:]) {
		t.Errorf("%v are left, want %v", got, all[2:])
	}
}

func TestARestoredFolderLosesNoArchive(t *testing.T) {
	h := open(t, t.TempDir())
	h.configure("backups: {keep: 5, folder: former}")
	former := h.runDaily(3)
	archive := h.path(former[2])
	h.configure("backups: {keep: 5}")

	h.mustRestore(archive)
	h.runDaily(6)

	if got := h.held(former); !slices.Equal(got, former) {
		t.Errorf("of %v only %v are left", former, got)
	}
}

func TestNothingRunsAfterARestoreUntilItsNextDueTime(t *testing.T) {
	old := open(t, t.TempDir())
	old.configure("backups: {schedule: 'daily 03:30'}")
	old.saveRoutine("report", "report", "TRUE")
	archive := old.run()
	old.configure("")
	old.exec(`DELETE FROM routines`)

	for name, h := range map[string]*home{"the same home": old, "an empty home": old.successor()} {
		h.clock.Advance(3 * day)
		server := open(t, h.dir)
		server.clock.Advance(h.Now().Sub(server.Now()))
		ran := func() []string {
			server.Scheduler.RunDue(t.Context())
			return server.column(`SELECT job FROM schedule_claims ORDER BY job`)
		}

		h.mustRestore(archive)
		check(t, server.Reload())
		files := h.files()
		server.clock.Advance(time.Hour)
		if jobs := ran(); len(jobs) > 0 || !slices.Equal(h.files(), files) {
			t.Errorf("%s: %v ran at once", name, jobs)
		}
		if warnings := strings.Join(server.Backups.Warnings(func() bool { return true }), " "); strings.Contains(warnings, "was due") {
			t.Errorf("%s: %s", name, warnings)
		}

		server.clock.Advance(day)
		jobs := ran()
		if !slices.Equal(jobs, []string{"backup", "report"}) || len(h.files()) != len(files)+1 || len(h.column(`SELECT status FROM routine_runs`)) != 1 {
			t.Errorf("%s: at the next due time %v ran, and the folder holds %v", name, jobs, h.files())
		}
	}
}

func TestARoutineThatIsOffStaysOff(t *testing.T) {
	h := open(t, t.TempDir())
	for _, name := range []string{"on", "switched off", "saved anew"} {
		h.saveRoutine(name, name, "TRUE")
	}
	h.saveRoutine("archived off", "archived off", "FALSE")
	archive := h.run()
	h.exec(`UPDATE routines SET enabled = id != 'switched off'; DELETE FROM routines WHERE id = 'saved anew'`)
	h.saveRoutine("another id", "Saved anew", "FALSE")

	h.mustRestore(archive)
	h.clock.Advance(day)
	h.Scheduler.RunDue(t.Context())

	if ran := h.column(`SELECT routine FROM routine_runs`); !slices.Equal(ran, []string{"on"}) {
		t.Errorf("%v ran", ran)
	}
}

func TestConnectionsComeBackSwitchedOffOnlyWhereRevocationsAreUnknown(t *testing.T) {
	h := open(t, t.TempDir())
	_, token := h.connect("phone", gate.Manage)
	archive := h.run()

	summary := h.mustRestore(archive).Summary
	if _, works := h.admits(token); !works || strings.Contains(summary, "connections enable") {
		t.Errorf("in its own home the token works: %t. %s", works, summary)
	}

	next := h.successor()
	for range 2 {
		summary = next.mustRestore(archive).Summary
		if _, works := next.admits(token); works || !strings.Contains(summary, `"phone"`) || !strings.Contains(summary, "`bosun connections enable`") {
			t.Errorf("in an empty home the token works: %t. %s", works, summary)
		}
	}

	next.switchOn()
	next.mustRestore(archive)
	if _, works := next.admits(token); !works {
		t.Error("the token does not work once it is switched on")
	}
}
