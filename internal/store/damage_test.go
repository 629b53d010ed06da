package store

import (
	"bytes"
	"database/sql"
	"os"
	"path/filepath"
	"runtime"
	"testing"
	"time"
)

// filled has a small table, and after it many pages that reading that never touches.
const filled = notes + `;
	CREATE TABLE filler (x);
	WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 200) INSERT INTO filler SELECT zeroblob(1000) FROM n`

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func exec(t testing.TB, s *Store, statement string) {
	t.Helper()
	_, err := s.Exec(t.Context(), statement)
	check(t, err)
}

// inUse is a store that is open, with a write in its journal and its notes in its cache.
func inUse(t *testing.T) (s *Store, path string) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows does not let an open database be moved")
	}

	s = at(t, t.TempDir(), filled)
	exec(t, s, `UPDATE notes SET text = 'latest'`)
	wantTexts(t, s, `SELECT text FROM notes`, "latest")
	return s, filepath.Join(s.Home(), FileName)
}

func moveAway(t *testing.T, path string) (folder string) {
	folder = t.TempDir()
	for _, suffix := range []string{"", journalSuffix, indexSuffix} {
		if err := os.Rename(path+suffix, filepath.Join(folder, FileName+suffix)); !os.IsNotExist(err) {
			check(t, err)
		}
	}
	return folder
}

// scribble overwrites 8 KiB of a file. Its time moves on, however coarse the file system's clock.
func scribble(t *testing.T, path string, offset int64) {
	file, err := os.OpenFile(path, os.O_WRONLY, 0)
	check(t, err)
	_, err = file.WriteAt(bytes.Repeat([]byte("junk"), 2048), offset)
	check(t, err)
	check(t, file.Close())
	check(t, os.Chtimes(path, time.Time{}, time.Now().Add(time.Minute)))
}

func TestDamageIsRefusedUntouchedUntilItIsMovedAway(t *testing.T) {
	harms := map[string]func(t *testing.T, path string){
		"cut to nothing":             func(t *testing.T, path string) { check(t, os.Truncate(path, 0)) },
		"cut to one byte":            func(t *testing.T, path string) { check(t, os.Truncate(path, 1)) },
		"cut in half":                func(t *testing.T, path string) { check(t, os.Truncate(path, 100<<10)) },
		"overwritten at the start":   func(t *testing.T, path string) { scribble(t, path, 0) },
		"overwritten in the middle":  func(t *testing.T, path string) { scribble(t, path, 100<<10) },
		"missing beside its journal": func(t *testing.T, path string) { check(t, os.Remove(path)) },
	}

	for name, harm := range harms {
		t.Run(name, func(t *testing.T) {
			running, path := inUse(t)
			harm(t, path)
			before, _ := os.ReadFile(path)

			stores := []*Store{running, at(t, running.Home(), filled)}
			for _, s := range stores {
				_, readErr := Rows(t.Context(), s, Column[string], `SELECT text FROM notes`)
				_, writeErr := s.Exec(t.Context(), `DELETE FROM notes`)
				for _, err := range []error{readErr, writeErr, s.Verify(), s.CopyTo(filepath.Join(t.TempDir(), "copy"))} {
					if !IsDamage(err) {
						t.Errorf("got %v, want damage", err)
					}
				}
			}
			if after, _ := os.ReadFile(path); !bytes.Equal(before, after) {
				t.Error("the damaged file was written to")
			}

			moveAway(t, path)
			for _, s := range stores {
				wantTexts(t, s, `SELECT text FROM notes`, "kept")
			}
			if stat(path+damageSuffix) != nil {
				t.Error("the new database is marked as damaged")
			}
		})
	}
}

func TestARunningStoreLeavesAMovedDatabase(t *testing.T) {
	running, path := inUse(t)
	away := moveAway(t, path)
	other := at(t, running.Home(), filled)
	exec(t, other, `UPDATE notes SET text = 'new'`)

	wantTexts(t, running, `SELECT text FROM notes`, "new")
	exec(t, running, `UPDATE notes SET text = 'shared'`)
	wantTexts(t, other, `SELECT text FROM notes`, "shared")
	wantTexts(t, at(t, away, filled), `SELECT text FROM notes`, "latest")
}

func TestARunningStoreTakesUpACopyThatIsPutInItsPlace(t *testing.T) {
	running, path := inUse(t)
	backup := filepath.Join(t.TempDir(), "copy")
	check(t, running.CopyTo(backup))
	exec(t, running, `UPDATE notes SET text = 'after the copy'`)

	check(t, os.Rename(backup, path))
	wantError(t, running.Check(), "the journal beside it is the old one's")

	check(t, os.Remove(path+journalSuffix))
	check(t, os.Remove(path+indexSuffix))
	wantTexts(t, running, `SELECT text FROM notes`, "latest")
	exec(t, running, `DELETE FROM notes`)
}

