package gate

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

const maxViewerName = 80

// ViewerGroups are all that a caller bound to a viewer can have.
var ViewerGroups = []Group{Household, Seerr}

// ParseViewer reads the name of the person that a caller is to be bound to.
func ParseViewer(text string) (string, error) {
	name := strings.TrimSpace(text)
	if name == "" {
		return "", errors.New("is empty. Give a person's name, or leave it out")
	}

	isHidden := func(r rune) bool { return !unicode.IsGraphic(r) }
	if !utf8.ValidString(name) || utf8.RuneCountInString(name) > maxViewerName || strings.ContainsFunc(name, isHidden) {
		return "", fmt.Errorf("is not a name. Use 1 to %d visible characters", maxViewerName)
	}
	return name, nil
}

// CheckBinding refuses terms that do not go with a viewer.
func (c Caller) CheckBinding() error {
	if c.Viewer == "" {
		return nil
	}
	if c.SeerrUser != 0 {
		return errors.New("A viewer acts as their own Seerr user, so no Seerr user can be given with one")
	}

	beyond := slices.DeleteFunc(slices.Clone(c.Groups), func(group Group) bool { return slices.Contains(ViewerGroups, group) })
	if len(beyond) > 0 {
		return fmt.Errorf("A viewer can have only the groups %s and %s, and not %s", Household, Seerr, Join(beyond))
	}
	return nil
}

// GroupsForViewer narrows a default choice of groups to what a viewer can have.
// A choice that has none of those is returned as it is, for CheckBinding to refuse.
func GroupsForViewer(groups []Group) []Group {
	common := slices.DeleteFunc(slices.Clone(groups), func(group Group) bool { return !slices.Contains(ViewerGroups, group) })
	if len(common) == 0 {
		return groups
	}
	return common
}

// GroupNames lists the caller's groups for a person.
func (c Caller) GroupNames() string {
	switch {
	case c.Groups != nil:
		return Join(c.Groups)
	case c.Viewer != "":
		return Join(ViewerGroups)
	}
	return "all"
}

// ViewerMark stands between a bound caller's name and its viewer in Label.
const ViewerMark = " (viewer "

// Label is the caller as the log and the approval queue show it.
func (c Caller) Label() string {
	if c.Viewer == "" {
		return c.Name
	}
	return c.Name + ViewerMark + c.Viewer + ")"
}
