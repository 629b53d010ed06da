package backup

import (
	"database/sql"
	"fmt"
	"strings"

	"bosun/internal/config"
	"bosun/internal/gate/binding"
	"bosun/internal/media"
)

// connectionChanges words what mergeConnections would do. It tries the merge, and takes it back.
func connectionChanges(tx *sql.Tx) ([]string, error) {
	lines, err := connectionRowChanges(tx)
	if err != nil {
		return nil, err
	}

	if _, err := tx.Exec(`SAVEPOINT trial`); err != nil {
		return nil, err
	}
	followed, err := mergeConnections(tx)
	if err != nil {
		return nil, err
	}
	_, err = tx.Exec(`ROLLBACK TO trial; RELEASE trial`)
	return append(lines, followed...), err
}

// bindingChanges words what binding.Merge would do, in the same way.
func bindingChanges(tx *sql.Tx, present, restored *config.Settings) ([]string, error) {
	if _, err := tx.Exec(`SAVEPOINT trial`); err != nil {
		return nil, err
	}
	lines, err := binding.Merge(tx, present, restored)
	if err != nil {
		return nil, err
	}
	_, err = tx.Exec(`ROLLBACK TO trial; RELEASE trial`)
	return lines, err
}

// connectionRowChanges words what mergeConnectionRows would do.
func connectionRowChanges(tx *sql.Tx) ([]string, error) {
	terms := func(of string) string {
		return strings.ReplaceAll(`'profile ' || @.profile || ', groups ' || iif(@.tool_groups = '', 'all', @.tool_groups) ||
			', approval by ' || @.approvals || iif(@.seerr_user = 0, '', ', Seerr user ' || @.seerr_user) ||
			iif(@.viewer = '', '', ', viewer "' || @.viewer || '"')`, "@", of)
	}
	return texts(tx, `
		SELECT 'The connection "' || a.name || '" ' || change || '.' FROM (
			SELECT a.name, CASE
				WHEN p.id IS NULL AND a.name COLLATE NOCASE IN (SELECT name FROM main.policies) THEN 'comes back revoked and renamed, since another now has its name'
				WHEN p.id IS NULL AND NOT a.enabled THEN 'comes back, revoked'
				WHEN p.id IS NULL THEN 'comes back (' || `+terms("a")+` || ') switched off, with the token that it had then'
				ELSE concat_ws(', and ',
					CASE
						WHEN `+keepsBinding+` THEN 'stays bound to the viewer "' || p.viewer || '" on its present terms, since a restore never removes or swaps a binding'
						WHEN `+terms("a")+` != `+terms("p")+` THEN 'changes from (' || `+terms("p")+` || ') to (' || `+terms("a")+` || ')'
					END,
					iif(NOT p.enabled AND a.enabled, 'stays revoked', NULL),
					iif(p.enabled AND NOT a.enabled, 'is revoked', NULL),
					iif(a.expires != 0 AND (p.expires = 0 OR a.expires < p.expires), 'expires on ' || date(a.expires, 'unixepoch'), NULL),
					iif(a.token_hash = p.token_hash, NULL, iif(a.updated > p.updated, 'takes the archive''s newer token', 'keeps its newer token')))
			END AS change FROM other.policies AS a LEFT JOIN main.policies AS p USING (id)
		) AS a WHERE change != '' ORDER BY a.name`)
}

// routineChanges names the routines that a restore deletes, brings back or alters. Its facts are all of the present ones.
func routineChanges(tx *sql.Tx) (lines, facts []string, err error) {
	const terms = "id, name, enabled, schedule, notify, steps"
	const restored = `(SELECT id, name, enabled AND NOT ` + offNow + ` AS enabled, schedule, notify, steps FROM other.routines AS a)`
	const label = `'"' || name || '"' || iif(enabled AND schedule != '', ' (runs ' || schedule || ')', '')`
	for _, kind := range []struct{ lead, query string }{
		{"Delete the routines", `SELECT ` + label + ` FROM main.routines WHERE id NOT IN (SELECT id FROM other.routines)`},
		{"Bring back the routines", `SELECT ` + label + ` FROM ` + restored + ` WHERE id NOT IN (SELECT id FROM main.routines)`},
		{"Put back the archived steps, schedule and state of the routines", `SELECT ` + label + ` FROM
			(SELECT ` + terms + ` FROM ` + restored + ` EXCEPT SELECT ` + terms + ` FROM main.routines) WHERE id IN (SELECT id FROM main.routines)`},
		{"These routines were on in the archive, and stay off", `SELECT '"' || name || '"' FROM other.routines AS a WHERE enabled AND ` + offNow},
	} {
		names, err := texts(tx, kind.query+` ORDER BY name`)
		if err != nil {
			return nil, nil, err
		}
		if len(names) > 0 {
			lines = append(lines, kind.lead+": "+strings.Join(names, ", ")+".")
		}
	}
	facts, err = texts(tx, `SELECT json_array(`+terms+`) FROM main.routines ORDER BY id`)
	return lines, facts, err
}

// tableChanges words the replacement of each table that differs.
func tableChanges(tx *sql.Tx) (lines []string, err error) {
	tables, err := replacedTables(tx)
	if err != nil {
		return nil, err
	}
	for _, table := range tables {
		columns, err := sharedColumns(tx, table)
		if err != nil {
			return nil, err
		}
		query := `SELECT count(*), 0, 0 FROM main.` + quoted(table)
		if columns != "" {
			query = fmt.Sprintf(`SELECT (SELECT count(*) FROM main.%[1]s), (SELECT count(*) FROM other.%[1]s),
				EXISTS (SELECT %[2]s FROM main.%[1]s EXCEPT SELECT %[2]s FROM other.%[1]s)`, quoted(table), columns)
		}
		var now, then int
		var differs bool
		if err := tx.QueryRow(query).Scan(&now, &then, &differs); err != nil {
			return nil, err
		}
		if differs || now != then {
			lines = append(lines, fmt.Sprintf("Replace the %s: %s now, %d in the archive.", strings.ReplaceAll(table, "_", " "), media.Count(now, "record"), then))
		}
	}
	return lines, nil
}
