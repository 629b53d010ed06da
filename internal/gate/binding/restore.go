package binding

import (
	"cmp"
	"database/sql"
	"fmt"
	"slices"

	"bosun/internal/config"
	"bosun/internal/store"
)

// Merge adds the records of an archive, attached as other, to the present ones. It holds each name
// that the restored settings would allow more, and says so. restored is nil if they do not load.
// It must run before the connections are merged.
func Merge(tx *sql.Tx, present, restored *config.Settings) (lines []string, err error) {
	records, err := inUse(tx)
	if err != nil {
		return nil, err
	}

	for _, known := range records {
		known.catchUp(present)
		line := known.holdFor(restored)
		if line != "" {
			lines = append(lines, line)
		}

		if _, err := tx.Exec(`REPLACE INTO main.bindings (`+recordColumns+`) VALUES (?, ?, ?, ?, ?, ?, ?)`, known.values()...); err != nil {
			return nil, err
		}
	}

	_, err = tx.Exec(`INSERT INTO main.bindings (` + recordColumns + `) SELECT ` + recordColumns + ` FROM other.bindings WHERE TRUE
		ON CONFLICT DO UPDATE SET person = iif(person = '', excluded.person, person), on_server = on_server OR excluded.on_server,
			identity = iif(identity = '', excluded.identity, identity)`)
	return lines, err
}

// inUse returns the present records, and a new one for each connection's viewer that has none.
func inUse(tx *sql.Tx) ([]record, error) {
	records, err := store.RowsIn(tx, (*record).columns, `SELECT `+recordColumns+` FROM main.bindings ORDER BY name`)
	if err != nil {
		return nil, err
	}
	viewers, err := store.RowsIn(tx, store.Column[string], `SELECT viewer FROM main.policies WHERE viewer != '' ORDER BY viewer`)
	if err != nil {
		return nil, err
	}

	for _, name := range viewers {
		if !slices.ContainsFunc(records, func(known record) bool { return known.name == keyOf(name) }) {
			records = append(records, newRecord(name))
		}
	}
	return records, nil
}

// catchUp takes in what the owner has changed since the name was last used.
func (r *record) catchUp(present *config.Settings) {
	person := r.personIn(present)
	if person == nil || r.held && r.loosenedBy(present) != "" {
		return
	}

	r.person = person.Name
	r.limits = limitsOf(person, present)
	r.held = false
}

// holdFor holds the name if the restored settings are looser, and says so.
func (r *record) holdFor(restored *config.Settings) string {
	name := cmp.Or(r.person, r.name)
	if restored == nil {
		r.held = true
		return fmt.Sprintf("Calls for the viewer %q are refused if the mended settings allow them more than now.", name)
	}

	reason := r.loosenedBy(restored)
	r.held = reason != ""

	switch reason {
	case "":
		return ""
	case noLongerListed:
		return fmt.Sprintf("Calls for the viewer %q are refused until they are listed under people again.", name)
	}
	return fmt.Sprintf("Calls for the viewer %q are refused, since %s, until you put that back or accept it with `bosun connections enable`.", name, reason)
}
