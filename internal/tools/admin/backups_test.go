package admin_test

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/backup"
	"bosun/internal/gate"
	"bosun/internal/sim"
	"bosun/internal/testkit/bosuntest"
	"bosun/internal/testkit/contract"
	"bosun/internal/tools/admin"
)

const backupsTool = "backups_manage"

var arrs = []string{"sonarr", "radarr", "prowlarr"}

func run() args { return args{"intent": "run", "mode": "apply"} }

// start mounts Sonarr's backup folder, and no other.
func startBackups(t *testing.T, options bosuntest.Options) (b *bosuntest.Bosun, mounted string) {
	mounted = t.TempDir()
	options.Apps, options.Env = arrs, append(options.Env, "SONARR_BACKUP_FOLDER="+mounted)
	options.Sim = sim.Options{Pace: 5 * time.Millisecond}
	b = bosuntest.Start(t, options)
	b.Sim.Sonarr.KeepBackupsIn(mounted)
	return b, mounted
}

func TestRunTriggersConfirmsAndIncludesTheAppsBackups(t *testing.T) {
	b, mounted := startBackups(t, bosuntest.Options{File: "instances:\n  prowlarr: {read_only: true}"})
	plan := b.Call(backupsTool, args{"intent": "run"})
	if _, err := os.Stat(filepath.Join(b.Home, "backups")); err == nil || len(b.Sim.Sonarr.Writes()) > 0 {
		t.Fatal("planning changed something")
	}
	done := b.Call(backupsTool, args{"mode": "apply", "plan": plan.Str("plan")})
	if done.Str("status") != "applied" || fmt.Sprint(done.Column("apps", "state")) != "[included confirmed skipped]" ||
		!strings.Contains(done.Text, "key has not been exported") || !strings.Contains(done.Text, "environment variables of sonarr") {
		t.Errorf("got:\n%s", done.Text)
	}
	if s, r, p := len(b.Sim.Sonarr.Writes()), len(b.Sim.Radarr.Writes()), len(b.Sim.Prowlarr.Writes()); s != 1 || r != 1 || p != 0 {
		t.Errorf("writes: %d, %d and %d", s, r, p)
	}
	archive := done.Str("archive.name")
	listed, valid := b.Call(backupsTool, args{"intent": "list"}), b.Call(backupsTool, args{"intent": "validate", "archive": archive})
	if listed.Str("archives.0.name") != archive || listed.Str("key") != "not_exported" || valid.Str("status") != "valid" {
		t.Errorf("got:\n%s\n%s", listed.Text, valid.Text)
	}
	if all := done.Text + listed.Text + valid.Text; strings.Contains(all, "AGE-") || strings.Contains(all, b.Home) || strings.Contains(all, mounted) {
		t.Errorf("the key or a path is shown:\n%s", all)
	}

	out := filepath.Join(t.TempDir(), "out")
	job, _ := b.Core.Backups.Extract(b.Caller, b.Core.Backups.Named(archive), out)
	result, err := job.Result()
	if err != nil {
		t.Fatal(err)
	}
	got, _ := os.ReadFile(filepath.Join(out, result.Files[0]))
	if want, _ := os.ReadFile(filepath.Join(mounted, "manual", filepath.Base(result.Files[0]))); len(want) == 0 || !bytes.Equal(got, want) {
		t.Error("the extracted file is not Sonarr's")
	}
}

