package store

import (
	"database/sql"
	"fmt"
	"os"

	"bosun/internal/fault"
)

func versionOf(db *sql.DB) (version int, err error) {
	err = db.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

// bringUpToDate checks a database that has just been opened, and migrates an older one after taking a copy.
func (d *database) bringUpToDate(verify bool) error {
	version, err := versionOf(d.holder)
	if err != nil {
		return err
	}

	latest := len(d.migrations)
	if version == 0 {
		return damaged("it holds none of bosun's tables")
	}
	if version > latest || version < 0 {
		return fault.New(fault.Storage, "%s was written by a newer bosun (format %d, and this one knows up to %d), so it was left untouched.", FileName, version, latest).
			Fix("Update bosun, or set BOSUN_HOME to another folder.")
	}

	if verify || version < latest {
		if err := d.verify(); err != nil {
			return err
		}
	}

	// A copy that was put here by hand has no journal yet. Each connection joins the journal when it next reads.
	if _, err := d.db.Exec("PRAGMA journal_mode = wal; PRAGMA user_version"); err != nil {
		return err
	}
	if _, err := versionOf(d.holder); err != nil || version == latest {
		return err
	}

	if err := copyTo(d.db, fmt.Sprintf("%s.v%d.bak", d.path(), version)); err != nil {
		return err
	}
	return migrate(d.db, d.migrations, version)
}

// migrate takes a database from a format to the latest, in one transaction.
func migrate(db *sql.DB, migrations []string, from int) error {
	return transact(db, func(tx *sql.Tx) error {
		for _, migration := range migrations[from:] {
			if _, err := tx.Exec(migration); err != nil {
				return err
			}
		}

		_, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", len(migrations)))
		return err
	})
}

// Upgrade brings a sound copy of a database up to this bosun's format, and readies it for TransactWith.
func Upgrade(path string) error {
	// Without a write-ahead log it can be attached read-only.
	db, err := connect(Address(path) + readWrite + "&_pragma=journal_mode(delete)")
	if err != nil {
		return Explain(err)
	}
	defer func() { _ = db.Close() }()

	version, err := versionOf(db)
	if err != nil || version >= Version() {
		return Explain(err)
	}
	return Explain(migrate(db, migrations, version))
}

// CopyTo writes a consistent, private copy of the database, replacing any file at path. It never copies a damaged one.
func (s *Store) CopyTo(path string) error {
	return s.use(func(db *sql.DB) error {
		if err := s.database.verify(); err != nil {
			return err
		}
		return copyTo(db, path)
	})
}

func copyTo(db *sql.DB, path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}

	_, err := db.Exec("VACUUM INTO ?", Address(path))
	if err != nil {
		_ = os.Remove(path) // Half a copy must not pass for one.
	}
	return err
}
