package gate

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/lists"
)

// Risk is what an operation can do. The zero value is the most guarded, so
// that forgetting to set it is safe.
type Risk int

// The risks.
const (
	// Destructive can lose data, interrupt someone, rewrite files or grant access.
	Destructive Risk = iota
	Write
	Read
)

func (r Risk) String() string { return [...]string{"destructive", "write", "read"}[r] }

// Profile is how much a caller may do.
type Profile string

// The profiles.
const (
	Observe      Profile = "observe"
	Manage       Profile = "manage"
	Admin        Profile = "admin"
	Unrestricted Profile = "unrestricted"
)

// Profiles lists them from least to most authority.
var Profiles = []Profile{Observe, Manage, Admin, Unrestricted}

// Meaning says what the profile allows, to a person.
func (p Profile) Meaning() string {
	return map[Profile]string{
		Observe:      "reads and changes nothing",
		Manage:       "reads and makes changes, and asks a person before anything destructive",
		Admin:        "does all that manage does, controls containers, connections, services and restores, and asks a person before anything destructive",
		Unrestricted: "does everything, and deletes without asking anyone",
	}[p]
}

// Approvals is a way to reach a person.
type Approvals string

// The ways.
const (
	ByPrompt Approvals = "prompt"
	ByQueue  Approvals = "queue"
)

// ParseApprovals reads a way's name. Blank is ByPrompt.
func ParseApprovals(text string) (Approvals, error) {
	way := cmp.Or(Approvals(strings.ToLower(strings.TrimSpace(text))), ByPrompt)
	if way != ByPrompt && way != ByQueue {
		return "", fmt.Errorf("is not a way to approve. Use one of: %s, %s", ByPrompt, ByQueue)
	}
	return way, nil
}

// Group is a set of tools that can be switched on together.
type Group string

// Groups lists every group's name.
var Groups = []Group{
	"media", Household, Requests, "arr", "releases", Seerr, "downloads", "plex", "apps", "containers",
	"stack", "services", "health", "automations", "backups", "connections",
}

// The groups that have rules of their own.
const (
	Household Group = "household"
	Seerr     Group = "seerr"
	// Requests decides other people's requests. Below admin, a caller has it only by naming it.
	Requests Group = "requests"
)

// ParseProfile reads a profile's name. Blank is the default, manage.
func ParseProfile(text string) (Profile, error) {
	profile := Profile(strings.ToLower(strings.TrimSpace(text)))
	if profile == "" {
		return Manage, nil
	}
	if !slices.Contains(Profiles, profile) {
		return "", fmt.Errorf("is not a profile. Use one of: %s", Join(Profiles))
	}
	return profile, nil
}

// ParseGroups reads names separated by commas. Blank and "all" are nil, which means all groups,
// though below admin without Requests. "all,requests" is every group.
func ParseGroups(text string) ([]Group, error) {
	var groups []Group
	all := false
	for name := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return r == ',' || r == ' ' }) {
		if name == "all" {
			all = true
			continue
		}
		if !slices.Contains(Groups, Group(name)) {
			return nil, fmt.Errorf("names an unknown group. Use any of: %s", Join(Groups))
		}
		groups = append(groups, Group(name))
	}

	switch {
	case all && slices.Contains(groups, Requests):
		groups = slices.Clone(Groups)
	case all:
		return nil, nil
	case groups == nil && strings.TrimSpace(text) != "":
		return nil, fmt.Errorf("names no group. Use any of: %s", Join(Groups))
	}

	slices.Sort(groups)
	return slices.Compact(groups), nil
}

// Join lists names with commas.
func Join[T ~string](names []T) string {
	return strings.Join(lists.Map(names, func(name T) string { return string(name) }), ", ")
}