func TestAnAppsFailureIsNamedAndKeepsItsLastGoodBackup(t *testing.T) {
	listing := func(body string) func(*bosuntest.Bosun, string) {
		return func(b *bosuntest.Bosun, _ string) {
			b.Sim.Sonarr.Intercept(func(w http.ResponseWriter, r *http.Request, next http.Handler) {
				if strings.HasSuffix(r.URL.Path, "system/backup") {
					w.Header().Set("Content-Type", "application/json")
					_, _ = io.WriteString(w, body)
				} else {
					next.ServeHTTP(w, r)
				}
			})
		}
	}
	for words, breakIt := range map[string]func(b *bosuntest.Bosun, mounted string){
		"could not be reached": func(b *bosuntest.Bosun, _ string) { b.Sim.Sonarr.Stop() },
		"ended as failed":      func(b *bosuntest.Bosun, _ string) { b.Sim.Sonarr.KeepBackupsIn(filepath.Join(b.Home, "bosun.db")) },
		"cannot take it":       func(b *bosuntest.Bosun, _ string) { b.Sim.Sonarr.KeepBackupsIn(b.T.TempDir()) },
		"lists no new backup":  listing(`[{"name":"old.zip","type":"manual","size":9,"time":"2020-01-01T00:00:00Z"}]`),
		"gave a path":          listing(`[{"name":"../../x.zip","type":"manual","size":9,"time":"2030-01-01T00:00:00Z"}]`),
		"not a whole zip": func(b *bosuntest.Bosun, mounted string) {
			_ = os.WriteFile(filepath.Join(mounted, "manual", "x.zip"), []byte("PK cut"), 0o600)
			listing(`[{"name":"x.zip","type":"manual","size":6,"time":"2030-01-01T00:00:00Z"}]`)(b, mounted)
		},
	} {
		t.Run(words, func(t *testing.T) {
			b, mounted := startBackups(t, bosuntest.Options{Env: []string{"BOSUN_BACKUP_KEEP=1"}})
			good := b.Call(backupsTool, run()).Str("archive.name")
			breakIt(b, mounted)
			var partial bosuntest.Result
			for range 2 {
				b.Clock.Advance(time.Minute)
				partial = b.Call(backupsTool, run())
			}
			sonarr := partial.Row("apps", "instance", "sonarr")
			if partial.Str("status") != "partial" || sonarr.Str("state") != "failed" || !strings.Contains(sonarr.Str("note"), words) {
				t.Errorf("got:\n%s", partial.Text)
			}
			if left := b.Call(backupsTool, args{"intent": "list"}).Column("archives", "name"); !slices.Equal(left, []string{partial.Str("archive.name"), good}) {
				t.Errorf("left %v", left)
			}
		})
	}
}

func TestALongRunIsAJob(t *testing.T) {
	b := bosuntest.Start(t, bosuntest.Options{Apps: arrs})
	b.Core.Catalog.Swap(admin.BackupTools(admin.Backups{Service: b.Core.Backups, Patience: time.Millisecond}), b.Core.Catalog.Stack())
	first, again := b.Call(backupsTool, run()), b.Call(backupsTool, run())
	if first.Str("status") != "running" || first.Str("progress") == "" || again.Str("job") != first.Str("job") || len(b.Sim.Sonarr.Writes()) != 1 {
		t.Fatalf("got:\n%s\n%s", first.Text, again.Text)
	}
	status := args{"intent": "status", "job": first.Str("job")}
	guest := b.As(gate.Caller{Name: "guest", Profile: gate.Manage})
	guest.Fails(backupsTool, status, "no such job")
	guest.Fails(backupsTool, run(), "already running")
	b.Fails(backupsTool, args{"intent": "run", "mode": "apply", "skipApps": true}, "already running")
	b.Sim.Settle()
	b.Core.Backups.Wait(t.Context())
	if done := b.Call(backupsTool, status); done.Str("status") != "finished" || len(done.List("apps")) != 3 || len(b.Sim.Sonarr.Writes()) != 1 {
		t.Errorf("got:\n%s", done.Text)
	}
}

