package connections

import (
	"context"
	"crypto/rand"
	"database/sql"
	"slices"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
)

// grant runs a change that hands out authority. The caller's own connection is checked in the
// same transaction, so that nothing is granted just after its revocation has passed over its dependents.
func (r *Registry) grant(ctx context.Context, by gate.Caller, change func(tx *sql.Tx) error) error {
	return r.Store.Transact(ctx, func(tx *sql.Tx) error {
		if by.Connection != "" {
			if _, err := OfCaller(tx, by, r.Now()); err != nil {
				return err
			}
		}
		return change(tx)
	})
}

// Create stores a new, enabled connection and returns its token.
func (r *Registry) Create(ctx context.Context, by gate.Caller, c Connection) (token string, err error) {
	id := "pol_" + strings.ToLower(rand.Text()[:12])
	token = newToken()

	return token, r.grant(ctx, by, func(tx *sql.Tx) error {
		var taken bool
		if err := tx.QueryRow(`SELECT EXISTS (SELECT 1 FROM policies WHERE name = ?)`, c.Name).Scan(&taken); err != nil {
			return err
		}
		if taken {
			return NameTaken()
		}

		now := r.Now().Unix()
		_, err := tx.Exec(`
			INSERT INTO policies (id, name, profile, tool_groups, approvals, seerr_user, viewer, enabled, expires, token_prefix, token_hash, created, updated, last_used, maker)
			VALUES (?, ?, ?, ?, ?, ?, ?, TRUE, ?, ?, ?, ?, ?, 0, ?)`,
			id, c.Name, c.Profile, groupsText(c.Groups), c.Approvals, c.SeerrUser, c.Viewer, c.Expires, token[:shownPrefix], hash(token), now, now, by.Connection)
		return err
	})
}

// NameTaken is the failure for a second connection of one name.
func NameTaken() *fault.Error {
	return fault.New(fault.Conflict, "A connection with that name exists.").Fix("Choose another name, or update or rotate that one.")
}

// Update replaces a connection's terms, unless they have changed since old was read. Its dependents are narrowed with it.
func (r *Registry) Update(ctx context.Context, by gate.Caller, old, wanted Connection) error {
	return r.grant(ctx, by, func(tx *sql.Tx) error {
		all, current, err := listWith(tx, old.ID)
		if err != nil {
			return err
		}
		if current.Enabled != old.Enabled || current.SwitchedOff != old.SwitchedOff || current.Exceeds(old) || old.Exceeds(current) {
			return changedMeanwhile()
		}

		wanted.Grantors = current.Grantors
		if wanted.Widens(current) {
			wanted = wanted.GrantedBy(by.Connection)
		}
		return Save(tx, r.Now(), append(NarrowedWith(all, current, wanted), wanted)...)
	})
}

// SwitchOn makes the token of a connection that a restore brought back work again. It leaves the
// updated time alone, so that a later archive's token still counts as the newer.
func (r *Registry) SwitchOn(ctx context.Context, id string) error {
	changed, err := r.Store.Exec(ctx, `UPDATE policies SET switched_off = FALSE WHERE id = ? AND enabled`, id)
	if err == nil && changed == 0 {
		return changedMeanwhile()
	}
	return err
}

// Rotate ends a connection's token and returns a new one. A revoked connection stays revoked.
func (r *Registry) Rotate(ctx context.Context, by gate.Caller, id string) (token string, err error) {
	token = newToken()

	return token, r.grant(ctx, by, func(tx *sql.Tx) error {
		_, current, err := listWith(tx, id)
		if err != nil {
			return err
		}

		rotated := current.GrantedBy(by.Connection)
		if by.Connection == "" {
			rotated.Grantors = nil // No other connection has seen the new token.
		}
		if err := Save(tx, r.Now(), rotated); err != nil {
			return err
		}

		_, err = tx.Exec(`UPDATE policies SET token_prefix = ?, token_hash = ? WHERE id = ?`, token[:shownPrefix], hash(token), id)
		return err
	})
}

// Revoke disables a connection and all that depend on it, and returns those.
func (r *Registry) Revoke(ctx context.Context, id string) (dependents []Connection, err error) {
	err = r.Store.Transact(ctx, func(tx *sql.Tx) error {
		all, revoked, err := listWith(tx, id)
		if err != nil {
			return err
		}

		dependents = RevokedWith(all, revoked)
		revoked.Enabled = false
		return Save(tx, r.Now(), append(slices.Clone(dependents), revoked)...)
	})
	return dependents, err
}

// listWith returns every connection, and among them the one with that id.
func listWith(tx *sql.Tx, id string) (all []Connection, one Connection, err error) {
	all, err = ListIn(tx, "main")
	if err != nil {
		return nil, Connection{}, err
	}

	one, found := lists.Find(all, func(c Connection) bool { return c.ID == id })
	if !found {
		return nil, Connection{}, changedMeanwhile()
	}
	return all, one, nil
}

func changedMeanwhile() error {
	return fault.New(fault.Conflict, "The connection changed in the meantime, so it was left alone.").Fix("List the connections and try again.")
}

// Save writes the terms of connections that exist. Their updated time never goes
// back with the clock, because a restore tells the newer of two tokens by it.
func Save(tx *sql.Tx, now time.Time, changed ...Connection) error {
	for _, c := range changed {
		_, err := tx.Exec(`
			UPDATE policies SET profile = ?, tool_groups = ?, approvals = ?, seerr_user = ?, viewer = ?, enabled = ?, expires = ?, grantors = ?,
				switched_off = ?, updated = max(updated, ?)
			WHERE id = ?`,
			c.Profile, groupsText(c.Groups), c.Approvals, c.SeerrUser, c.Viewer, c.Enabled, c.Expires, strings.Join(c.Grantors, " "), c.SwitchedOff, now.Unix(), c.ID)
		if err != nil {
			return err
		}
	}
	return nil
}
