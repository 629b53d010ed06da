package backup_test

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/backup"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/gate"
	"bosun/internal/gate/connections"
	"bosun/internal/store"
	"bosun/internal/testkit/bosuntest"
)

var owner = bosun.Owner("owner")

// home is one bosun on a home folder, with no app that it can reach.
type home struct {
	*bosun.Core
	t     testing.TB
	dir   string
	clock *bosuntest.Clock
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func wantError(t testing.TB, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want an error with %q", err, words)
	}
}

// open starts bosun as a command does.
func open(t testing.TB, dir string, env ...string) *home {
	t.Helper()
	check(t, backup.Recover(dir))
	h := &home{t: t, dir: dir, clock: bosuntest.NewClock()}
	settings, err := config.Load(apps.All, append(env, "BOSUN_HOME="+dir, "TZ=UTC"))
	check(t, err)
	h.Core = bosun.New(bosun.Options{Settings: settings, Now: h.clock.Now, Log: io.Discard, Version: "test"})
	t.Cleanup(h.Close)
	return h
}

func (h *home) write(name, text string) {
	path := filepath.Join(h.dir, name)
	check(h.t, os.MkdirAll(filepath.Dir(path), 0o700))
	check(h.t, os.WriteFile(path, []byte(text), 0o600))
}

func (h *home) read(name string) string {
	text, _ := os.ReadFile(filepath.Join(h.dir, name))
	return string(text)
}

func (h *home) exec(statement string) {
	h.t.Helper()
	_, err := h.Store.Exec(h.t.Context(), statement)
	check(h.t, err)
}

func (h *home) column(query string) []string {
	return must(store.Rows(h.t.Context(), h.Store, store.Column[string], query))
}

// laterTables stand for tables that this package has never heard of.
const laterTables = `
	CREATE TABLE IF NOT EXISTS z_chores (name TEXT PRIMARY KEY);
	CREATE TABLE IF NOT EXISTS "a chore's runs" (chore TEXT REFERENCES z_chores ON DELETE CASCADE, outcome TEXT)`

// become gives the settings, two secrets and the later tables one word, which state finds again.
func (h *home) become(word string) {
	h.write("secrets/sonarr", word+"-sonarr-key")
	h.write("radarr.key", word+"-radarr-key")
	h.write(config.FileName, "# "+word+`
instances:
  sonarr: {enabled: false, api_key_file: secrets/sonarr}
  radarr: {enabled: false, api_key_file: radarr.key}
`)
	check(h.t, h.Reload())
	h.exec(laterTables + fmt.Sprintf(`; DELETE FROM z_chores; INSERT INTO z_chores VALUES ('%[1]s'); INSERT INTO "a chore's runs" VALUES ('%[1]s', 'done')`, word))
}

func (h *home) state() string {
	first, _, _ := strings.Cut(h.read(config.FileName), "\n")
	return fmt.Sprint(first, " ", h.read("secrets/sonarr"), " ", h.read("radarr.key"), " ", h.column(`SELECT name FROM z_chores UNION ALL SELECT chore FROM "a chore's runs"`))
}

func stateOf(word string) string {
	return fmt.Sprintf("# %[1]s %[1]s-sonarr-key %[1]s-radarr-key [%[1]s %[1]s]", word)
}

func (h *home) tryRun() (backup.Result, error) {
	h.clock.Advance(time.Minute)
	job, err := h.Backups.Run(h.t.Context(), owner, false)
	if err != nil {
		return backup.Result{}, err
	}
	return job.Result()
}

// run returns the new archive's path.
func (h *home) run() string {
	h.t.Helper()
	result, err := h.tryRun()
	check(h.t, err)
	return h.path(result.Archive.Name)
}

func (h *home) path(archive string) string {
	return filepath.Join(h.Settings().Backups.Folder, archive)
}

func (h *home) validate(path string) (backup.Result, error) {
	return must(h.Backups.Validate(owner, backup.AtPath(path))).Result()
}

func (h *home) restore(path string) (backup.Result, error) {
	preview, err := h.Backups.Preview(h.t.Context(), backup.AtPath(path))
	if err != nil {
		return backup.Result{}, err
	}
	return h.Backups.Restore(h.t.Context(), owner, preview, func(job *backup.Job) { _, _ = job.Result() })
}

func (h *home) mustRestore(path string) backup.Result {
	h.t.Helper()
	result, err := h.restore(path)
	check(h.t, err)
	return result
}

func (h *home) effects(path string) string {
	return strings.Join(must(h.Backups.Preview(h.t.Context(), backup.AtPath(path))).Effects, "\n")
}

func (h *home) key() (key []byte) {
	check(h.t, h.Backups.ExportKey(h.t.Context(), owner, func(exported []byte) error { key = exported; return nil }))
	return key
}

// successor is an empty home that has been given this one's key.
func (h *home) successor() *home {
	next := open(h.t, filepath.Join(h.t.TempDir(), "new home"))
	next.clock.Advance(24 * time.Hour)
	check(h.t, next.Backups.ImportKey(h.t.Context(), owner, bytes.NewReader(h.key())))
	next.exec(laterTables)
	return next
}

func (h *home) connect(name string, profile gate.Profile) (id, token string) {
	token = must(h.Connections.Create(h.t.Context(), owner, connections.Connection{Name: name, Profile: profile, Approvals: gate.ByPrompt}))
	p, _ := h.admits(token)
	return p.ID, token
}

func (h *home) admits(token string) (connections.Connection, bool) {
	p, ok, err := h.Connections.Authenticate(h.t.Context(), token)
	check(h.t, err)
	return p, ok
}

func (h *home) log(outcome string) {
	h.Activity.Called(h.t.Context(), gate.Call{Caller: owner, Operation: gate.Operation{Tool: "some_tool", Risk: gate.Read}, Outcome: outcome})
}

func (h *home) files() (names []string) {
	entries, _ := os.ReadDir(h.Settings().Backups.Folder)
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	return names
}

// switchOn does what the owner does after a restore onto a new home.
func (h *home) switchOn() {
	for _, c := range must(h.Connections.List(h.t.Context())) {
		if c.Enabled {
			check(h.t, h.Connections.SwitchOn(h.t.Context(), c.ID))
		}
	}
}
