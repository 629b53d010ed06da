// Package store is bosun's SQLite database. It opens on first use, so that
// start-up never waits for it, and several processes may use it at once.
package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"path/filepath"
	"sync"

	"github.com/gofrs/flock"
	"modernc.org/sqlite"

	"bosun/internal/fault"
)

// FileName is the database inside the home folder.
const FileName = "bosun.db"

// Deferred transactions fail at once when two processes upgrade to writing; immediate ones wait.
const options = "_pragma=busy_timeout(10000)&_pragma=synchronous(normal)&_pragma=foreign_keys(1)&_txlock=immediate"

// Store is one database.
type Store struct {
	home       string
	inMemory   bool
	migrations []string

	mu sync.Mutex
	db *sql.DB
}

// In returns the store in a home folder. It does no I/O.
func In(home string) *Store { return &Store{home: home, migrations: migrations} }

// InMemory returns a store that ends with the process.
func InMemory() *Store { return &Store{inMemory: true, migrations: migrations} }

// Home is the store's folder, or "" for one in memory.
func (s *Store) Home() string { return s.home }

// Close closes the database. Using the store again reopens it.
func (s *Store) Close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		_ = s.db.Close() // Everything was committed already.
		s.db = nil
	}
}

// open is tried again after a failure, since a full disk can be emptied.
func (s *Store) open() (*sql.DB, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.db != nil {
		return s.db, nil
	}
	source := ":memory:?" + options
	if !s.inMemory {
		if s.home == "" {
			return nil, fault.New(fault.Storage, "bosun has no home folder for its database.").Fix("Set BOSUN_HOME to a folder that it can write.")
		}
		path, unlock, err := s.claim()
		if err != nil {
			return nil, Explain(err)
		}
		defer unlock()
		source = Address(path) + "?" + options
	}
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, Explain(err)
	}
	// One connection keeps memory low, and makes this process's writers queue without polling.
	db.SetMaxOpenConns(1)
	if err := s.migrate(db); err != nil {
		_ = db.Close()
		return nil, Explain(err)
	}
	s.db = db
	return db, nil
}

// Check opens the database, and says why if it cannot be.
func (s *Store) Check() error {
	_, err := s.open()
	return err
}

// openFrozen reads the file alone, where a full disk or an unwritable folder leaves no room for
// SQLite's side files. It returns nil if the journal holds anything, which might be a revocation.
func (s *Store) openFrozen() *sql.DB {
	path := filepath.Join(s.home, FileName)
	journal, err := os.Stat(path + "-wal")
	if empty := errors.Is(err, fs.ErrNotExist) || err == nil && journal.Size() == 0; s.home == "" || !empty {
		return nil
	}
	db, err := sql.Open("sqlite", Address(path)+"?mode=ro&immutable=1")
	if err != nil {
		return nil
	}
	if version, err := versionOf(db); err != nil || version != len(s.migrations) {
		_ = db.Close()
		return nil
	}
	return db
}

// Address is a file's path as SQLite takes it, whatever characters it holds.
func Address(path string) string { return "file:" + url.PathEscape(filepath.ToSlash(path)) }

// claim makes the private file, and keeps other processes from opening or migrating it until unlock.
func (s *Store) claim() (path string, unlock func(), err error) {
	if err := os.MkdirAll(s.home, 0o700); err != nil {
		return "", nil, err
	}
	path = filepath.Join(s.home, FileName)
	lock := flock.New(path + ".lock")
	if err := lock.Lock(); err != nil {
		return "", nil, err
	}
	unlock = func() { _ = lock.Close() }
	// Never opened if it exists: closing any handle would drop this process's locks on it.
	file, err := os.OpenFile(path, os.O_CREATE|os.O_EXCL, 0o600)
	if err == nil {
		err = file.Close()
	}
	if err != nil && !errors.Is(err, fs.ErrExist) {
		unlock()
		return "", nil, err
	}
	return path, unlock, nil
}

// Explain words a failure of the database or the home folder, without its path.
func Explain(err error) error {
	if _, worded := errors.AsType[*fault.Error](err); worded || err == nil {
		return err
	}
	if errors.Is(err, context.Canceled) || errors.Is(err, context.DeadlineExceeded) {
		return fault.From(err)
	}
	cause, fix := "an unexpected fault", "Check that BOSUN_HOME is a folder that bosun can write, and that its disk is not full."
	if pathErr, ok := errors.AsType[*fs.PathError](err); ok {
		cause = pathErr.Err.Error()
	} else if sqlErr, ok := errors.AsType[*sqlite.Error](err); ok {
		const busy, corrupt, notADatabase = 5, 11, 26
		cause = sqlErr.Error()
		switch sqlErr.Code() & 0xff {
		case busy:
			fix = "Another program is holding it. Try again."
		case corrupt, notADatabase:
			fix = fmt.Sprintf("%s is damaged. Move it away to start afresh, then restore a backup.", FileName)
		}
	}
	return fault.New(fault.Storage, "bosun cannot use its database (%s).", cause).Fix("%s", fix)
}
