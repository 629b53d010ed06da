// Package connections keeps the named authorities of remote callers. A token is
// shown once; only its hash is stored, and that is never read back out.
package connections

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"slices"
	"strings"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/redact"
	"bosun/internal/store"
)

// shownPrefix is how much of a token identifies it in a list.
const shownPrefix = len(redact.TokenPrefix) + 4

// useInterval spares the disk a write on every request.
const useInterval = time.Minute

// Connection is one remote caller's authority.
type Connection struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Profile gate.Profile `json:"profile"`
	// Groups is nil for all groups.
	Groups      []gate.Group   `json:"groups,omitzero"`
	Approvals   gate.Approvals `json:"approvals"`
	SeerrUser   int            `json:"seerrUserId,omitzero"`
	Enabled     bool           `json:"enabled"`
	Expires     media.Time     `json:"expires,omitzero"`
	TokenPrefix string         `json:"tokenPrefix"`
	Created     media.Time     `json:"created"`
	Updated     media.Time     `json:"updated"`
	LastUsed    media.Time     `json:"lastUsed,omitzero"`
}

// Caller is the connection as the gate sees it.
func (p Connection) Caller() gate.Caller {
	return gate.Caller{Name: p.Name, Profile: p.Profile, Groups: p.Groups, Connection: p.ID, SeerrUser: p.SeerrUser, Approvals: p.Approvals}
}

// State is active, revoked or expired.
func (p Connection) State(now time.Time) string {
	switch {
	case !p.Enabled:
		return "revoked"
	case p.Expires != 0 && media.At(now) >= p.Expires:
		return "expired"
	}
	return "active"
}

// Live reports whether the connection's token works at that time.
func (p Connection) Live(now time.Time) bool { return p.State(now) == "active" }

// Registry is the stored policies. A connection's updated time never goes back with
// the clock, because a restore tells the newer of two tokens by it.
type Registry struct {
	Store *store.Store
	Now   func() time.Time
}

func (ps *Registry) find(ctx context.Context, where string, args ...any) ([]Connection, error) {
	type row struct {
		Connection
		groups string
	}
	rows, err := store.Rows(ctx, ps.Store, func(r *row) []any {
		return []any{&r.ID, &r.Name, &r.Profile, &r.groups, &r.Approvals, &r.SeerrUser, &r.Enabled, &r.Expires, &r.TokenPrefix, &r.Created, &r.Updated, &r.LastUsed}
	}, `SELECT id, name, profile, tool_groups, approvals, seerr_user, enabled, expires, token_prefix, created, updated, last_used
		FROM policies WHERE `+where+` ORDER BY name`, args...)
	all := make([]Connection, len(rows))
	for i, r := range rows {
		for group := range strings.FieldsSeq(r.groups) {
			r.Groups = append(r.Groups, gate.Group(group))
		}
		all[i] = r.Connection
	}
	return all, err
}

func (ps *Registry) first(ctx context.Context, where string, args ...any) (p Connection, found bool, err error) {
	all, err := ps.find(ctx, where, args...)
	if len(all) == 0 {
		return p, false, err
	}
	return all[0], true, err
}

// List returns every connection, revoked ones too.
func (ps *Registry) List(ctx context.Context) ([]Connection, error) { return ps.find(ctx, "TRUE") }

// Named returns the connection with that name, in any letter case.
func (ps *Registry) Named(ctx context.Context, name string) (Connection, bool, error) {
	return ps.first(ctx, "name = ?", name)
}

// Live returns the connection with that id, unless it is revoked or has expired.
func (ps *Registry) Live(ctx context.Context, id string) (Connection, bool, error) {
	p, found, err := ps.first(ctx, "id = ?", id)
	return p, found && p.Live(ps.Now()), err
}

// Authenticate returns the live connection of a token, and notes its use.
func (ps *Registry) Authenticate(ctx context.Context, token string) (Connection, bool, error) {
	now := ps.Now()
	p, found, err := ps.first(ctx, "token_hash = ?", hash(token))
	if !found || !p.Live(now) {
		return Connection{}, false, err
	}
	if now.Sub(p.LastUsed.UTC()) >= useInterval {
		// A full disk must not lock readers out.
		_, _ = ps.Store.Exec(ctx, `UPDATE policies SET last_used = ? WHERE id = ?`, now.Unix(), p.ID)
	}
	return p, true, nil
}

// Create stores a new, enabled connection and returns its token.
func (ps *Registry) Create(ctx context.Context, p Connection) (token string, err error) {
	token, now := newToken(), ps.Now().Unix()
	added, err := ps.Store.Exec(ctx, `
		INSERT INTO policies (id, name, profile, tool_groups, approvals, seerr_user, enabled, expires, token_prefix, token_hash, created, updated, last_used)
		VALUES (?, ?, ?, ?, ?, ?, TRUE, ?, ?, ?, ?, ?, 0) ON CONFLICT (name) DO NOTHING`,
		"pol_"+strings.ToLower(rand.Text()[:12]), p.Name, p.Profile, groupsText(p.Groups), p.Approvals, p.SeerrUser, p.Expires, token[:shownPrefix], hash(token), now, now)
	if err == nil && added == 0 {
		err = NameTaken()
	}
	return token, err
}

// NameTaken is the failure for a second connection of one name.
func NameTaken() *fault.Error {
	return fault.New(fault.Conflict, "A connection with that name exists.").Fix("Choose another name, or update or rotate that one.")
}

// Update replaces a connection's authority, unless it was revoked or enabled since old was read.
func (ps *Registry) Update(ctx context.Context, old, p Connection) error {
	changed, err := ps.Store.Exec(ctx, `
		UPDATE policies SET profile = ?, tool_groups = ?, approvals = ?, seerr_user = ?, enabled = ?, expires = ?, updated = max(updated, ?) WHERE id = ? AND enabled = ?`,
		p.Profile, groupsText(p.Groups), p.Approvals, p.SeerrUser, p.Enabled, p.Expires, ps.Now().Unix(), old.ID, old.Enabled)
	if err == nil && changed == 0 {
		return fault.New(fault.Conflict, "The connection changed in the meantime, so it was left alone.").Fix("List the connections and try again.")
	}
	return err
}

// Rotate ends a connection's token and returns a new one. A revoked connection stays revoked.
func (ps *Registry) Rotate(ctx context.Context, id string) (token string, err error) {
	token = newToken()
	_, err = ps.Store.Exec(ctx, `UPDATE policies SET token_prefix = ?, token_hash = ?, updated = max(updated, ?) WHERE id = ?`, token[:shownPrefix], hash(token), ps.Now().Unix(), id)
	return token, err
}

// Revoke disables a connection.
func (ps *Registry) Revoke(ctx context.Context, id string) error {
	_, err := ps.Store.Exec(ctx, `UPDATE policies SET enabled = FALSE, updated = max(updated, ?) WHERE id = ?`, ps.Now().Unix(), id)
	return err
}

func groupsText(groups []gate.Group) string {
	names := make([]string, len(groups))
	for i, group := range slices.Sorted(slices.Values(groups)) {
		names[i] = string(group)
	}
	return strings.Join(names, " ")
}

func newToken() string {
	var secret [32]byte
	_, _ = rand.Read(secret[:]) // It never fails.
	return redact.TokenPrefix + base64.RawURLEncoding.EncodeToString(secret[:])
}

func hash(token string) string {
	sum := sha256.Sum256([]byte(token))
	return hex.EncodeToString(sum[:])
}