func TestADeletedJournalLosesNothingThatARunningStoreWrote(t *testing.T) {
	running, path := inUse(t)
	check(t, os.Remove(path+journalSuffix))
	check(t, os.Remove(path+indexSuffix))

	wantTexts(t, running, `SELECT text FROM notes`, "latest")
	exec(t, running, `UPDATE notes SET text = 'shared'`)
	wantTexts(t, at(t, running.Home(), filled), `SELECT text FROM notes`, "shared")
}

func TestClosingWritesNothingIntoADamagedFile(t *testing.T) {
	running, path := inUse(t)
	check(t, os.Truncate(path, 0))

	running.Close()

	if info, err := os.Stat(path); err != nil || info.Size() != 0 {
		t.Errorf("the file is now %v, %v", info, err)
	}
}

func TestAnotherStoresCheckpointIsNoDamage(t *testing.T) {
	running, _ := inUse(t)
	other := at(t, running.Home(), filled)
	for range 5 {
		exec(t, other, `INSERT INTO filler VALUES (zeroblob(100000)); PRAGMA wal_checkpoint(truncate)`)
		exec(t, running, `UPDATE notes SET text = text || '!'`)
	}
	wantTexts(t, other, `SELECT text FROM notes`, "latest!!!!!")
}

func TestDamageInALargeFileStopsEveryStoreOnceOneFindsIt(t *testing.T) {
	home := t.TempDir()
	s := at(t, home, filled)
	exec(t, s, `INSERT INTO filler SELECT x FROM filler, (SELECT 1 FROM filler LIMIT 50)`)
	s.Close()
	scribble(t, filepath.Join(home, FileName), verifiedAtOpen/2)

	for name, find := range map[string]func(*Store) error{
		"Verify": (*Store).Verify,
		"CopyTo": func(s *Store) error { return s.CopyTo(filepath.Join(t.TempDir(), "copy")) },
	} {
		running := at(t, home, filled)
		wantTexts(t, running, `SELECT text FROM notes`, "kept")

		if err := find(at(t, home, filled)); !IsDamage(err) {
			t.Errorf("%s gave %v", name, err)
		}
		if err := running.Check(); !IsDamage(err) {
			t.Errorf("after %s, another store gave %v", name, err)
		}
		check(t, os.Remove(filepath.Join(home, FileName+damageSuffix)))
	}
}

func TestVerifyMakesNoDatabase(t *testing.T) {
	home := t.TempDir()
	check(t, In(home).Verify())
	if made, _ := os.ReadDir(home); len(made) != 0 {
		t.Errorf("the home holds %v", made)
	}
}

func TestOnlyUnsyncedWritesDoNotWaitForTheDisk(t *testing.T) {
	const normal, full = "1", "2"
	s := at(t, t.TempDir(), notes)

	wantTexts(t, s, `PRAGMA synchronous`, full)
	wantTexts(t, s.Unsynced(), `PRAGMA synchronous`, normal)
	check(t, s.Transact(t.Context(), func(tx *sql.Tx) error {
		var level string
		err := tx.QueryRow(`PRAGMA synchronous`).Scan(&level)
		if level != full {
			t.Errorf("after an unsynced write, a transaction has synchronous = %s", level)
		}
		return err
	}))
}

func BenchmarkUse(b *testing.B) {
	s := In(b.TempDir())
	defer s.Close()
	const write = `INSERT OR REPLACE INTO dashboard_values VALUES ('name', random())`
	exec(b, s, write)

	b.Run("read", func(b *testing.B) {
		for b.Loop() {
			_, err := Rows(b.Context(), s, Column[string], `SELECT value FROM dashboard_values`)
			check(b, err)
		}
	})
	for name, view := range map[string]*Store{"write": s, "unsynced write": s.Unsynced()} {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				exec(b, view, write)
			}
		})
	}
}

// BenchmarkVerify reads a log that is at its limit.
func BenchmarkVerify(b *testing.B) {
	s := In(b.TempDir())
	defer s.Close()
	exec(b, s, `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < 150000)
		INSERT INTO activity (at, owner, caller, remote, tool, operation, tool_group, risk, input, status, duration_ms, outcome)
		SELECT i, 'owner' || (i % 5), 'caller', 0, 'tool', '', '', 'read', hex(randomblob(50)), 'success', 1, hex(randomblob(100)) FROM n`)

	for b.Loop() {
		check(b, s.database.verify())
	}
}
