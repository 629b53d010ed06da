package store

import (
	"io/fs"
	"os"
)

// SQLite keeps the latest writes in a journal beside the database, and an index of that in a third file.
const (
	journalSuffix = "-wal"
	indexSuffix   = "-shm"
)

// damageSuffix names an empty file by which a process that has found damage has the others look too.
// They may be working from their caches, and go on taking a token that the owner can no longer revoke.
const damageSuffix = ".damaged"

// files is the database's files at one time. One that is missing is nil.
// They are only ever looked at, since closing any handle would drop this process's locks on them.
type files struct {
	main, journal, index, damageMark fs.FileInfo
}

func (d *database) look() files {
	path := d.path()
	return files{
		main:       stat(path),
		journal:    stat(path + journalSuffix),
		index:      stat(path + indexSuffix),
		damageMark: stat(path + damageSuffix),
	}
}

func stat(path string) fs.FileInfo {
	info, err := os.Stat(path)
	if err != nil {
		return nil
	}
	return info
}

// same reports whether these are the same files, and nothing has written to the main one.
// Other bosuns write to the journal all the time, and to the main file only when they empty the journal into it.
func (f files) same(earlier files) bool {
	return unwritten(f.main, earlier.main) && sameFile(f.journal, earlier.journal) && sameFile(f.index, earlier.index) &&
		sameFile(f.damageMark, earlier.damageMark)
}

func (f files) journalHoldsWrites() bool { return f.journal != nil && f.journal.Size() > 0 }

func sameFile(a, b fs.FileInfo) bool {
	if a == nil || b == nil {
		return a == nil && b == nil
	}
	return os.SameFile(a, b)
}

func unwritten(a, b fs.FileInfo) bool {
	return sameFile(a, b) && (a == nil || a.Size() == b.Size() && a.ModTime().Equal(b.ModTime()))
}

// noteOwnWrites keeps this process's own writes from passing for another's.
func (d *database) noteOwnWrites() {
	if main := stat(d.path()); sameFile(main, d.files.main) {
		d.files.main = main
	}
}
