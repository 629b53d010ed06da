package facts

import (
	"slices"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// Paths is how the apps that manage titles see the download clients' folders.
type Paths struct {
	media.PathMap
	// Unread names the instances whose mappings could not be read. Any download may lie in their libraries.
	Unread []string
}

// Paths reads every instance's remote path mappings.
func (r *Reader) Paths() Paths {
	return joinOnce(r, key{fact: "paths"}, func() Paths {
		r, cancel := r.impatient()
		defer cancel()

		var paths Paths
		for _, part := range stack.Gather(r.stack.Managers(), r.pathMappings) {
			paths.PathMap = append(paths.PathMap, part.Value...)
			if part.Err != nil {
				paths.Unread = append(paths.Unread, part.From.Name)
			}
		}
		return paths
	})
}

func (r *Reader) pathMappings(arr *stack.Arr) ([]media.PathMapping, error) {
	return readArr(r, arr, "path mappings", "its remote path mappings", arr.PathMappings)
}

// liesInLibrary reports whether a queued download's files may be in any instance's library, and whether all could be asked.
func (r *Reader) liesInLibrary(download *diagnose.Download) (inside, known bool) {
	places := r.placesOf(Removal{Path: download.OutputPath, Transfer: download.Transfer})
	inside = download.TitlePath != "" && media.NamedAlong(places)(download.TitlePath)
	known = len(r.Paths().Unread) == 0

	for _, arr := range r.stack.Managers() {
		roots, err := r.RootFolders(arr)
		known = known && err == nil
		inside = inside || slices.ContainsFunc(roots, func(root media.RootFolder) bool { return media.Overlaps(places, root.Path) })
	}
	return inside, known
}
