package store

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"

	"bosun/internal/fault"
)

// migrations take the database from each format version to the next. A
// released one is never edited. Times are Unix seconds, and 0 is never.
var migrations = []string{`
CREATE TABLE activity (
	id          INTEGER PRIMARY KEY AUTOINCREMENT,
	at          INTEGER NOT NULL,
	owner       TEXT NOT NULL,
	caller      TEXT NOT NULL,
	remote      INTEGER NOT NULL,
	tool        TEXT NOT NULL,
	operation   TEXT NOT NULL,
	tool_group  TEXT NOT NULL,
	risk        TEXT NOT NULL,
	input       TEXT NOT NULL,
	status      TEXT NOT NULL,
	duration_ms INTEGER NOT NULL,
	outcome     TEXT NOT NULL,
	-- JSON, for a change that reached the gate; otherwise NULL.
	steps       TEXT,
	-- The lock file that the sending process holds while status is 'started'.
	lease       TEXT
);
CREATE INDEX activity_by_owner ON activity (owner, id);
CREATE INDEX activity_changes ON activity (id) WHERE steps IS NOT NULL;
CREATE INDEX activity_in_flight ON activity (lease) WHERE lease IS NOT NULL;

CREATE TABLE policies (
	id           TEXT PRIMARY KEY,
	name         TEXT NOT NULL UNIQUE COLLATE NOCASE,
	profile      TEXT NOT NULL,
	tool_groups  TEXT NOT NULL,
	approvals    TEXT NOT NULL,
	seerr_user   INTEGER NOT NULL,
	enabled      INTEGER NOT NULL,
	expires      INTEGER NOT NULL,
	token_prefix TEXT NOT NULL,
	token_hash   TEXT NOT NULL UNIQUE,
	created      INTEGER NOT NULL,
	updated      INTEGER NOT NULL,
	last_used    INTEGER NOT NULL
);

CREATE TABLE routines (
	id       TEXT PRIMARY KEY,
	owner    TEXT NOT NULL,
	name     TEXT NOT NULL COLLATE NOCASE,
	-- JSON: the caller that saved it. A policy's authority is read afresh at each run.
	author   TEXT NOT NULL,
	enabled  INTEGER NOT NULL,
	schedule TEXT NOT NULL,
	since    INTEGER NOT NULL,
	notify   TEXT NOT NULL,
	-- JSON, and empty for a ready routine.
	steps    TEXT NOT NULL,
	UNIQUE (owner, name)
);

CREATE TABLE routine_runs (
	id      INTEGER PRIMARY KEY AUTOINCREMENT,
	routine TEXT NOT NULL REFERENCES routines (id) ON DELETE CASCADE,
	caller  TEXT NOT NULL,
	started INTEGER NOT NULL,
	seconds INTEGER NOT NULL,
	status  TEXT NOT NULL,
	-- JSON: each step's outcome, and how the summary was delivered.
	detail  TEXT NOT NULL
);
CREATE INDEX routine_runs_by_routine ON routine_runs (routine, id);

CREATE TABLE schedule_claims (
	job TEXT NOT NULL,
	-- What the local clock was meant to show, counted as if it were UTC.
	due INTEGER NOT NULL,
	PRIMARY KEY (job, due)
);

-- A row here is the moment at which a restore happened.
CREATE TABLE restores (id TEXT PRIMARY KEY);

-- The dashboard's one-time links, sessions and API keys.
CREATE TABLE dashboard_passes (
	id        TEXT PRIMARY KEY,
	hash      TEXT NOT NULL UNIQUE,
	kind      TEXT NOT NULL,
	label     TEXT NOT NULL,
	created   INTEGER NOT NULL,
	last_used INTEGER NOT NULL,
	expires   INTEGER NOT NULL
);

-- The password's hash, and the address at which the dashboard was last served.
CREATE TABLE dashboard_values (name TEXT PRIMARY KEY, value TEXT NOT NULL);

CREATE TABLE approvals (
	id        TEXT PRIMARY KEY,
	key       TEXT NOT NULL UNIQUE,
	owner     TEXT NOT NULL,
	caller    TEXT NOT NULL,
	tool      TEXT NOT NULL,
	operation TEXT NOT NULL,
	question  TEXT NOT NULL,
	state     TEXT NOT NULL,
	created   INTEGER NOT NULL,
	expires   INTEGER NOT NULL
);
`, `
-- The process that made the call.
ALTER TABLE activity ADD COLUMN process TEXT NOT NULL DEFAULT '';

-- What was asked for, whatever the facts were, and what it would change.
ALTER TABLE approvals ADD COLUMN intent TEXT NOT NULL DEFAULT '';
ALTER TABLE approvals ADD COLUMN subjects TEXT NOT NULL DEFAULT '';

-- The id of the connection that made this one. It is blank if none did.
ALTER TABLE policies ADD COLUMN maker TEXT NOT NULL DEFAULT '';
-- The ids of the other connections that have rotated or widened it, with spaces between them.
ALTER TABLE policies ADD COLUMN grantors TEXT NOT NULL DEFAULT '';
`}

// Version is the database format that this bosun writes.
func Version() int { return len(migrations) }

func versionOf(db *sql.DB) (version int, err error) {
	err = db.QueryRow("PRAGMA user_version").Scan(&version)
	return version, err
}

func (s *Store) migrate(db *sql.DB) error {
	version, err := versionOf(db)
	if err != nil {
		return err
	}
	latest := len(s.migrations)
	if version > latest || version < 0 {
		return fault.New(fault.Storage, "%s was written by a newer bosun (format %d, and this one knows up to %d), so it was left untouched.", FileName, version, latest).
			Fix("Update bosun, or set BOSUN_HOME to another folder.")
	}
	if _, err := db.Exec("PRAGMA journal_mode = wal"); err != nil || version == latest {
		return err
	}
	if version > 0 {
		if err := copyTo(db, filepath.Join(s.home, fmt.Sprintf("%s.v%d.bak", FileName, version))); err != nil {
			return err
		}
	}
	tx, err := db.Begin()
	if err != nil {
		return err
	}
	defer func() { _ = tx.Rollback() }()
	for _, migration := range s.migrations[version:] {
		if _, err := tx.Exec(migration); err != nil {
			return err
		}
	}
	if _, err := tx.Exec(fmt.Sprintf("PRAGMA user_version = %d", latest)); err != nil {
		return err
	}
	return tx.Commit()
}

// CopyTo writes a consistent, private copy of the database, replacing any file at path.
func (s *Store) CopyTo(path string) error {
	db, err := s.open()
	if err != nil {
		return err
	}
	return Explain(copyTo(db, path))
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
