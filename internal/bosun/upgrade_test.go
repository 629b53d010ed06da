package bosun_test

import (
	"database/sql"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"bosun/internal/apps"
	"bosun/internal/backup"
	"bosun/internal/bosun"
	"bosun/internal/config"
	"bosun/internal/server/signin"
	"bosun/internal/store"
	"bosun/internal/testkit/bosuntest"
)

type args = bosuntest.Args

const (
	oldHome    = "testdata/format1/home"
	oldArchive = oldHome + "/backups/bosun-20261231-061113.tar.age"
)

var (
	owner = bosun.Owner("terminal")
	// upgradeTime is shortly after the old home was last used.
	upgradeTime = time.Date(2026, 12, 31, 7, 0, 0, 0, time.UTC)
)

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func copyOfOldHome(t *testing.T) string {
	home := t.TempDir()
	check(t, os.CopyFS(home, os.DirFS(oldHome)))
	return home
}

// startOn starts bosun with no settings but a home's own, beside a simulator that is as the old bosun left its own.
func startOn(t *testing.T, home string) *bosuntest.Bosun {
	b := bosuntest.Start(t, bosuntest.Options{}).As(owner)
	b.Clock.Advance(upgradeTime.Sub(b.Clock.Now()))
	b.Call("arr_library_change", bosuntest.Unmonitoring(b, "nosferatu"))

	settings, err := config.Load(apps.All, []string{"BOSUN_HOME=" + home})
	check(t, err)
	b.Home = home
	b.Core = bosun.New(bosun.Options{Settings: settings, Now: b.Clock.Now, Log: t.Output(), Version: "test"})
	t.Cleanup(b.Core.Close)
	return b
}

// reachSimulator changes Radarr's address and nothing else, since the simulator has another port each time.
func reachSimulator(t *testing.T, b *bosuntest.Bosun) {
	simulated, err := config.FromEnvironment(apps.All, b.Sim.Env())
	check(t, err)
	radarr, _ := simulated.Instance("radarr")

	path := filepath.Join(b.Home, config.FileName)
	text, err := os.ReadFile(path)
	check(t, err)
	text = regexp.MustCompile(`(radarr:\s+url: )\S+`).ReplaceAll(text, []byte("${1}"+radarr.URL.String()))
	check(t, os.WriteFile(path, text, 0o600))
	check(t, b.Core.Reload())
}

func oldSecrets(t *testing.T) map[string]string {
	text, err := os.ReadFile("testdata/format1/secrets.json")
	check(t, err)

	var secrets map[string]string
	check(t, json.Unmarshal(text, &secrets))
	return secrets
}

// wantOldRows checks that the rows that a condition picks from a table of the old database are there, with every old column as it was.
func wantOldRows(t *testing.T, b *bosuntest.Bosun, table, condition string, count int) {
	t.Helper()
	old, err := sql.Open("sqlite", store.Address(filepath.Join(oldHome, store.FileName))+"?mode=ro&immutable=1")
	check(t, err)
	defer func() { _ = old.Close() }()

	var columns, rows string
	check(t, old.QueryRow(`SELECT group_concat(name) FROM pragma_table_info(?)`, table).Scan(&columns))
	query := fmt.Sprintf(`SELECT json_array(%s) AS row FROM %s WHERE %s`, columns, table, condition)
	check(t, old.QueryRow(`SELECT group_concat(row, char(10)) FROM (`+query+`)`).Scan(&rows))

	want := strings.Split(rows, "\n")
	if len(want) != count {
		t.Fatalf("the old %s has %d rows, want %d", table, len(want), count)
	}

	got, err := store.Rows(t.Context(), b.Core.Store, store.Column[string], query)
	check(t, err)
	for _, row := range want {
		if !slices.Contains(got, row) {
			t.Errorf("%s has lost %s", table, row)
		}
	}
}

