package store

import (
	"bytes"
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"
)

const notes = `CREATE TABLE notes (text TEXT); INSERT INTO notes VALUES ('kept')`

// at is a bosun that knows those migrations.
func at(t *testing.T, home string, migrations ...string) *Store {
	s := &Store{database: &database{home: home, migrations: migrations}}
	t.Cleanup(s.Close)
	return s
}

func wantTexts(t *testing.T, s *Store, query string, want ...string) {
	t.Helper()
	if got, err := Rows(t.Context(), s, Column[string], query); err != nil || !slices.Equal(got, want) {
		t.Errorf("%s gave %q, %v; want %q", query, got, err, want)
	}
}

func wantError(t *testing.T, err error, words string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), words) {
		t.Errorf("got %v, want %q", err, words)
	}
}

func TestAMigrationTakesAPrivateCopyFirstAndRunsOnce(t *testing.T) {
	home := filepath.Join(t.TempDir(), "it's 100% #1 été")
	wantTexts(t, at(t, home, notes), `SELECT text FROM notes`, "kept")
	var racers sync.WaitGroup
	for range 8 {
		s := at(t, home, notes, `UPDATE notes SET text = text || ' and migrated'`)
		racers.Go(func() { wantTexts(t, s, `SELECT text FROM notes`, "kept and migrated") })
	}
	racers.Wait()
	files, _ := filepath.Glob(filepath.Join(home, "*"))
	for _, file := range files {
		if info, err := os.Stat(file); err != nil || runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
			t.Errorf("%s is not private: %v, %v", file, info, err)
		}
	}
	restored := t.TempDir()
	if err := os.Rename(filepath.Join(home, FileName+".v1.bak"), filepath.Join(restored, FileName)); err != nil {
		t.Fatal(err)
	}
	wantTexts(t, at(t, restored, notes), `SELECT text FROM notes`, "kept")
}

func TestAMigrationThatFailsChangesNothing(t *testing.T) {
	home := t.TempDir()
	wantTexts(t, at(t, home, notes), `SELECT text FROM notes`, "kept")
	wantError(t, at(t, home, notes, `DELETE FROM notes`, `SELECT * FROM missing`).Check(), "cannot use its database")
	// Nor does one run without its copy.
	blocked := filepath.Join(home, FileName+".v1.bak")
	if err := os.Remove(blocked); err != nil || os.Mkdir(blocked, 0o700) != nil {
		t.Fatal(err)
	}
	wantError(t, at(t, home, notes, `DELETE FROM notes`).Check(), "cannot use its database")
	wantTexts(t, at(t, home, notes), `SELECT text FROM notes`, "kept")
}

func TestANewerOrDamagedDatabaseIsRefusedUntouched(t *testing.T) {
	newer, damaged := t.TempDir(), t.TempDir()
	s := at(t, newer, notes, `CREATE TABLE later (x)`)
	if err := s.Check(); err != nil || os.WriteFile(filepath.Join(damaged, FileName), bytes.Repeat([]byte("junk"), 999), 0o600) != nil {
		t.Fatal(err)
	}
	s.Close()
	for home, words := range map[string]string{newer: "newer bosun", damaged: "is damaged"} {
		before, _ := os.ReadFile(filepath.Join(home, FileName))
		old := at(t, home, notes)
		_, err := Rows(t.Context(), old, Column[string], `SELECT text FROM notes`)
		wantError(t, err, words)
		_, err = old.Exec(t.Context(), `DELETE FROM notes`)
		wantError(t, err, words)
		if after, _ := os.ReadFile(filepath.Join(home, FileName)); len(after) == 0 || !bytes.Equal(before, after) {
			t.Errorf("the %s file changed", words)
		}
	}
}

func TestTheFileIsNotReadWithoutItsJournal(t *testing.T) {
	home := t.TempDir()
	writer := at(t, home, notes)
	wantTexts(t, writer, `SELECT text FROM notes`, "kept")
	writer.Close()
	if _, err := writer.Exec(t.Context(), `DELETE FROM notes`); err != nil {
		t.Fatal(err)
	}
	if frozen := at(t, home, notes).database.openFrozen(); frozen != nil {
		_ = frozen.Close()
		t.Error("a deleted row could have been read")
	}
}

func TestConcurrentTransactionsLoseNothing(t *testing.T) {
	home := t.TempDir()
	const schema = `CREATE TABLE counter (n); INSERT INTO counter VALUES (0)`
	var writers sync.WaitGroup
	for range 4 {
		s := at(t, home, schema)
		writers.Go(func() {
			for range 50 {
				if err := s.Transact(t.Context(), func(tx *sql.Tx) (err error) {
					var n int
					if err = tx.QueryRow(`SELECT n FROM counter`).Scan(&n); err == nil {
						_, err = tx.Exec(`UPDATE counter SET n = ?`, n+1)
					}
					return err
				}); err != nil {
					t.Error(err)
				}
			}
		})
	}
	writers.Wait()
	wantTexts(t, at(t, home, schema), `SELECT n FROM counter`, "200")
}

func TestACancelledCallDoesNotLoseAStoreInMemory(t *testing.T) {
	s := InMemory()
	defer s.Close()
	ctx, cancel := context.WithCancel(t.Context())
	time.AfterFunc(5*time.Millisecond, cancel)
	_, _ = s.Exec(ctx, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i+1 FROM n WHERE i < 50000) SELECT count(*) FROM n`)
	wantTexts(t, s, `SELECT count(*) FROM policies`, "0")
}
