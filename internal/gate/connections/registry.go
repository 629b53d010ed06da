package connections

import (
	"context"
	"database/sql"
	"slices"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/store"
)

// useInterval spares the disk a write on every request.
const useInterval = time.Minute

// Registry is the stored connections.
type Registry struct {
	Store *store.Store
	Now   func() time.Time
}

// row is a connection as it is stored.
type row struct {
	connection       Connection
	groups, grantors string
}

func selectFrom(schema, condition string) string {
	return `SELECT id, name, profile, tool_groups, approvals, seerr_user, viewer, enabled, expires, token_prefix, created, updated, last_used, maker, grantors, switched_off
		FROM ` + schema + `.policies WHERE ` + condition + ` ORDER BY name`
}

func (r *row) columns() []any {
	c := &r.connection
	return []any{
		&c.ID, &c.Name, &c.Profile, &r.groups, &c.Approvals, &c.SeerrUser, &c.Viewer, &c.Enabled, &c.Expires,
		&c.TokenPrefix, &c.Created, &c.Updated, &c.LastUsed, &c.Maker, &r.grantors, &c.SwitchedOff,
	}
}

func (r row) decode() Connection {
	c := r.connection
	for group := range strings.FieldsSeq(r.groups) {
		c.Groups = append(c.Groups, gate.Group(group))
	}
	c.Grantors = slices.Collect(strings.FieldsSeq(r.grantors))
	return c
}

func groupsText(groups []gate.Group) string {
	names := lists.Map(groups, func(group gate.Group) string { return string(group) })
	slices.Sort(names)
	return strings.Join(names, " ")
}

func (r *Registry) first(ctx context.Context, condition string, args ...any) (c Connection, found bool, err error) {
	rows, err := store.Rows(ctx, r.Store, (*row).columns, selectFrom("main", condition), args...)
	if len(rows) == 0 {
		return Connection{}, false, err
	}
	return rows[0].decode(), true, nil
}

// List returns every connection, revoked ones too.
func (r *Registry) List(ctx context.Context) ([]Connection, error) {
	rows, err := store.Rows(ctx, r.Store, (*row).columns, selectFrom("main", "TRUE"))
	return lists.Map(rows, row.decode), err
}

// ListIn is List inside a transaction. schema is main, or the name of an attached database.
func ListIn(tx *sql.Tx, schema string) ([]Connection, error) {
	rows, err := store.RowsIn(tx, (*row).columns, selectFrom(schema, "TRUE"))
	return lists.Map(rows, row.decode), err
}

// Named returns the connection with that name, in any letter case.
func (r *Registry) Named(ctx context.Context, name string) (Connection, bool, error) {
	return r.first(ctx, "name = ?", name)
}

// Live returns the connection with that id, unless it is revoked, switched off or has expired.
func (r *Registry) Live(ctx context.Context, id string) (Connection, bool, error) {
	c, found, err := r.first(ctx, "id = ?", id)
	return c, found && c.Live(r.Now()), err
}

// OfCaller returns a remote caller's connection. It fails if that has ended or changed since the call began.
func OfCaller(tx *sql.Tx, caller gate.Caller, now time.Time) (Connection, error) {
	rows, err := store.RowsIn(tx, (*row).columns, selectFrom("main", "id = ?"), caller.Connection)
	if err != nil {
		return Connection{}, err
	}
	if len(rows) == 0 || !rows[0].connection.Live(now) {
		return Connection{}, Ended()
	}

	c := rows[0].decode()
	if c.Caller().Key() != caller.Key() {
		return Connection{}, fault.New(fault.NotPermitted, "This connection's authority was changed during the call, so nothing changed.").Fix("Make the call again.")
	}
	return c, nil
}

// Ended is the failure for a caller whose connection no longer works.
func Ended() *fault.Error {
	return fault.New(fault.NotPermitted, "This connection has been revoked or has expired.").Fix("Ask bosun's owner for another.")
}

// Authenticate returns the live connection of a token, and notes its use.
func (r *Registry) Authenticate(ctx context.Context, token string) (Connection, bool, error) {
	now := r.Now()
	c, found, err := r.first(ctx, "token_hash = ?", hash(token))
	if !found || !c.Live(now) {
		return Connection{}, false, err
	}

	if now.Sub(c.LastUsed.UTC()) >= useInterval {
		// A full disk must not lock readers out.
		_, _ = r.Store.Unsynced().Exec(ctx, `UPDATE policies SET last_used = ? WHERE id = ?`, now.Unix(), c.ID)
	}
	return c, true, nil
}
