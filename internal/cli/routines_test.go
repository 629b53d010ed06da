package cli_test

import (
	"context"
	"database/sql"
	"strings"
	"testing"
	"time"

	"bosun/internal/cli"
	"bosun/internal/store"
)

func TestRoutinesFromTheTerminal(t *testing.T) {
	m := machineWithApps(t)
	m.run("routines").want(0, "morning-report", "ready", "weekly sunday 18:00")
	m.run("routines", "save", "disks", "--step", `arr_activity_query {"view": "disk_space"}`, "--step", "stack_status", "--schedule", "weekly mon 6:00").
		want(0, "weekly monday 06:00", "No scheduler is running")
	m.run("routines", "save", "bad", "--step", "stack_status {").want(1, "step 1 are not one JSON object")
	m.run("routines", "save", "bad", "--step", `arr_library_change {"intent": "delete_media", "mode": "apply"}`).want(1, "destructive")
	m.run("routines", "show", "disks").want(0, `Step 1: arr_activity_query {"view":"disk_space"}`)
	m.run("routines", "disable", "disks").want(0, "only on demand")
	m.run("routines", "run", "DISKS").want(0, "step 2, stack_status: success", "freeBytes")
	m.sim.Sonarr.Stop()
	m.run("routines", "run", "backlog-search", "--json").want(1, `"status":"skipped"`, "stopped at step 1")
	m.run("routines", "runs").want(0, `run 2 of "backlog-search"`, `run 1 of "disks"`)
	m.run("routines", "delete", "disks").want(0)
	m.run("routines", "runs", "disks").want(1, "no routine with that name")
	m.run("activity").want(0, "Delete the routine")
}

func TestServeCatchesUpOnAMissedRun(t *testing.T) {
	m := machineWithApps(t)
	m.run("routines", "enable", "backlog-search").want(0)
	db := store.In(m.home)
	defer db.Close()
	if err := db.Transact(t.Context(), func(tx *sql.Tx) error {
		_, err := tx.Exec(`UPDATE routines SET since = since - 3 * 86400`)
		return err
	}); err != nil {
		t.Fatal(err)
	}
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan int, 1)
	go func() {
		ended <- cli.Run(ctx, &cli.Process{Args: []string{"serve", "--listen", "127.0.0.1:0"}, Environ: m.env, Stdin: strings.NewReader(""), Stdout: &output{}, Stderr: &output{}})
	}()
	for deadline := time.Now().Add(time.Minute); ; time.Sleep(20 * time.Millisecond) {
		listed := m.run("routines").stdout
		if strings.Contains(listed, "success") && !strings.Contains(listed, "No scheduler") {
			break
		} else if time.Now().After(deadline) {
			t.Fatalf("the routine did not run:\n%s", listed)
		}
	}
	stop()
	if status, searches := <-ended, len(m.sim.Sonarr.Writes()); status != 0 || searches != 1 {
		t.Errorf("exit status %d after %d searches, want 0 after 1", status, searches)
	}
	m.run("routines", "runs").want(0, `by "scheduler"`)
}
