package connections

import (
	"slices"

	"bosun/internal/lists"
)

// Dependents returns the connections that depend on the one with that id, directly or through others.
func Dependents(all []Connection, id string) []Connection {
	reached := []string{id}
	for i := 0; i < len(reached); i++ {
		for _, c := range all {
			if c.DependsOn(reached[i]) && !slices.Contains(reached, c.ID) {
				reached = append(reached, c.ID)
			}
		}
	}
	return lists.Where(all, func(c Connection) bool { return slices.Contains(reached[1:], c.ID) })
}

// GrantorNames returns the names of the connections that c depends on directly.
func GrantorNames(all []Connection, c Connection) []string {
	grantors := lists.Where(all, func(other Connection) bool { return c.DependsOn(other.ID) })
	return lists.Map(grantors, func(grantor Connection) string { return grantor.Name })
}

// RevokedWith returns the connections that a revocation of c revokes too, as they will then stand.
func RevokedWith(all []Connection, c Connection) []Connection {
	c.Enabled = false
	return limitedBy(all, c)
}

// NarrowedWith returns the connections that lose something when one goes from old to wanted, as they will then stand.
func NarrowedWith(all []Connection, old, wanted Connection) []Connection {
	if !old.Exceeds(wanted) {
		return nil
	}

	// Changing the terms of a revoked connection revokes nothing anew.
	wanted.Enabled = true
	return limitedBy(all, wanted)
}

func limitedBy(all []Connection, grantor Connection) []Connection {
	var changed []Connection
	for _, dependent := range Dependents(all, grantor.ID) {
		if limited, differs := dependent.within(grantor); differs {
			changed = append(changed, limited)
		}
	}
	return changed
}

// within returns the connection with no more authority than its grantor, and whether that takes anything away.
// If they have no group in common, or act as different people, it is revoked.
func (c Connection) within(grantor Connection) (limited Connection, differs bool) {
	revoked := c
	revoked.Enabled = false
	if !grantor.Enabled {
		return revoked, c.Enabled
	}
	if !c.Exceeds(grantor) {
		return c, false
	}

	caller, ok := c.Caller().Within(grantor.Caller())
	noGroups := caller.Groups != nil && len(caller.Groups) == 0
	if !ok || noGroups {
		return revoked, c.Enabled
	}

	limited = c
	limited.Profile = caller.Profile
	limited.Groups = caller.Groups
	limited.SeerrUser = caller.SeerrUser
	limited.Viewer = caller.Viewer
	if c.Outlasts(grantor) {
		limited.Expires = grantor.Expires
	}
	return limited, true
}
