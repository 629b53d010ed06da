// Package signin keeps the ways into the dashboard: one-time links, sessions,
// API keys and the optional password. It stores only hashes, and knows nothing
// of MCP tokens, so none can open the dashboard.
package signin

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"time"

	"bosun/internal/media"
	"bosun/internal/store"
)

// Kind is what a pass is good for.
type Kind string

// The kinds.
const (
	Link    Kind = "link"
	Session Kind = "session"
	APIKey  Kind = "api"
)

// An API key lasts until it is ended.
const (
	LinkLifetime    = 15 * time.Minute
	SessionLifetime = 30 * 24 * time.Hour
	// useInterval spares the disk a write on every request.
	useInterval = time.Minute
)

// Pass is a link, a session or an API key, without its secret.
type Pass struct {
	ID, Label                  string
	Kind                       Kind
	Created, LastUsed, Expires media.Time
}

const (
	passColumns = "id, label, kind, created, last_used, expires"
	unexpired   = "(expires = 0 OR expires > ?)"
)

func (p *Pass) columns() []any {
	return []any{&p.ID, &p.Label, &p.Kind, &p.Created, &p.LastUsed, &p.Expires}
}

// Keeper holds the passes and the password of one home.
type Keeper struct {
	Store *store.Store
	Now   func() time.Time
}

// Issue makes a pass and returns its secret, which cannot be read again.
func (k Keeper) Issue(ctx context.Context, kind Kind, label string) (secret string, err error) {
	now, expires := k.Now(), int64(0)
	if lifetime, ends := map[Kind]time.Duration{Link: LinkLifetime, Session: SessionLifetime}[kind]; ends {
		expires = now.Add(lifetime).Unix()
	}
	if _, err := k.Store.Exec(ctx, `DELETE FROM dashboard_passes WHERE NOT `+unexpired, now.Unix()); err != nil {
		return "", err
	}
	secret = "bsn_" + string(kind) + "_" + strings.ToLower(rand.Text()+rand.Text())
	_, err = k.Store.Exec(ctx, `INSERT INTO dashboard_passes (hash, `+passColumns+`) VALUES (?, ?, ?, ?, ?, 0, ?)`,
		hash(secret), strings.ToLower(rand.Text()[:12]), label, kind, now.Unix(), expires)
	return secret, err
}

// Find returns the live pass of that kind with that secret, and notes its use.
func (k Keeper) Find(ctx context.Context, kind Kind, secret string) (pass Pass, found bool, err error) {
	now := k.Now()
	passes, err := store.Rows(ctx, k.Store, (*Pass).columns,
		`SELECT `+passColumns+` FROM dashboard_passes WHERE hash = ? AND kind = ? AND `+unexpired, hash(secret), kind, now.Unix())
	if len(passes) == 0 {
		return pass, false, err
	}
	if pass = passes[0]; now.Sub(pass.LastUsed.UTC()) >= useInterval {
		// A full disk must not lock the owner out.
		_, _ = k.Store.Unsynced().Exec(ctx, `UPDATE dashboard_passes SET last_used = ? WHERE id = ?`, now.Unix(), pass.ID)
	}
	return pass, true, nil
}

// Spend uses a link up. Of several who try at once, one succeeds.
func (k Keeper) Spend(ctx context.Context, secret string) (bool, error) {
	spent, err := k.Store.Exec(ctx, `DELETE FROM dashboard_passes WHERE hash = ? AND kind = ? AND `+unexpired, hash(secret), Link, k.Now().Unix())
	return spent == 1, err
}

// List returns the live passes of a kind, newest first.
func (k Keeper) List(ctx context.Context, kind Kind) ([]Pass, error) {
	return store.Rows(ctx, k.Store, (*Pass).columns,
		`SELECT `+passColumns+` FROM dashboard_passes WHERE kind = ? AND `+unexpired+` ORDER BY rowid DESC`, kind, k.Now().Unix())
}

// End ends one pass.
func (k Keeper) End(ctx context.Context, id string) error {
	_, err := k.Store.Exec(ctx, `DELETE FROM dashboard_passes WHERE id = ?`, id)
	return err
}

// EndOthers ends every link and every session but one.
func (k Keeper) EndOthers(ctx context.Context, id string) error {
	_, err := k.Store.Exec(ctx, `DELETE FROM dashboard_passes WHERE kind != ? AND id != ?`, APIKey, id)
	return err
}

// Reset removes the password and ends every pass.
func (k Keeper) Reset(ctx context.Context) error {
	if err := k.RemovePassword(ctx); err != nil {
		return err
	}
	_, err := k.Store.Exec(ctx, `DELETE FROM dashboard_passes`)
	return err
}

// Address is where the dashboard was last served, or blank.
func (k Keeper) Address(ctx context.Context) (string, error) { return k.value(ctx, "address") }

// SetAddress lets another process print a link to this one.
func (k Keeper) SetAddress(ctx context.Context, address string) error {
	return k.setValue(ctx, "address", address)
}

// LinkTo returns a fresh one-time link to the dashboard at an address.
func (k Keeper) LinkTo(ctx context.Context, address string) (string, error) {
	secret, err := k.Issue(ctx, Link, "")
	return strings.TrimRight(address, "/") + "/signin?link=" + secret, err
}

func (k Keeper) value(ctx context.Context, name string) (string, error) {
	values, err := store.Rows(ctx, k.Store, store.Column[string], `SELECT value FROM dashboard_values WHERE name = ?`, name)
	return strings.Join(values, ""), err
}

func (k Keeper) setValue(ctx context.Context, name, value string) error {
	_, err := k.Store.Exec(ctx, `INSERT OR REPLACE INTO dashboard_values (name, value) VALUES (?, ?)`, name, value)
	return err
}

func hash(secret string) string {
	sum := sha256.Sum256([]byte(secret))
	return hex.EncodeToString(sum[:])
}
