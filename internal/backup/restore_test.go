package backup_test

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"bosun/internal/backup"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/testkit/contract"
)

const entries = `SELECT concat_ws('|', id, at, owner, caller, tool, operation, input, status, outcome, steps) FROM activity ORDER BY id`

func TestABackupTakenWhileCallsAreLoggedRestoresOnAnEmptyHome(t *testing.T) {
	h := open(t, t.TempDir())
	h.become("old")
	_, token := h.connect("phone", gate.Observe)
	other := open(t, h.dir)
	other.log("first")
	stop, logging := make(chan struct{}), sync.WaitGroup{}
	for _, process := range []*home{h, other} {
		logging.Go(func() {
			for n := 0; ; n++ {
				select {
				case <-stop:
					return
				case <-time.After(time.Millisecond):
					process.log(fmt.Sprint("call ", n))
				}
			}
		})
	}
	before := len(h.column(entries))
	archive := h.run()
	close(stop)
	logging.Wait()

	next := h.successor()
	next.mustRestore(archive)
	next.switchOn()
	if next.state() != stateOf("old") || next.read("config.yaml") != h.read("config.yaml") {
		t.Errorf("restored %s", next.state())
	}
	if sonarr, _ := next.Settings().Instance("sonarr"); sonarr.APIKey.Reveal() != "old-sonarr-key" {
		t.Error("the restored settings are not in force")
	}
	const policies = `SELECT concat_ws('|', id, name, profile, tool_groups, approvals, enabled, expires, token_hash, created, updated) FROM policies`
	if _, ok := next.admits(token); !ok || !slices.Equal(next.column(policies), h.column(policies)) {
		t.Errorf("policies: %v", next.column(policies))
	}
	// The old entries come first, unchanged and without a gap, and then the new home's own.
	got := next.column(entries)
	old, own := got[:len(got)-3], strings.Join(got[len(got)-3:], "\n")
	same := func(restored, original string) bool { // The archive cannot hold the words of its own end.
		start, _, isEnd := strings.Cut(restored, "The archive was written.")
		return restored == original || isEnd && strings.HasPrefix(original, start)
	}
	if len(old) <= before || !slices.EqualFunc(old, h.column(entries)[:len(old)], same) {
		t.Errorf("restored %d entries of at least %d:\n%s", len(old), before, strings.Join(old, "\n"))
	}
	if !strings.Contains(own, "key_import") || strings.Count(own, "|success|") != 3 {
		t.Errorf("the new home's entries:\n%s", own)
	}
}

func TestRestoreKeepsWhatItReplacedAndAllActivity(t *testing.T) {
	h := open(t, t.TempDir())
	h.become("old")
	h.log("same")
	h.log("same")
	archive := h.run()
	h.become("new")
	h.log("newer")
	other := open(t, h.dir)
	before := other.column(entries)
	if effects := h.effects(archive); !strings.Contains(effects, "Replace config.yaml.") || !strings.Contains(effects, "Replace secrets/sonarr.") ||
		!strings.Contains(effects, "Replace the z chores: 1 record now, 1 in the archive.") || strings.Contains(effects, "-key") {
		t.Errorf("the preview:\n%s", effects)
	}

	kept := h.mustRestore(archive).Kept
	if other.state() != stateOf("old") {
		t.Errorf("a process that had the database open sees %s", other.state())
	}
	h.mustRestore(h.path(kept))
	if h.state() != stateOf("new") {
		t.Errorf("restoring what was kept gives %s", h.state())
	}
	if after := h.column(entries); len(after) != len(before)+4 || !slices.Equal(after[:len(before)], before) {
		t.Errorf("activity:\n%s", strings.Join(after, "\n"))
	}
}

func TestRestoreRevivesNoToken(t *testing.T) {
	h, ctx := open(t, t.TempDir()), t.Context()
	empty := h.run()
	revokedID, revoked := h.connect("revoked", gate.Manage)
	rotatedID, rotated := h.connect("rotated", gate.Manage)
	_, expired := h.connect("expired", gate.Manage)
	_, widened := h.connect("widened", gate.Observe)
	archive := h.run()

	h.clock.Advance(-time.Hour) // As on a machine that starts without the time.
	must(h.Connections.Revoke(ctx, revokedID))
	fresh := must(h.Connections.Rotate(ctx, owner, rotatedID))
	h.exec(fmt.Sprintf(`UPDATE policies SET expires = %d WHERE name = 'expired'; UPDATE policies SET profile = 'admin' WHERE name = 'widened'`, media.At(h.Now())))
	_, later := h.connect("later", gate.Manage)
	for _, words := range []string{`"revoked" stays revoked`, `"rotated" keeps its newer token`, `"widened" changes from (profile admin`} {
		if effects := h.effects(archive); !strings.Contains(effects, words) {
			t.Errorf("%q is missing from:\n%s", words, effects)
		}
	}
	// Going by way of an archive that has no policies must not wipe the memory of them.
	for _, path := range []string{archive, empty, archive} {
		h.mustRestore(path)
		for token, want := range map[string]bool{revoked: false, rotated: false, expired: false, fresh: true, later: true} {
			if p, ok := h.admits(token); ok != want {
				t.Errorf("token %s of %q works: %t", token[:10], p.Name, ok)
			}
		}
	}
	if p, _ := h.admits(widened); p.Profile != gate.Observe {
		t.Errorf("the profile is %q", p.Profile)
	}
}

