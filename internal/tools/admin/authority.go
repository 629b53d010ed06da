package admin

import (
	"fmt"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
)

// groupsArgument reads a list of groups. None is otherwise, and "all" is nil.
func groupsArgument(names []string, otherwise []gate.Group) ([]gate.Group, error) {
	if names == nil {
		return otherwise, nil
	}
	groups, err := gate.ParseGroups(strings.Join(names, ","))
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "groups %s.", err).Fix(`Or give ["all"].`)
	}
	return groups, nil
}

func beyond(caller gate.Caller) error {
	return fault.New(fault.NotPermitted, "That is beyond this connection's own authority (%s).", describe(caller)).
		Fix("Ask for no more than that, or have the owner do it in a terminal.")
}

func describe(c gate.Caller) string {
	text := fmt.Sprintf("profile %s, groups %s", c.Profile, c.GroupNames())
	if c.SeerrUser != 0 {
		text += fmt.Sprintf(", Seerr user %d", c.SeerrUser)
	}
	if c.Viewer != "" {
		text += fmt.Sprintf(", viewer %q", c.Viewer)
	}
	return text
}
