package store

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
-- Set on one that a restore brought back, until the owner switches it on.
ALTER TABLE policies ADD COLUMN switched_off INTEGER NOT NULL DEFAULT FALSE;
-- The person that it is bound to. It is blank if there is none.
ALTER TABLE policies ADD COLUMN viewer TEXT NOT NULL DEFAULT '';

-- Whom each name has meant that a connection or a local host is bound to.
CREATE TABLE bindings (
	-- In lower case.
	name      TEXT PRIMARY KEY,
	-- Their name under people, or blank for someone who has never been listed.
	person    TEXT NOT NULL,
	on_server INTEGER NOT NULL,
	-- The id of their first account, by which they are known when names change. It is blank if they had none.
	identity  TEXT NOT NULL,
	-- What the settings last said of them. max_age is -1 for none.
	max_age   INTEGER NOT NULL,
	accounts  TEXT NOT NULL,
	-- Set when a restore has brought looser settings, until they are as strict again or the owner accepts them.
	held      INTEGER NOT NULL
);

-- Nothing that was due before a restore runs after it.
ALTER TABLE restores ADD COLUMN at INTEGER NOT NULL DEFAULT 0;

-- A question and its yes are for the connection as it was. A no stays.
CREATE TRIGGER approvals_end_with_their_terms AFTER UPDATE ON policies
WHEN (old.profile, old.tool_groups, old.approvals, old.seerr_user, old.viewer, old.enabled, old.expires, old.token_hash)
	!= (new.profile, new.tool_groups, new.approvals, new.seerr_user, new.viewer, new.enabled, new.expires, new.token_hash)
BEGIN
	DELETE FROM approvals WHERE owner = new.id AND state != 'denied';
END;

DELETE FROM approvals WHERE state != 'denied' AND EXISTS (
	SELECT 1 FROM policies AS p WHERE p.id = approvals.owner AND (NOT p.enabled OR p.updated > approvals.created));
UPDATE approvals SET expires = p.expires FROM policies AS p
	WHERE p.id = approvals.owner AND p.expires != 0 AND p.expires < approvals.expires;

-- This database's own id, those that it had before each restore, and the ids of those whose
-- archives were restored into it. Format 1 had none, and the blank id stands for it.
CREATE TABLE lineage (
	id     TEXT PRIMARY KEY,
	own    INTEGER NOT NULL,
	-- The backup settings that its archives were under before a restore. keep is NULL until then, and 0 for all.
	keep   INTEGER,
	folder TEXT NOT NULL DEFAULT ''
);
INSERT INTO lineage (id, own) VALUES (lower(hex(randomblob(16))), TRUE);
INSERT INTO lineage (id, own) SELECT '', FALSE FROM pragma_user_version WHERE user_version = 1;
`}

// Version is the database format that this bosun writes.
func Version() int { return len(migrations) }