func TestANewHomeEndsWithTheNewestTokenAndItsOwnNames(t *testing.T) {
	h := open(t, t.TempDir())
	id, first := h.connect("phone", gate.Manage)
	_, oldTablet := h.connect("tablet", gate.Admin)
	older := h.run()
	h.clock.Advance(time.Hour)
	second := must(h.Connections.Rotate(t.Context(), owner, id))
	newer := h.run()

	next := h.successor()
	_, newTablet := next.connect("Tablet", gate.Observe)
	for _, path := range []string{older, newer, older} {
		next.mustRestore(path)
		next.switchOn()
	}
	for token, want := range map[string]bool{first: false, second: true, oldTablet: false, newTablet: true} {
		if _, ok := next.admits(token); ok != want {
			t.Errorf("token %s works: %t", token[:10], ok)
		}
	}
	if runs := next.column(`SELECT operation FROM activity WHERE operation LIKE 'run%' AND status = 'success' ORDER BY id`); fmt.Sprint(runs) != "[run run_ended run run_ended]" {
		t.Errorf("the old home's runs are logged as %v", runs)
	}
}

func TestRestoreRevivesNoApproval(t *testing.T) {
	h, ctx := open(t, t.TempDir()), t.Context()
	question := gate.Question{Caller: owner, Key: "delete", Whole: "Allow?\n- Delete."}
	must(h.Queue.Decide(ctx, owner, fault.From(h.Queue.Approve(ctx, question)).Approval, true))
	archive := h.run()
	check(t, h.Queue.Approve(ctx, question))
	for _, restored := range []*home{h, h.successor()} {
		restored.mustRestore(archive)
		if err := restored.Queue.Approve(ctx, question); !fault.Is(err, fault.ApprovalPending) {
			t.Errorf("the used approval gives %v", err)
		}
	}
}

func TestRestoreNeedsTheFactsThatWereShown(t *testing.T) {
	h := open(t, t.TempDir())
	h.become("old")
	preview := must(h.Backups.Preview(t.Context(), backup.AtPath(h.run())))
	h.become("new")
	_, err := h.Backups.Restore(t.Context(), owner, preview, func(*backup.Job) {})
	if !fault.Is(err, fault.StalePlan) || h.state() != stateOf("new") {
		t.Errorf("got %v and %s", err, h.state())
	}
}

func TestRestoreNamesTheRoutinesThatItChangesAndLosesNoneUnnamed(t *testing.T) {
	h := open(t, t.TempDir())
	save := func(name string) {
		h.exec(`INSERT INTO routines VALUES ('` + name + `', 'owner', '` + name + `', '{}', TRUE, 'daily 03:30', 0, 'never', '[]')`)
	}
	for _, name := range []string{"same", "deleted", "disabled", "moved"} {
		save(name)
	}
	h.write("config.yaml", "notify: {ntfy_url: 'https://ntfy.example/old'}")
	archive := h.run()
	h.write("config.yaml", "")
	h.exec(`DELETE FROM routines WHERE id = 'deleted'; UPDATE routines SET enabled = FALSE WHERE id = 'disabled'`)
	h.exec(`UPDATE routines SET schedule = 'daily 04:00' WHERE id = 'moved'`)
	save("newer")
	effects := h.effects(archive)
	for _, want := range []string{`Delete the routines: "newer"`, `Bring back the routines: "deleted" (runs daily 03:30).`, `stay off: "disabled".`, `state of the routines: "moved" (runs daily 03:30).`, "summaries are sent"} {
		if !strings.Contains(effects, want) || strings.Contains(effects, `"same"`) {
			t.Errorf("want %q in the preview:\n%s", want, effects)
		}
	}

	preview := must(h.Backups.Preview(t.Context(), backup.AtPath(archive)))
	save("newest")
	_, err := h.Backups.Restore(t.Context(), owner, preview, func(*backup.Job) {})
	if left := h.column(`SELECT name FROM routines`); !fault.Is(err, fault.StalePlan) || len(left) != 5 {
		t.Errorf("got %v and %v", err, left)
	}
}

