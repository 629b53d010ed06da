// Package store is bosun's SQLite database. It opens on first use, so that
// start-up never waits for it, and several processes may use it at once.
//
// A write is on the disk when it returns, unless it is made through Unsynced.
// Every use first looks at the files, so a process never goes on with a database
// that has been moved, replaced or cut short. A damaged one is refused and left as it is.
package store

import (
	"database/sql"
	"net/url"
	"path/filepath"
	"sync"
	"time"
)

// FileName is the database inside the home folder.
const FileName = "bosun.db"

// Store is one database.
type Store struct {
	database *database
	unsynced bool
}

// database is what a Store shares with its Unsynced view.
type database struct {
	home       string
	inMemory   bool
	migrations []string

	// mu is held for the whole of each use. There is one connection, which keeps memory low.
	mu sync.Mutex
	// db is nil until the first use, and after a failure to open.
	db *sql.DB
	// holder is a read-only connection that keeps db from being the file's last. See discard.
	holder *sql.DB
	// synced is whether db waits for the disk at present.
	synced bool
	// files is how the files stood after the last use.
	files files
	// damage is refused again until the files change.
	damage   error
	verified time.Time
}

// In returns the store in a home folder. It does no I/O.
func In(home string) *Store {
	return &Store{database: &database{home: home, migrations: migrations}}
}

// InMemory returns a store that ends with the process.
func InMemory() *Store {
	return &Store{database: &database{inMemory: true, migrations: migrations}}
}

// Unsynced returns the same database for writes that do not wait for the disk. A power cut
// can lose the latest of them, so it is for the log of reads and the marks of last use.
func (s *Store) Unsynced() *Store { return &Store{database: s.database, unsynced: true} }

// Home is the store's folder, or "" for one in memory.
func (s *Store) Home() string { return s.database.home }

// Check opens the database, and says why if it cannot be. Verify also reads all of it.
func (s *Store) Check() error {
	return s.use(func(*sql.DB) error { return nil })
}

// Close closes the database. Using the store again reopens it.
func (s *Store) Close() {
	d := s.database
	d.mu.Lock()
	defer d.mu.Unlock()

	if d.db == nil {
		return
	}
	if d.inMemory {
		d.close()
		return
	}

	if now := d.look(); now.same(d.files) {
		d.close()
	} else {
		d.abandon(now)
	}
}

// use runs work on the database that is in the home now, and words its failure.
func (s *Store) use(work func(*sql.DB) error) error {
	d := s.database
	d.mu.Lock()
	defer d.mu.Unlock()

	err := d.ready()
	if err == nil {
		err = d.setSynced(!s.unsynced)
	}
	if err == nil {
		err = work(d.db)
	}

	err = Explain(err)
	switch {
	case d.inMemory:
	case IsDamage(err):
		d.refuse(err)
	case d.db != nil:
		d.noteOwnWrites()
	}
	return err
}

func (d *database) setSynced(synced bool) error {
	if d.synced == synced {
		return nil
	}

	statement := "PRAGMA synchronous = normal"
	if synced {
		statement = "PRAGMA synchronous = full"
	}
	if _, err := d.db.Exec(statement); err != nil {
		return err
	}
	d.synced = synced
	return nil
}

func (d *database) path() string { return filepath.Join(d.home, FileName) }

// Address is a file's path as SQLite takes it, whatever characters it holds.
func Address(path string) string { return "file:" + url.PathEscape(filepath.ToSlash(path)) }