// Caller is who makes a call, with the authority fixed when it connected.
type Caller struct {
	Name    string
	Profile Profile
	// Groups is nil for all groups.
	Groups []Group
	// Connection is the id of a remote caller's connection.
	Connection string
	// SeerrUser, if not 0, is the Seerr user that this caller acts as.
	SeerrUser int
	// Viewer, if set, is the person that this caller is bound to. It acts as them, and sees nothing of anyone else.
	Viewer string
	// Approvals is how it reaches a person. Blank is ByPrompt.
	Approvals Approvals
	// Via, if set, is logged in place of Name: who set off a call that is made with this caller's authority.
	Via string
	// ByOwner is set for the owner's own commands and the dashboard, and never for an assistant.
	ByOwner bool
}

// Owner identifies the caller in what is stored. A connection stays the same owner when its authority changes.
func (c Caller) Owner() string { return cmp.Or(c.Connection, c.Key()) }

// IsAdmin reports whether the caller has an administrator's profile.
func (c Caller) IsAdmin() bool { return c.Profile == Admin || c.Profile == Unrestricted }

// Has reports whether the caller has a group of tools.
func (c Caller) Has(group Group) bool {
	switch {
	case c.Viewer != "" && !slices.Contains(ViewerGroups, group):
		return false
	case c.Groups != nil:
		return slices.Contains(c.Groups, group)
	default:
		return group != Requests || c.IsAdmin()
	}
}

// Covers reports whether other has no profile, group, Seerr user or viewer beyond the caller's own.
func (c Caller) Covers(other Caller) bool {
	lacks := func(group Group) bool { return other.Has(group) && !c.Has(group) }

	return slices.Index(Profiles, other.Profile) <= slices.Index(Profiles, c.Profile) &&
		!slices.ContainsFunc(Groups, lacks) &&
		(c.SeerrUser == 0 || c.SeerrUser == other.SeerrUser) &&
		(c.Viewer == "" || strings.EqualFold(c.Viewer, other.Viewer))
}

// Within returns the caller with nothing that limit lacks. ok is false if they act as different people.
// Its Groups are empty, and not nil, if the two have none in common.
func (c Caller) Within(limit Caller) (limited Caller, ok bool) {
	limited = c
	if slices.Index(Profiles, c.Profile) > slices.Index(Profiles, limit.Profile) {
		limited.Profile = limit.Profile
	}

	if c.SeerrUser == 0 && c.Viewer == "" {
		limited.SeerrUser = limit.SeerrUser
		limited.Viewer = limit.Viewer
	}

	if c.Groups != nil || limit.Groups != nil {
		limited.Groups = slices.DeleteFunc(slices.Clone(Groups), func(group Group) bool { return !c.Has(group) || !limit.Has(group) })
		slices.Sort(limited.Groups)
	}

	return limited, limit.Covers(limited)
}

// Key identifies the caller to everything that it owns: references, plans, jobs and approvals.
// It is stored as the owner of a local host's routines and activity.
func (c Caller) Key() string {
	key := fmt.Sprintf("%q %s %s %q %d", c.Name, c.Profile, c.Groups, c.Connection, c.SeerrUser)
	if c.Viewer != "" {
		key += fmt.Sprintf(" %q", c.Viewer)
	}
	return key
}

// Operation is one view or intent of a tool, as far as authority goes.
type Operation struct {
	Tool, Name string
	Group      Group
	Risk       Risk
	AdminOnly  bool
	// AlwaysAsks needs a person's yes in every profile.
	AlwaysAsks bool
	// PlanReads makes planning it a read, open to a caller that may not apply it.
	PlanReads bool
}

// Planning is the operation as far as only planning it goes.
func (op Operation) Planning() Operation {
	if op.PlanReads {
		op.Risk = Read
	}
	return op
}

// May reports whether the operation is within the caller's authority.
func (c Caller) May(op Operation) bool {
	if !c.Has(op.Group) {
		return false
	}
	switch c.Profile {
	case Observe:
		return op.Risk == Read && !op.AdminOnly
	case Manage:
		return !op.AdminOnly
	}
	return c.IsAdmin()
}

// MustAsk reports whether the operation needs a person's yes when this caller applies it.
func (c Caller) MustAsk(op Operation) bool {
	return op.AlwaysAsks || op.Risk == Destructive && c.Profile != Unrestricted
}
