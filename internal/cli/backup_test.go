package cli_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"bosun/internal/store"
)

func (m *machine) onlyArchive() string {
	archives, _ := filepath.Glob(filepath.Join(m.home, "backups", "*"))
	if len(archives) != 1 {
		m.t.Fatalf("the archives are %v", archives)
	}
	return archives[0]
}

func (m *machine) wantSettings(want string) {
	m.t.Helper()
	if got, _ := os.ReadFile(filepath.Join(m.home, "config.yaml")); string(got) != want {
		m.t.Errorf("the settings are %q, want %q", got, want)
	}
}

func TestBackupAndRestoreOnAnEmptyHomeWithoutATerminal(t *testing.T) {
	old := bareMachine(t)
	old.run("backup", "list").want(0, "0 archives")
	old.run("backup", "validate").want(1, "no archive")
	old.writeSettings("timezone: Europe/Berlin\n")
	old.run("connections", "create", "phone").want(0)
	old.run("connections", "create", "tablet").want(0)
	if ran := old.run("backup", "run").want(0, "Wrote bosun-", "has not been exported"); strings.Contains(ran.stderr, "\r") {
		t.Error("a bar was drawn with no terminal")
	}
	old.run("doctor").want(1, "has not been exported")
	key := old.run("backup", "key", "export").want(0, "AGE-SECRET-KEY-1").stdout
	archive := old.onlyArchive()
	if listed := old.run("backup", "list", "--json").want(0, filepath.Base(archive)); listed.stderr != "" {
		t.Errorf("it still warns: %s", listed.stderr)
	}
	old.run("backup", "validate").want(0, "is sound", "home/config.yaml")
	old.run("backup", "key", "export", archive).want(1, "cannot be written")
	old.run("backup", "extract", archive, filepath.Join(old.home, "out")).want(1, "no app's backup")

	m := bareMachine(t)
	m.run("backup", "restore", archive, "--yes").want(1, "key import")
	m.pipe("not a key", "backup", "key", "import").want(1, "not a backup key")
	m.pipe(key, "backup", "key", "import").want(0)
	m.pipe("yes\n", "backup", "restore", archive).want(1, "Create config.yaml.", `"phone" comes back`, "--yes")
	m.wantSettings("")
	m.run("backup", "restore", archive, "--yes").want(0, "Restored", "`bosun connections enable`")
	m.wantSettings("timezone: Europe/Berlin\n")
	m.run("connections", "list").want(0, "phone   off", "tablet  off")
	m.run("connections", "revoke", "tablet").want(0)
	m.run("connections", "enable").want(0, `Switch on the connection "phone"`)
	m.run("connections", "list").want(0, "phone   active", "tablet  revoked")
	m.run("connections", "enable").want(0, "No connection is switched off")
	m.run("activity").want(0, "connections_manage", "restore")
}

func TestRestoreAsksAtATerminalAndMendsBrokenSettings(t *testing.T) {
	m := bareMachine(t)
	m.terminal = true
	m.writeSettings("profile: observe\n")
	m.run("backup", "run").want(0, "\r[")
	archive := filepath.Base(m.onlyArchive())
	m.writeSettings("profile: [")
	m.run("backup", "run").want(1, "not valid YAML")
	m.pipe("n\n", "backup", "restore", archive).want(1, "Replace config.yaml.", "Approve?")
	m.wantSettings("profile: [")
	m.pipe("y\n", "backup", "restore", archive).want(0, "before-restore")
	m.wantSettings("profile: observe\n")
}

func TestValidateTakesTheNewestArchiveEvenIfItCannotBeRead(t *testing.T) {
	m := bareMachine(t)
	m.run("backup", "run").want(0)
	sound := m.onlyArchive()
	spoil := func(name string) {
		if err := os.WriteFile(filepath.Join(filepath.Dir(sound), name), []byte("age-encryption.org/v1"), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	spoil("bosun-20010101-033000.tar.age")
	spoil("photos.age")
	m.run("backup", "validate").want(0, filepath.Base(sound)+" is sound")
	spoil("bosun-29990101-033000.tar.age")
	m.run("backup", "validate").want(1, "damaged")
}

func TestBackupRunFailsIfAnAppDoes(t *testing.T) {
	m := machineWithApps(t)
	m.sim.Stop()
	m.run("backup", "run").want(1, "Wrote bosun-", "sonarr: failed")
	m.run("backup", "run", "--skip-apps").want(0)
}

func TestBackupSettingsAreChecked(t *testing.T) {
	m := bareMachine(t)
	m.writeSettings("backups: {keep: 0, schedule: hourly}\ninstances:\n  plex: {enabled: false, backup_folder: x}")
	m.run("backup", "run").want(1, "backups.keep must be a number", "backups.schedule is not a daily or weekly time", "is not a setting")
	m.writeSettings("backups: {folder: elsewhere}")
	m.run("backup", "run").want(0)
	m.run("backup", "list").want(0, "1 archive in "+filepath.Join(m.home, "elsewhere"))
}

func TestRoutinesAndTheirRunsSurviveADeadDisk(t *testing.T) {
	old, m := machineWithApps(t), bareMachine(t)
	old.run("routines", "save", "disks", "--step", `arr_activity_query {"view":"disk_space"}`, "--schedule", "weekly monday 08:00").want(0)
	old.run("routines", "run", "disks").want(0)
	old.run("backup", "run", "--skip-apps").want(0)
	m.env = append(m.env, old.sim.Env()...)
	m.pipe(old.run("backup", "key", "export").stdout, "backup", "key", "import").want(0)
	m.run("backup", "restore", old.onlyArchive(), "--yes").want(0, "Replace the routines: 0 records now, 1 in the archive.")
	for _, verb := range []string{"show", "runs"} {
		if got, want := m.run("routines", verb, "disks").want(0, "disk").stdout, old.run("routines", verb, "disks").stdout; got != want {
			t.Errorf("%s gives:\n%s\nwant:\n%s", verb, got, want)
		}
	}
}

func TestAnyCommandSettlesAKilledRestore(t *testing.T) {
	m := bareMachine(t)
	m.writeSettings("# old")
	database := store.In(m.home)
	defer database.Close()
	if _, err := database.Exec(t.Context(), `INSERT INTO restores (id) VALUES ('committed')`); err != nil {
		t.Fatal(err)
	}
	pending := filepath.Join(m.home, "restoring")
	for _, c := range [][2]string{{"uncommitted", "# old"}, {"committed", "# new"}} {
		if err := errors.Join(os.MkdirAll(filepath.Join(pending, "home"), 0o700), os.WriteFile(filepath.Join(pending, "id"), []byte(c[0]), 0o600),
			os.WriteFile(filepath.Join(pending, "home", "config.yaml"), []byte("# new"), 0o600)); err != nil {
			t.Fatal(err)
		}
		m.run("tools").want(0)
		m.wantSettings(c[1])
	}
}
