package pvr

import (
	"fmt"
	"path"
	"slices"

	"bosun/internal/sim/servarr"
)

// validatePath checks the folder of the title with that id, or of a new one for 0.
func (a *App) validatePath(v *servarr.Validation, folder string, id int) {
	fail := func(code, format string) { v.Fail("Path", code, folder, fmt.Sprintf(format, folder)) }
	clean := path.Clean(folder)
	switch {
	case folder == "":
		v.Fail("Path", "NotEmptyValidator", folder, "'Path' must not be empty.")
	case !path.IsAbs(folder):
		fail("PathValidator", "Invalid Path: '%s'")
	case slices.Contains(a.roots, clean):
		fail("RootFolderValidator", "Path '%s' is already configured as a root folder")
	case a.anotherTitle(id, func(t *title) bool { return t.path == clean }):
		fail(a.model+"PathValidator", "Path '%s' is already configured for "+a.word("another series", "an existing movie"))
	case a.anotherTitle(id, func(t *title) bool { return servarr.Inside(clean, t.path) }):
		fail(a.model+"AncestorValidator", "Path '%s' is an ancestor of an existing "+a.noun)
	}
}

func (a *App) anotherTitle(id int, matches func(*title) bool) bool {
	for _, t := range a.titles {
		if t.id != id && matches(t) {
			return true
		}
	}
	return false
}

func (a *App) validateRoot(v *servarr.Validation, root string) {
	switch {
	case root == "":
		v.Fail("RootFolderPath", "NotEmptyValidator", root, "'Root Folder Path' must not be empty.")
	case !path.IsAbs(root):
		v.Fail("RootFolderPath", "PathValidator", root, "Invalid Path: '"+root+"'")
	case !slices.Contains(a.roots, path.Clean(root)):
		v.Fail("RootFolderPath", "RootFolderExistsValidator", root, "Root folder '"+root+"' does not exist")
	}
}

func (a *App) validateProfile(v *servarr.Validation, id int) {
	if _, known := a.profile(id); id <= 0 {
		v.Fail("QualityProfileId", "GreaterThanValidator", id, "'Quality Profile Id' must be greater than '0'.")
	} else if !known {
		v.Fail("QualityProfileId", "QualityProfileExistsValidator", id, "Quality Profile does not exist")
	}
}
