package store

import (
	"context"
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"time"

	"modernc.org/sqlite"

	"bosun/internal/fault"
)

// verifiedFor is how long Verify trusts its last reading of a file that nothing else has written to.
const verifiedFor = 10 * time.Minute

// recovery is the way back from a damaged database.
const recovery = "Move " + FileName + " out of BOSUN_HOME, with " + FileName + journalSuffix + " and " + FileName + indexSuffix + " if they are there. " +
	"bosun then starts afresh, without a restart. Find the last archive from before the damage with `bosun backup list`, and give it to `bosun backup restore`."

func damaged(how string) error {
	return fault.New(fault.Storage, "bosun cannot use its database: %s is damaged (%s).", FileName, how).Fix(recovery)
}

// IsDamage reports whether err is the failure for a damaged database.
func IsDamage(err error) bool {
	failure, ok := errors.AsType[*fault.Error](err)
	return ok && failure.Remedy == recovery
}

// refuse closes a damaged database, and fails every use until its files change.
func (d *database) refuse(damage error) {
	d.discard()
	d.damage = damage

	mark := d.path() + damageSuffix
	if stat(mark) == nil {
		_ = os.WriteFile(mark, nil, 0o600) // Without it, the others find the damage when they reach it.
	}
	d.files.damageMark = stat(mark)
}

// Verify is Check, and also finds damage in the middle of the file. It makes no database where there is none.
func (s *Store) Verify() error {
	d := s.database
	if d.home == "" {
		return nil
	}
	if now := d.look(); now.main == nil && !now.journalHoldsWrites() {
		return nil
	}

	return s.use(func(*sql.DB) error {
		if time.Since(d.verified) < verifiedFor {
			return nil
		}
		return d.verify()
	})
}

// verify reads the whole database from the disk, past SQLite's cache.
func (d *database) verify() error {
	if _, err := d.db.Exec("PRAGMA shrink_memory"); err != nil {
		return err
	}

	var verdict string
	if err := d.db.QueryRow("PRAGMA main.integrity_check(1)").Scan(&verdict); err != nil {
		return err
	}
	if verdict != "ok" {
		return damaged("it fails SQLite's integrity check")
	}

	d.verified = time.Now()
	_, err := d.db.Exec("PRAGMA shrink_memory")
	return err
}

// Explain words a failure of the database or the home folder, without its path.
func Explain(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return fault.From(err)
	}

	cause := "an unexpected fault"
	fix := "Check that BOSUN_HOME is a folder that bosun can write, and that its disk is not full."
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err.Error()
	} else if sqlErr, ok := errors.AsType[*sqlite.Error](err); ok {
		const busy, corrupt, notADatabase = 5, 11, 26
		cause = sqlErr.Error()
		switch sqlErr.Code() & 0xff {
		case busy:
			fix = "Another program is holding it. Try again."
		case corrupt:
			return damaged("SQLite finds it malformed")
		case notADatabase:
			return damaged("it is not a database")
		}
	}
	return fault.New(fault.Storage, "bosun cannot use its database (%s).", cause).Fix("%s", fix)
}
