package backup

import (
	"database/sql"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/gate"
	"bosun/internal/store"
)

// A restore changes rows and never the file, so other processes can keep it open.
// In these statements main is the database in use, and other the archive's.

// notReplaced are the tables with a rule of their own. Every other, whatever its name, becomes as archived.
// Approvals are never restored, since the archive cannot know which have been used since.
// Nor are the ways into the dashboard, which may have been ended since.
var notReplaced = []string{"activity", "approvals", "bindings", "dashboard_passes", "dashboard_values", "lineage", "policies", "restores", "schedule_claims"}

func texts(tx *sql.Tx, query string, args ...any) ([]string, error) {
	return store.RowsIn(tx, store.Column[string], query, args...)
}

func quoted(name string) string { return `"` + strings.ReplaceAll(name, `"`, `""`) + `"` }

func replacedTables(tx *sql.Tx) ([]string, error) {
	names, err := texts(tx, `SELECT name FROM main.sqlite_schema WHERE type = 'table' AND name NOT GLOB 'sqlite_*' ORDER BY name`)
	return slices.DeleteFunc(names, func(name string) bool { return slices.Contains(notReplaced, name) }), err
}

// sharedColumns is blank for a table that the archive lacks.
func sharedColumns(tx *sql.Tx, table string) (string, error) {
	names, err := texts(tx, `SELECT name FROM pragma_table_info(?1, 'main') WHERE name IN (SELECT name FROM pragma_table_info(?1, 'other'))`, table)
	for i, name := range names {
		names[i] = quoted(name)
	}
	return strings.Join(names, ", "), err
}

// copyRows adds the archive's rows that a condition picks.
func copyRows(tx *sql.Tx, table, condition string) error {
	columns, err := sharedColumns(tx, table)
	if err != nil || columns == "" {
		return err
	}
	_, err = tx.Exec(fmt.Sprintf(`INSERT INTO main.%[1]s (%[2]s) SELECT %[2]s FROM other.%[1]s WHERE %[3]s`, quoted(table), columns, condition))
	return err
}

// offNow is true of an archived routine, a, that is switched off at present. One that was deleted and saved again has another id.
const offNow = `EXISTS (SELECT 1 FROM main.routines AS p WHERE NOT p.enabled AND (p.id = a.id OR (p.owner, p.name) = (a.owner, a.name)))`

func merge(tx *sql.Tx) error {
	stayOff, err := texts(tx, `SELECT id FROM other.routines AS a WHERE `+offNow)
	if err != nil {
		return err
	}
	if err := replaceTables(tx); err != nil {
		return err
	}
	for _, id := range stayOff {
		if _, err := tx.Exec(`UPDATE main.routines SET enabled = FALSE WHERE id = ?`, id); err != nil {
			return err
		}
	}

	// Both sides' claims count, so that nothing scheduled runs twice.
	if err := copyRows(tx, "schedule_claims", "TRUE ON CONFLICT DO NOTHING"); err != nil {
		return err
	}
	// A server that was running through a fresh start has not said again where it is, and `bosun dashboard link` needs that.
	if err := copyRows(tx, "dashboard_values", "name = 'address' ON CONFLICT DO NOTHING"); err != nil {
		return err
	}
	if _, err := mergeConnections(tx); err != nil {
		return err
	}
	return mergeActivity(tx)
}

func replaceTables(tx *sql.Tx) error {
	tables, err := replacedTables(tx)
	if err != nil {
		return err
	}
	if _, err := tx.Exec(`PRAGMA defer_foreign_keys = ON`); err != nil {
		return err
	}
	// All are emptied first, or a cascade would take rows that were just restored.
	for _, table := range tables {
		if _, err := tx.Exec(`DELETE FROM main.` + quoted(table)); err != nil {
			return err
		}
	}
	for _, table := range tables {
		if err := copyRows(tx, table, "TRUE"); err != nil {
			return err
		}
	}
	return nil
}

// mergeActivity adds the entries that are missing, under their own ids. Entries are told apart by
// content, since a new home uses the same ids again; those that are in the way move up.
func mergeActivity(tx *sql.Tx) error {
	const call = "at, owner, tool, operation, input"
	// Leaving out the entries that agree in id too spares the sorting of a whole log.
	unmatched := func(in, against string) string {
		return ` FROM ` + in + `.activity AS x WHERE NOT EXISTS (SELECT 1 FROM ` + against + `.activity AS y
			WHERE y.id = x.id AND (y.at, y.owner, y.tool, y.operation, y.input) = (x.at, x.owner, x.tool, x.operation, x.input))`
	}
	_, err := tx.Exec(`
		CREATE TEMP TABLE missing AS SELECT id
			FROM (SELECT id, ` + call + `, row_number() OVER (PARTITION BY ` + call + ` ORDER BY id) AS nth` + unmatched("other", "main") + `)
			LEFT JOIN (SELECT ` + call + `, count(*) AS held` + unmatched("main", "other") + ` GROUP BY ` + call + `) USING (` + call + `)
			WHERE nth > coalesce(held, 0)`)
	if err != nil {
		return err
	}
	var firstTaken sql.NullInt64
	var last int64
	err = tx.QueryRow(`SELECT (SELECT min(id) FROM missing JOIN main.activity USING (id)),
		(SELECT coalesce(max(id), 0) FROM (SELECT id FROM missing UNION ALL SELECT max(id) FROM main.activity))`).Scan(&firstTaken, &last)
	if err == nil && firstTaken.Valid {
		_, err = tx.Exec(`UPDATE main.activity SET id = id - ?1 + ?2 + 1 WHERE id >= ?1`, firstTaken.Int64, last)
	}
	if err == nil {
		err = copyRows(tx, "activity", "id IN (SELECT id FROM missing)")
	}
	if err == nil { // The job that wrote the archive was still running then, and would pass for one that was killed.
		_, err = tx.Exec(`UPDATE main.activity SET status = ?, outcome = 'The archive was written.', lease = NULL
			WHERE lease IS NOT NULL AND operation = ? AND id IN (SELECT id FROM missing)
			AND id = (SELECT max(id) FROM other.activity WHERE operation IN ('run_ended', 'restore_ended'))`, gate.StatusSuccess, running.Name+endedSuffix)
	}
	if err == nil {
		_, err = tx.Exec(`DROP TABLE missing`)
	}
	return err
}