func TestRestoreWritesThroughNoLinkButThatOfTheSettings(t *testing.T) {
	h, elsewhere := open(t, t.TempDir()), t.TempDir()
	h.become("old")
	archive := h.run()
	h.become("new")
	link := func(name string) {
		check(t, os.Rename(filepath.Join(h.dir, name), filepath.Join(elsewhere, name)))
		if err := os.Symlink(filepath.Join(elsewhere, name), filepath.Join(h.dir, name)); err != nil {
			contract.Skip(t, "needs symbolic links: "+err.Error())
		}
	}
	link("config.yaml")
	h.mustRestore(archive)
	if _, err := os.Readlink(filepath.Join(h.dir, "config.yaml")); err != nil || h.state() != stateOf("old") {
		t.Errorf("got %v and %s", err, h.state())
	}
	h.become("new")
	link("secrets")
	_, err := h.restore(archive)
	wantError(t, err, "secrets/sonarr cannot be replaced")
	if h.state() != stateOf("new") {
		t.Errorf("left %s", h.state())
	}
}

func TestSettingsThatWillNotLoadAreNamedBeforehand(t *testing.T) {
	h, secret := open(t, t.TempDir()), filepath.Join(t.TempDir(), "key")
	check(t, os.WriteFile(secret, []byte("outside"), 0o600))
	h.write("config.yaml", "instances:\n  sonarr: {enabled: false, api_key_file: '"+secret+"'}")
	archive := h.run()
	check(t, os.Remove(secret))
	effects := h.successor().effects(archive)
	if !strings.Contains(effects, "will not load here") || !strings.Contains(effects, "does not hold 1 secret or certificate file") {
		t.Errorf("the preview:\n%s", effects)
	}
}

// TestRestoreUntilKilled is the other process of the next two tests.
func TestRestoreUntilKilled(t *testing.T) {
	dir := os.Getenv("RESTORE_HOME")
	if dir == "" {
		return
	}
	h := open(t, dir)
	h.Backups.AtEachStep(func(step string) {
		if step == os.Getenv("RESTORE_KILL_AT") {
			_ = must(os.FindProcess(os.Getpid())).Kill()
			select {}
		}
	})
	h.mustRestore(os.Getenv("RESTORE_ARCHIVE"))
}

func (h *home) killRestore(archive, step string) {
	child := exec.Command(os.Args[0], "-test.run=^TestRestoreUntilKilled$")
	child.Env = append(os.Environ(), "RESTORE_HOME="+h.dir, "RESTORE_ARCHIVE="+archive, "RESTORE_KILL_AT="+step)
	if output, err := child.CombinedOutput(); err == nil || len(output) > 0 {
		h.t.Fatalf("at %s: %v\n%s", step, err, output)
	}
}

func TestARunningServerFinishesAKilledRestore(t *testing.T) {
	h := open(t, t.TempDir())
	h.become("archived")
	archive := h.run()
	h.become("present")
	h.killRestore(archive, "committed")
	reloaded := make(chan struct{})
	defer h.Catalog.Watch(sync.OnceFunc(func() { close(reloaded) }))()
	go h.FollowSettings(t.Context(), time.Millisecond)
	<-reloaded
	if sonarr, _ := h.Settings().Instance("sonarr"); sonarr.APIKey.Reveal() != "archived-sonarr-key" || h.state() != stateOf("archived") {
		t.Errorf("the server has %s", h.state())
	}
}

func TestAKillAtAnyStepLeavesTheOldOrTheNewStateWhole(t *testing.T) {
	h := open(t, t.TempDir())
	h.become("archived")
	archive := h.run()
	var steps []string
	h.Backups.AtEachStep(func(step string) { steps = append(steps, step) })
	h.mustRestore(archive)
	h.Backups.AtEachStep(nil)
	if len(steps) != 11 {
		t.Fatalf("the steps are %q", steps)
	}
	want := "present"
	for _, step := range steps {
		h.become("present")
		h.killRestore(archive, step)
		if step == "committed" {
			want = "archived"
		}
		next := open(t, h.dir)
		if next.state() != stateOf(want) || next.column("PRAGMA integrity_check")[0] != "ok" {
			t.Errorf("killed at %s: %s", step, next.state())
		}
	}
	h.run()
	for _, archive := range must(h.Backups.List()) {
		must(h.validate(h.path(archive.Name)))
	}
	left := slices.Concat(must(filepath.Glob(h.dir+"/backup-work/*")), must(filepath.Glob(h.dir+"/restoring")), must(filepath.Glob(h.dir+"/backups/.*")))
	if len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

// BenchmarkRestoreOfAFullLog shows how long other processes can be kept from writing.
func BenchmarkRestoreOfAFullLog(b *testing.B) {
	h := open(b, b.TempDir())
	h.exec(`WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150000)
		INSERT INTO activity (at, owner, caller, remote, tool, operation, tool_group, risk, input, status, duration_ms, outcome)
		SELECT 1781000000 + i, '"local" manage [] "" 0', 'local', 0, 'arr_library_query', 'movies', 'arr', 'read', hex(randomblob(40)), 'success', 3, hex(randomblob(40)) FROM n`)
	archive := h.run()
	var locked time.Time
	h.Backups.AtEachStep(func(step string) {
		switch step {
		case "pending":
			locked = time.Now()
		case "committed":
			b.ReportMetric(time.Since(locked).Seconds(), "locked-s")
		}
	})
	for b.Loop() {
		h.mustRestore(archive)
	}
}
