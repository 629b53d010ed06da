package backup

import (
	"database/sql"
	"fmt"
	"slices"
	"time"

	"bosun/internal/gate/connections"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// mergeConnections merges the two sides' connections, and says which were then revoked or narrowed with one that they depend on.
func mergeConnections(tx *sql.Tx) (followed []string, err error) {
	present, err := connections.ListIn(tx, "main")
	if err != nil {
		return nil, err
	}
	archived, err := connections.ListIn(tx, "other")
	if err != nil {
		return nil, err
	}

	if err := mergeConnectionRows(tx); err != nil {
		return nil, err
	}
	merged, err := connections.ListIn(tx, "main")
	if err != nil {
		return nil, err
	}

	for _, old := range archived {
		at := indexOf(merged, old.ID)
		for _, grantor := range old.Grantors {
			merged[at] = merged[at].GrantedBy(grantor)
		}
	}
	followed = append(followGrantors(merged, present, archived), followGrantors(merged, archived, present)...)

	// The zero time leaves each updated time as it is, since that dates the token.
	return followed, connections.Save(tx, time.Time{}, merged...)
}

// keepsBinding is true of a present connection, p, whose viewer the archived one, a, would remove or swap.
// The archived terms were meant for someone else, so it takes none of them.
const keepsBinding = `(p.viewer != '' AND p.viewer != a.viewer)`

// mergeConnectionRows brings back a connection's terms, but of its two tokens the newer, and of its two
// ends the earlier. No connection is deleted: its row is what keeps a later restore from reviving it.
// So one that only the archive has may have been revoked or rotated since, and comes back switched off.
func mergeConnectionRows(tx *sql.Tx) error {
	_, err := tx.Exec(`
		UPDATE main.policies AS p SET
			profile = a.profile, tool_groups = a.tool_groups, approvals = a.approvals, seerr_user = a.seerr_user, viewer = a.viewer
		FROM other.policies AS a WHERE a.id = p.id AND NOT ` + keepsBinding + `;

		UPDATE main.policies AS p SET
			enabled = p.enabled AND a.enabled,
			expires = iif(p.expires = 0 OR a.expires = 0, max(p.expires, a.expires), min(p.expires, a.expires)),
			token_prefix = iif(a.updated > p.updated, a.token_prefix, p.token_prefix),
			token_hash = iif(a.updated > p.updated, a.token_hash, p.token_hash),
			updated = max(p.updated, a.updated), last_used = max(p.last_used, a.last_used)
		FROM other.policies AS a WHERE a.id = p.id;

		CREATE TEMP TABLE returning_policies AS SELECT * FROM other.policies WHERE id NOT IN (SELECT id FROM main.policies);
		UPDATE returning_policies SET switched_off = TRUE;
		UPDATE returning_policies SET name = name || ' (' || id || ')', enabled = FALSE
			WHERE name COLLATE NOCASE IN (SELECT name FROM main.policies)`)
	if err != nil {
		return err
	}

	columns, err := sharedColumns(tx, "policies")
	if err != nil {
		return err
	}
	_, err = tx.Exec(fmt.Sprintf(`INSERT INTO main.policies (%[1]s) SELECT %[1]s FROM returning_policies; DROP TABLE returning_policies`, columns))
	return err
}

// followGrantors passes on, in merged, what the merge took from each of one side's connections.
// It leaves out the dependents that the other side knew of, since that side has passed it on already.
func followGrantors(merged, side, otherSide []connections.Connection) (lines []string) {
	for _, old := range side {
		grantor := merged[indexOf(merged, old.ID)]
		limited := connections.NarrowedWith(merged, old, grantor)
		if old.Enabled && !grantor.Enabled {
			limited = connections.RevokedWith(merged, grantor)
		}

		known := connections.Dependents(otherSide, old.ID)
		for _, c := range lists.Where(limited, func(c connections.Connection) bool { return indexOf(known, c.ID) < 0 }) {
			at := indexOf(merged, c.ID)
			verb := "narrowed"
			if merged[at].Enabled && !c.Enabled {
				verb = "revoked"
			}
			merged[at] = c
			lines = append(lines, fmt.Sprintf("The connection %q is then %s with %q, on which it depends.", c.Name, verb, grantor.Name))
		}
	}
	return lines
}

// switchedOffNote gives the way to switch on the connections that restores have brought back, or is blank.
func switchedOffNote(all []connections.Connection) string {
	waiting := lists.Where(all, func(c connections.Connection) bool { return c.Enabled && c.SwitchedOff })
	if len(waiting) == 0 {
		return ""
	}

	names := lists.Map(waiting, func(c connections.Connection) string { return c.Name })
	return fmt.Sprintf(" Switched off, since the archive cannot know of later revocations: %s. "+
		"Revoke or rotate again any that you did after it was made, then switch on the rest with `bosun connections enable`.", media.Quoted(names))
}

func indexOf(all []connections.Connection, id string) int {
	return slices.IndexFunc(all, func(c connections.Connection) bool { return c.ID == id })
}
