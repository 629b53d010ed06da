package store

import (
	"database/sql"
	"errors"
	"io/fs"
	"os"
	"time"

	"github.com/gofrs/flock"

	"bosun/internal/fault"
)

const (
	// Deferred transactions fail at once when two processes upgrade to writing; immediate ones wait.
	// Without fullfsync, macOS leaves a write in the drive's cache.
	readWrite = "?mode=rw&_pragma=busy_timeout(10000)&_pragma=synchronous(full)&_pragma=fullfsync(1)&_pragma=foreign_keys(1)&_txlock=immediate"
	readOnly  = "?mode=ro&_pragma=busy_timeout(10000)"

	// verifiedAtOpen is the largest file that is read whole each time it is opened. A larger one would delay the first call.
	verifiedAtOpen = 8 << 20
)

func connect(source string) (*sql.DB, error) {
	db, err := sql.Open("sqlite", source)
	if err != nil {
		return nil, err
	}
	db.SetMaxOpenConns(1)
	return db, nil
}

// ready leaves db open on the files that are in the home now. A failure is tried again at the next use, since a full disk can be emptied.
func (d *database) ready() error {
	if d.inMemory {
		return d.openInMemory()
	}
	if d.home == "" {
		return fault.New(fault.Storage, "bosun has no home folder for its database.").Fix("Set BOSUN_HOME to a folder that it can write.")
	}

	now := d.look()
	if d.damage != nil && now.same(d.files) {
		return d.damage
	}
	if d.db != nil && now.same(d.files) {
		return nil
	}

	if d.db != nil {
		// SQLite would lay the old database's journal over the new file.
		foreignJournal := now.main != nil && !sameFile(now.main, d.files.main) && sameFile(now.journal, d.files.journal) && now.journalHoldsWrites()
		d.abandon(now)
		if foreignJournal {
			d.files = now
			return damaged("it was replaced, and the journal beside it is the old one's")
		}
	}

	d.damage = nil
	d.verified = time.Time{}
	if err := d.open(); err != nil {
		d.discard()
		d.files = d.look()
		d.files.main = now.main
		return err
	}
	return nil
}

func (d *database) openInMemory() error {
	if d.db != nil {
		return nil
	}

	db, err := connect(":memory:" + readWrite)
	if err != nil {
		return err
	}
	if err := migrate(db, d.migrations, 0); err != nil {
		return errors.Join(err, db.Close())
	}
	d.db = db
	return nil
}

func (d *database) open() (err error) {
	if err := os.MkdirAll(d.home, 0o700); err != nil {
		return err
	}

	// One process at a time makes or migrates the database.
	lock := flock.New(d.path() + ".lock")
	if err := lock.Lock(); err != nil {
		return err
	}
	defer func() { _ = lock.Close() }()

	if err := d.createIfNew(); err != nil {
		return err
	}
	opened := stat(d.path())

	d.holder, err = connect(Address(d.path()) + readOnly)
	if err != nil {
		return err
	}
	d.db, err = connect(Address(d.path()) + readWrite)
	if err != nil {
		return err
	}
	d.synced = true

	small := opened != nil && opened.Size() <= verifiedAtOpen
	suspect := stat(d.path()+damageSuffix) != nil
	if err := d.bringUpToDate(small || suspect); err != nil {
		return err
	}
	if suspect {
		_ = os.Remove(d.path() + damageSuffix) // If it stays, the next opening reads the whole file again.
	}

	// If the file was swapped or found damaged while it was being opened, the next use sees that.
	d.files = d.look()
	d.files.main = opened
	if !suspect {
		d.files.damageMark = nil
	}
	return nil
}

// createIfNew makes the database in a home that shows no trace of one.
func (d *database) createIfNew() error {
	path := d.path()
	info, err := os.Stat(path)
	switch {
	case err == nil && info.Size() == 0:
		return damaged("it has been cut to nothing")
	case !errors.Is(err, fs.ErrNotExist):
		return err
	case d.look().journalHoldsWrites():
		return damaged("it is missing, and its journal is still there")
	}

	// It gets its name only once it is whole, so that an empty file is always damage.
	draft := path + ".new"
	defer func() { _ = os.Remove(draft) }()
	for _, leftover := range []string{path + journalSuffix, path + indexSuffix, draft + journalSuffix, draft + indexSuffix} {
		_ = os.Remove(leftover)
	}
	if err := d.writeDraft(draft); err != nil {
		return err
	}
	return os.Rename(draft, path)
}

func (d *database) writeDraft(path string) error {
	if err := os.WriteFile(path, nil, 0o600); err != nil {
		return err
	}

	db, err := connect(Address(path) + readWrite + "&_pragma=journal_mode(memory)")
	if err != nil {
		return err
	}
	defer func() { _ = db.Close() }()

	if err := migrate(db, d.migrations, 0); err != nil {
		return err
	}
	_, err = db.Exec("PRAGMA journal_mode = wal")
	return err
}

// close is the ordinary end. The last connection to a file empties the journal into it.
func (d *database) close() {
	closeAll(d.holder, d.db)
	d.db = nil
	d.holder = nil
}

// discard closes the database without writing to it, since the last connection is then one that cannot.
// The journal may no longer belong to what is in the file, and emptying it there would spoil that.
func (d *database) discard() {
	closeAll(d.db, d.holder)
	d.db = nil
	d.holder = nil
}

func closeAll(connections ...*sql.DB) {
	for _, db := range connections {
		if db != nil {
			_ = db.Close() // Everything was committed already.
		}
	}
}

// abandon closes a database whose files have changed.
func (d *database) abandon(now files) {
	// If the journal alone was deleted, this connection has the only copy of the latest writes.
	if now.journal == nil && unwritten(now.main, d.files.main) {
		_, _ = d.db.Exec("PRAGMA synchronous = full; PRAGMA wal_checkpoint(full)")
	}
	d.discard()
}

// openFrozen reads the file alone, where a full disk or an unwritable folder leaves no room for
// SQLite's side files. It returns nil if the journal holds anything, which might be a revocation.
func (d *database) openFrozen() *sql.DB {
	if d.home == "" || d.look().journalHoldsWrites() {
		return nil
	}

	db, err := connect(Address(d.path()) + "?mode=ro&immutable=1")
	if err != nil {
		return nil
	}
	if version, err := versionOf(db); err != nil || version != len(d.migrations) {
		_ = db.Close()
		return nil
	}
	return db
}
