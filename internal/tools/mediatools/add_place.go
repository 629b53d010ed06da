package mediatools

import (
	"cmp"
	"slices"

	"bosun/internal/media"
	"bosun/internal/stack"
)

// placement is where an instance puts new titles, or why that is not settled.
type placement struct {
	profile media.Named
	folder  string
	err     error
}

func (a *adding) placementIn(arr *stack.Arr) placement {
	if known, ok := a.placements[arr.Name]; ok {
		return known
	}

	// Both are looked at, so that one answer offers every choice that is open.
	profile, profileErr := a.profileOf(arr, cmp.Or(a.in.QualityProfile, arr.QualityProfile))
	folder, folderErr := a.folderOf(arr)
	a.placements[arr.Name] = placement{profile: profile, folder: folder, err: cmp.Or(profileErr, folderErr)}
	return a.placements[arr.Name]
}

// pick returns the place of the only option that is called so, or with no name given, of the only option.
// It tries the ways of matching in order, and returns -1 if none gives just one.
func pick(options []string, name string, ways ...func(option, name string) bool) int {
	if name == "" {
		if len(options) == 1 {
			return 0
		}
		return -1
	}

	for _, same := range ways {
		matches := func(option string) bool { return same(option, name) }
		at := slices.IndexFunc(options, matches)
		if at >= 0 && !slices.ContainsFunc(options[at+1:], matches) {
			return at
		}
	}
	return -1
}

func (a *adding) profileOf(arr *stack.Arr, name string) (media.Named, error) {
	profiles, err := a.Facts.Profiles(arr)
	if err != nil {
		return media.Named{}, err
	}

	at := pick(media.Names(profiles), name, media.SameName)
	if at < 0 {
		return media.Named{}, a.ask(arr.Name, "qualityProfile", media.Names(profiles))
	}
	return profiles[at], nil
}

func (a *adding) folderOf(arr *stack.Arr) (string, error) {
	roots, err := a.Facts.RootFolders(arr)
	if err != nil {
		return "", err
	}

	paths := media.RootPaths(roots)
	at := pick(paths, cmp.Or(a.in.RootFolder, arr.RootFolder), media.SamePath, endsIn)
	if at < 0 {
		return "", a.ask(arr.Name, "rootFolder", paths)
	}
	return paths[at], nil
}

func endsIn(path, name string) bool { return media.SameName(media.BaseName(path), name) }