func TestWhoMayDoWhat(t *testing.T) {
	if !bosuntest.Start(t, bosuntest.Options{Apps: []string{}}).Try(backupsTool, args{"intent": "list"}).NotOffered {
		t.Error("it is offered before any app is set up")
	}
	b, _ := startBackups(t, bosuntest.Options{File: "instances:\n  radarr: {root_folder: /old}"})
	archive := b.Call(backupsTool, args{"intent": "run", "mode": "apply", "skipApps": true}).Str("archive.name")
	if len(b.Sim.Sonarr.Writes()) > 0 {
		t.Error("skipApps reached an app")
	}
	settings := filepath.Join(b.Home, "config.yaml")
	if os.WriteFile(settings, []byte("instances:\n  radarr: {read_only: true}"), 0o600) != nil || b.Core.Reload() != nil {
		t.Fatal("the settings were not changed")
	}
	restored := func() bool {
		radarr, _ := b.Core.Settings().Instance("radarr")
		return radarr.RootFolder == "/old"
	}
	restore := args{"intent": "restore", "archive": archive, "mode": "apply"}
	observer := b.As(gate.Caller{Name: "guest", Profile: gate.Observe})
	observer.Call(backupsTool, args{"intent": "list"})
	observer.Call(backupsTool, args{"intent": "validate", "archive": archive})
	observer.Fails(backupsTool, args{"intent": "run"}, "intent")
	b.Person = bosuntest.Yes
	b.Fails(backupsTool, restore, "intent")

	administrator := b.As(gate.Caller{Name: "owner", Profile: gate.Admin})
	administrator.Person = bosuntest.No
	question := administrator.Fails(backupsTool, restore, "not approved").Question
	if restored() || !strings.Contains(question, "Replace config.yaml.") || !strings.Contains(question, "radarr stops being read-only.") {
		t.Errorf("restored: %t, after:\n%s", restored(), question)
	}
	administrator.Caller.Approvals = gate.ByQueue
	id := administrator.Fails(backupsTool, restore, "approval_pending").Str("error.approvalId")
	if _, err := b.Core.Queue.Decide(t.Context(), administrator.Caller, id, true); err != nil {
		t.Fatal(err)
	}
	if done := administrator.Call(backupsTool, restore); !restored() || !strings.HasSuffix(done.Str("kept"), "before-restore.tar.age") {
		t.Errorf("got:\n%s", done.Text)
	}
	administrator.Fails(backupsTool, restore, "approval_pending")
}

func TestArchivesAreKnownByContentAndOnlyInsideTheFolder(t *testing.T) {
	b, _ := startBackups(t, bosuntest.Options{Profile: gate.Unrestricted, Env: []string{"BOSUN_BACKUP_SCHEDULE=weekly sunday 04:00"}})
	folder := filepath.Join(b.Home, "backups")
	archive := b.Call(backupsTool, args{"intent": "run", "mode": "apply", "skipApps": true}).Str("archive.name")
	outside := filepath.Join(b.Home, "outside.tar.age")
	for _, err := range []error{
		os.Link(filepath.Join(folder, archive), outside), os.Rename(filepath.Join(folder, archive), filepath.Join(folder, "renamed")),
		os.WriteFile(filepath.Join(folder, archive), []byte("something else"), 0o600), os.Symlink(outside, filepath.Join(folder, "link.tar.age")),
	} {
		if err != nil {
			contract.Skip(t, "needs hard and symbolic links: "+err.Error())
		}
	}
	b.Call(backupsTool, args{"intent": "validate", "archive": "renamed"})
	for given, words := range map[string]string{
		archive: "not a bosun archive", outside: "not a path", "../outside.tar.age": "not a path", "link.tar.age": "cannot be opened", "absent": "cannot be opened",
	} {
		b.Fails(backupsTool, args{"intent": "validate", "archive": given}, words)
		b.Fails(backupsTool, args{"intent": "restore", "archive": given, "mode": "apply"}, words)
	}
	listed := b.Call(backupsTool, args{"intent": "list", "pageSize": 1})
	if listed.Str("count") != "3" || listed.Str("archives.0.reason") != backup.Requested || listed.Str("page.hasMore") != "true" ||
		listed.Str("next") != "2026-06-14T04:00:00Z" || !strings.Contains(listed.Text, "no scheduler is running") {
		t.Errorf("got:\n%s", listed.Text)
	}
}

func TestLidarrIsBackedUpToo(t *testing.T) {
	mounted := t.TempDir()
	b := bosuntest.Start(t, bosuntest.Options{Apps: []string{"lidarr"}, Env: []string{"LIDARR_BACKUP_FOLDER=" + mounted}, Sim: sim.Options{Pace: 5 * time.Millisecond}})
	b.Sim.Lidarr.KeepBackupsIn(mounted)
	if done := b.Call(backupsTool, run()); done.Str("archive.apps") != `["lidarr"]` {
		t.Errorf("got:\n%s", done.Text)
	}
}
