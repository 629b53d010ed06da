package mediatools

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/facts"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// shelving is where an instance puts new titles, or why that is not settled.
type shelving struct {
	profile media.Named
	folder  string
	err     error
}

func (a *adding) shelvingOf(arr *stack.Arr) *shelving {
	if a.shelves[arr.Name] == nil {
		s := &shelving{}
		var profileErr, folderErr error
		s.profile, profileErr = a.profileOf(arr, cmp.Or(a.in.QualityProfile, arr.QualityProfile))
		s.folder, folderErr = a.folderOf(arr)
		s.err, a.shelves[arr.Name] = cmp.Or(profileErr, folderErr), s
	}
	return a.shelves[arr.Name]
}

// pick returns the place of the only option that is called so, or with no name given, of the only option.
func pick(options []string, name string, is ...func(option, name string) bool) int {
	if name == "" && len(options) == 1 {
		return 0
	}
	for _, is := range is {
		matches := func(option string) bool { return name != "" && is(option, name) }
		if at := slices.IndexFunc(options, matches); at >= 0 && !slices.ContainsFunc(options[at+1:], matches) {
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
	at := pick(media.Names(profiles), name, strings.EqualFold)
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
	lastPart := func(path, name string) bool { return strings.EqualFold(media.BaseName(path), name) }
	at := pick(paths, cmp.Or(a.in.RootFolder, arr.RootFolder), media.SamePath, lastPart)
	if at < 0 {
		return "", a.ask(arr.Name, "rootFolder", paths)
	}
	if !roots[at].Accessible {
		a.change.Warnings = append(a.change.Warnings, fmt.Sprintf("%s cannot reach %q at present, so nothing can be imported there.", arr.Name, paths[at]))
	}
	return paths[at], nil
}

// unreleased says why a search for a title would find only fakes, or returns "".
func unreleased(t *media.Title, now time.Time) string {
	if t.Series != nil {
		if t.Status == "upcoming" {
			return "it has not aired yet"
		}
		return ""
	}
	switch home := t.HomeRelease(); {
	case home.Undated:
		return "it is not out for home viewing yet"
	case home.After(media.At(now)):
		return "it is not out for home viewing until " + home.Date.Day()
	}
	return ""
}

func (a *adding) addNew(ctx context.Context, arr *stack.Arr, w *facts.Title) error {
	found, err := arr.LookupRecord(ctx, w.ExternalID())
	if err != nil {
		return err
	}
	title, monitoring := found.Title, ""
	how := media.Addition{Monitor: "all"}
	if a.in.Seasons != nil {
		seasons, err := a.seasonsOf(title)
		if err != nil {
			return err
		}
		how.Monitor, how.With.Seasons, monitoring = media.MonitorBySeason, map[int]bool{}, ", monitoring only "+media.SeasonWords(seasons)
		for _, season := range title.Series.Seasons {
			how.With.Seasons[season.Number] = slices.Contains(seasons, season.Number)
		}
	}
	shelf := a.shelvingOf(arr)
	if shelf.err != nil {
		return shelf.err
	}
	early, then := unreleased(title, a.Now()), ""
	if how.RootFolder, how.ProfileID, how.Search = shelf.folder, shelf.profile.ID, a.searches() && early == ""; how.Search {
		then = ", and search"
	} else if early != "" {
		then = ". No search: " + early
	}
	step := a.step(arr, title, fmt.Sprint("add ", how.RootFolder, how.ProfileID, how.With.Seasons, how.Search),
		"Add %q to %q as %q%s%s.", title.Label(), shelf.folder, shelf.profile.Name, monitoring, then)
	a.sendAdd(step, arr, title, func(ctx context.Context) (*media.Title, error) { return arr.Add(ctx, found, how) })
	step.After, step.Undo = how, media.UndoAdd(title, how)
	return nil
}

func (a *adding) sendAdd(step *gate.Step, arr *stack.Arr, title *media.Title, add func(context.Context) (*media.Title, error)) {
	arrived := func(now *media.Title, err error) (bool, error) {
		if now != nil {
			arr.Library.Touch(now.ID)
		}
		return now != nil, err
	}
	step.Send = func(ctx context.Context) error {
		_, err := arrived(add(ctx))
		return err
	}
	step.Holds = func(ctx context.Context) (bool, error) {
		return arrived(arr.TitleByExternalID(ctx, title.ExternalID()))
	}
	step.Confirm = step.Holds
}
