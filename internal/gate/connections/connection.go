// Package connections keeps the named authorities of remote callers. A token is
// shown once; only its hash is stored, and that is never read back out.
//
// What a connection grants never outlives it. A connection depends on the one that
// made it and on those that rotated or widened it, and is revoked and narrowed with them.
package connections

import (
	"slices"
	"time"

	"bosun/internal/gate"
	"bosun/internal/media"
)

// Connection is one remote caller's authority.
type Connection struct {
	ID      string       `json:"id"`
	Name    string       `json:"name"`
	Profile gate.Profile `json:"profile"`
	// Groups is nil for all groups.
	Groups      []gate.Group   `json:"groups,omitzero"`
	Approvals   gate.Approvals `json:"approvals"`
	SeerrUser   int            `json:"seerrUserId,omitzero"`
	Viewer      string         `json:"viewer,omitzero"`
	Enabled     bool           `json:"enabled"`
	Expires     media.Time     `json:"expires,omitzero"`
	TokenPrefix string         `json:"tokenPrefix"`
	Created     media.Time     `json:"created"`
	Updated     media.Time     `json:"updated"`
	LastUsed    media.Time     `json:"lastUsed,omitzero"`
	// Maker is the id of the connection that made this one, if one did.
	Maker string `json:"maker,omitzero"`
	// Grantors are the ids of the other connections that have rotated or widened this one since it was last rotated on bosun's own machine.
	Grantors []string `json:"grantors,omitempty"`
	// SwitchedOff is set on one that a restore brought back, until the owner says that it was not revoked after the backup.
	SwitchedOff bool `json:"switchedOff,omitzero"`
}

// Caller is the connection as the gate sees it.
func (c Connection) Caller() gate.Caller {
	return gate.Caller{Name: c.Name, Profile: c.Profile, Groups: c.Groups, Connection: c.ID, SeerrUser: c.SeerrUser, Viewer: c.Viewer, Approvals: c.Approvals}
}

// State is active, revoked, expired or off.
func (c Connection) State(now time.Time) string {
	switch {
	case !c.Enabled:
		return "revoked"
	case c.Expires != 0 && media.At(now) >= c.Expires:
		return "expired"
	case c.SwitchedOff:
		return "off"
	}
	return "active"
}

// Live reports whether the connection's token works at that time.
func (c Connection) Live(now time.Time) bool { return c.State(now) == "active" }

// Outlasts reports whether the connection expires later than other, or never while other does.
func (c Connection) Outlasts(other Connection) bool {
	return other.Expires != 0 && (c.Expires == 0 || c.Expires > other.Expires)
}

// Exceeds reports whether the connection may do anything that other may not, or for longer.
func (c Connection) Exceeds(other Connection) bool {
	return !other.Caller().Covers(c.Caller()) || c.Outlasts(other)
}

// Widens reports whether these terms give anything that old did not. Taking the yes away from the owner's queue counts.
func (c Connection) Widens(old Connection) bool {
	return c.Exceeds(old) || old.Approvals == gate.ByQueue && c.Approvals != gate.ByQueue
}

// DependsOn reports whether the connection with that id made, rotated or widened this one.
func (c Connection) DependsOn(id string) bool {
	return c.Maker == id || slices.Contains(c.Grantors, id)
}

// GrantedBy returns the connection as it stands once the one with that id has rotated or widened it. A blank id is no connection.
func (c Connection) GrantedBy(id string) Connection {
	if id != "" && id != c.ID && !c.DependsOn(id) {
		c.Grantors = append(slices.Clone(c.Grantors), id)
	}
	return c
}
