package facts

import (
	"cmp"
	"slices"
	"time"

	"bosun/internal/media"
	"bosun/internal/stack"
	"bosun/internal/stack/library"
)

// UsualPlace is the quality profile and the root folder that most of an instance's titles have.
// Each is blank if the settings give one, if there is no choice, or if it is not known.
type UsualPlace struct {
	Profile string
	Folder  string
}

func (r *Reader) usualPlace(arr *stack.Arr) UsualPlace {
	return joinOnce(r, key{fact: "usual place", instance: arr.Name}, func() UsualPlace {
		if arr.QualityProfile != "" && arr.RootFolder != "" {
			return UsualPlace{}
		}
		snapshot, err := r.Library(arr, Cached)
		if err != nil {
			return UsualPlace{}
		}
		titles := snapshot.Find(library.Query{})
		if len(titles) == 0 {
			return UsualPlace{}
		}

		return UsualPlace{Profile: r.usualProfile(arr, titles), Folder: r.usualFolder(arr, titles)}
	})
}

func (r *Reader) usualProfile(arr *stack.Arr, titles []*media.Title) string {
	if arr.QualityProfile != "" {
		return ""
	}
	// Without the names a suggestion is lost, and no finding, so a failure is not noted.
	names, err := arr.Names(r.ctx, time.Minute)
	if err != nil || len(names.Profiles) < 2 {
		return ""
	}

	counts := map[int]int{}
	for _, title := range titles {
		counts[title.ProfileID]++
	}
	usual := slices.MaxFunc(names.Profiles, func(a, b media.Named) int { return cmp.Compare(counts[a.ID], counts[b.ID]) })
	return usual.Name
}

func (r *Reader) usualFolder(arr *stack.Arr, titles []*media.Title) string {
	roots, err := r.RootFolders(arr)
	if err != nil || len(roots) < 2 || arr.RootFolder != "" {
		return ""
	}

	counts := map[string]int{}
	for _, title := range titles {
		counts[title.RootFolder]++
	}
	usual := slices.MaxFunc(roots, func(a, b media.RootFolder) int {
		return cmp.Compare(counts[media.CleanPath(a.Path)], counts[media.CleanPath(b.Path)])
	})
	return usual.Path
}
