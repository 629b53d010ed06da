package ops

import (
	"context"
	"slices"
	"strconv"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// clashesNamed is how many files in the way a sentence spells out.
const clashesNamed = 5

// nameKey is the same for two relative paths that some file system takes for one.
func nameKey(relative string) string {
	return media.FoldName(strings.ReplaceAll(relative, `\`, "/"))
}

// namesUnder lists the files below a folder, by their paths from it.
func namesUnder(ctx context.Context, arr *stack.Arr, folder string) ([]string, error) {
	files, err := arr.FilesUnder(ctx, folder)
	return lists.Map(files, func(file media.DiskFile) string { return strings.TrimPrefix(file.Path, media.JoinPath(folder, "")) }), err
}

// checkDestination refuses a move that would overwrite a file, which the apps do without a word and past
// their recycle bin. It returns the files that are at the destination and would stay.
func checkDestination(ctx context.Context, arr *stack.Arr, title *media.Title, to string) ([]string, error) {
	there, err := namesUnder(ctx, arr, to)
	if err != nil || len(there) == 0 {
		return nil, err
	}
	moved, err := namesUnder(ctx, arr, title.Path)
	if err != nil {
		return nil, err
	}

	arriving := map[string]bool{}
	for _, name := range moved {
		arriving[nameKey(name)] = true
	}
	clashes := lists.Where(there, func(name string) bool { return arriving[nameKey(name)] })
	if len(clashes) > 0 {
		return nil, fault.New(fault.Conflict, "%q is not moved, because that would overwrite %s in %q: %s.",
			title.Label(), media.Count(len(clashes), "file"), to, someQuoted(clashes)).
			Fix("Move away or rename what is there, or choose another root folder.")
	}
	return there, nil
}

// partRenames sets apart the renames whose new name another file has, or gets first.
func partRenames(ctx context.Context, arr *stack.Arr, title *media.Title, renames []media.Rename) (free, blocked []media.Rename, err error) {
	if len(renames) == 0 {
		return nil, nil, nil
	}
	names, err := namesUnder(ctx, arr, title.Path)
	if err != nil {
		return nil, nil, err
	}

	taken := map[string][]string{}
	for _, name := range names {
		taken[nameKey(name)] = append(taken[nameKey(name)], name)
	}

	for _, rename := range renames {
		key := nameKey(rename.To)
		itself := rename.From
		if len(taken[key]) == 1 && !slices.Contains(names, itself) && media.Composed(taken[key][0]) == media.Composed(itself) {
			itself = taken[key][0]
		}

		if slices.ContainsFunc(taken[key], func(name string) bool { return name != itself }) {
			blocked = append(blocked, rename)
			continue
		}
		free = append(free, rename)
		taken[key] = append(taken[key], rename.From)
	}
	return free, blocked, nil
}

func namesTaken(blocked []media.Rename) *fault.Error {
	names := lists.Map(blocked, func(rename media.Rename) string { return rename.To })
	return fault.New(fault.Conflict, "Not renamed, because another file has the new name: %s.", someQuoted(names)).
		Fix("Move away or rename what is in the way, and rename again.")
}

func someQuoted(names []string) string {
	return strings.Join(media.Abridged(lists.Map(names, strconv.Quote), clashesNamed), ", ")
}