// wantOldDataToWork uses what both a home and its archive hold.
func wantOldDataToWork(t *testing.T, b *bosuntest.Bosun) {
	reachSimulator(t, b)
	if settings := b.Core.Settings(); !settings.Remote.Enabled || settings.Backups.Keep != 1 || len(settings.Instances) != 2 {
		t.Errorf("the settings are %+v", settings)
	}

	secrets := oldSecrets(t)
	for _, name := range []string{"tablet", "kids", "deputy", "guest", "lost"} {
		connection, works, err := b.Core.Connections.Authenticate(t.Context(), secrets[name])
		check(t, err)
		if works != (name != "lost") || works && connection.Name != name {
			t.Errorf("the token of %s works: %t, as %q", name, works, connection.Name)
		}
	}

	if ran := b.Call("automations_manage", args{"intent": "run", "mode": "apply", "name": "count-films"}); !strings.Contains(ran.Text, "Nosferatu") {
		t.Errorf("the routine gave %s", ran.Text)
	}

	tablet, _, err := b.Core.Connections.Named(t.Context(), "tablet")
	check(t, err)
	assistant := b.As(tablet.Caller())
	if log := assistant.Call("stack_activity", args{"changesOnly": true}).Text; !strings.Contains(log, "Stop monitoring") {
		t.Errorf("the connection's old change is missing from:\n%s", log)
	}

	monitored := func() string {
		return b.Call("arr_library_query", args{"view": "movies", "query": "nosferatu", "fresh": true}).Str("applications.0.data.items.0.monitoring.monitored")
	}
	before := monitored()
	assistant.Call("stack_undo", args{"mode": "apply", "id": 6})
	if after := monitored(); before != "false" || after != "true" {
		t.Errorf("undoing the old change took monitored from %s to %s", before, after)
	}

	// The old bosun recorded no maker, so what deputy made then does not depend on it.
	b.Call("connections_manage", args{"intent": "revoke", "mode": "apply", "name": "deputy"})
	if _, works, err := b.Core.Connections.Authenticate(t.Context(), secrets["guest"]); !works {
		t.Errorf("guest was revoked too: %v", err)
	}
}

func backUp(t *testing.T, b *bosuntest.Bosun) backup.Result {
	job, err := b.Core.Backups.Run(t.Context(), owner, true)
	check(t, err)
	result, err := job.Result()
	check(t, err)
	return result
}

func TestAHomeOfTheFirstReleaseOpensWhole(t *testing.T) {
	b := startOn(t, copyOfOldHome(t))

	for table, count := range map[string]int{"activity": 25, "policies": 5, "routines": 1, "routine_runs": 3, "dashboard_passes": 1, "dashboard_values": 2} {
		wantOldRows(t, b, table, "TRUE", count)
	}
	wantOldRows(t, b, "approvals", "caller = 'tablet'", 1)

	// The old bosun also left an entry of the connection that it had revoked.
	waiting, err := b.Core.Queue.Waiting(t.Context(), owner)
	if err != nil || len(waiting) != 1 || !strings.Contains(waiting[0].Question, "Metropolis") {
		t.Fatalf("waiting: %v, %v", waiting, err)
	}
	_, err = b.Core.Queue.Decide(t.Context(), owner, waiting[0].ID, false)
	check(t, err)

	keeper := signin.Keeper{Store: b.Core.Store, Now: b.Core.Now}
	if right, err := keeper.IsPassword(t.Context(), oldSecrets(t)["password"]); !right {
		t.Errorf("the password is refused: %v", err)
	}
	if _, err := os.Stat(filepath.Join(b.Home, store.FileName+".v1.bak")); err != nil {
		t.Errorf("no copy was kept: %v", err)
	}

	wantOldDataToWork(t, b)

	if pruned := backUp(t, b).Pruned; !slices.Equal(pruned, []string{filepath.Base(oldArchive)}) {
		t.Errorf("with keep: 1, a backup deleted %v", pruned)
	}
}

func TestAnArchiveOfTheFirstReleaseRestoresWhole(t *testing.T) {
	b := startOn(t, t.TempDir())
	backups := b.Core.Backups
	key, err := os.Open(filepath.Join(oldHome, "backup.key"))
	check(t, err)
	defer func() { _ = key.Close() }()
	check(t, backups.ImportKey(t.Context(), owner, key))

	job, err := backups.Validate(owner, backup.AtPath(oldArchive))
	check(t, err)
	_, err = job.Result()
	check(t, err)

	preview, err := backups.Preview(t.Context(), backup.AtPath(oldArchive))
	check(t, err)
	for _, words := range []string{`"tablet" comes back (profile manage`, `"lost" comes back, revoked`, `Bring back the routines: "count-films"`, "Create secrets/radarr"} {
		if effects := strings.Join(preview.Effects, "\n"); !strings.Contains(effects, words) {
			t.Errorf("%q is missing from:\n%s", words, effects)
		}
	}

	_, err = backups.Restore(t.Context(), owner, preview, func(job *backup.Job) { _, _ = job.Result() })
	check(t, err)

	for table, count := range map[string]int{"policies": 5, "routines": 1, "routine_runs": 3} {
		wantOldRows(t, b, table, "TRUE", count)
	}
	// The last entry is the end of the backup itself.
	wantOldRows(t, b, "activity", "id < 25", 24)

	restored, err := b.Core.Connections.List(t.Context())
	check(t, err)
	for _, c := range restored {
		if c.Live(b.Clock.Now()) {
			t.Errorf("%s works before it is switched on", c.Name)
		}
		if c.Enabled {
			check(t, b.Core.Connections.SwitchOn(t.Context(), c.ID))
		}
	}
	wantOldDataToWork(t, b)
}
