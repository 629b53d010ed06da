package reclaim

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/media"
)

const (
	// largeFile is more than any subtitle or artwork, so such a file counts whatever its name.
	largeFile      = 100e6
	untrackedNamed = 3
)

// Untracked returns the video and the large files in a title's folder that its app has no record of, the largest first.
func Untracked(folder string, onDisk []media.DiskFile, tracked []media.File) []media.DiskFile {
	others := slices.Clone(onDisk)
	for _, file := range tracked {
		if at := indexOnDisk(others, media.JoinPath(folder, file.RelativePath), file.Size); at >= 0 {
			others = slices.Delete(others, at, at+1)
		}
	}

	var untracked []media.DiskFile
	for _, file := range others {
		if file.Size >= largeFile || media.IsVideo(file.Path) && !isResourceFork(file.Path) {
			untracked = append(untracked, file)
		}
	}

	slices.SortFunc(untracked, func(a, b media.DiskFile) int {
		return cmp.Or(cmp.Compare(b.Size, a.Size), strings.Compare(a.Path, b.Path))
	})
	return untracked
}

// indexOnDisk finds the one file that a record stands for. On Linux two spellings of
// its accents can be two files, so another spelling counts only in its absence, and at its size.
func indexOnDisk(onDisk []media.DiskFile, path string, size int64) int {
	if at := slices.IndexFunc(onDisk, func(file media.DiskFile) bool { return file.Path == path }); at >= 0 {
		return at
	}

	key := media.PathKey(path)
	return slices.IndexFunc(onDisk, func(file media.DiskFile) bool {
		return media.PathKey(file.Path) == key && (file.Size == size || !media.HasOtherSpellings(path))
	})
}

// isResourceFork knows the few bytes that macOS leaves beside a file on a share, under that file's name.
func isResourceFork(path string) bool {
	return strings.HasPrefix(media.BaseName(path), "._")
}

// Untracked returns the files that would go with its folder, besides its own, and their size.
func (t *Title) Untracked() (files []media.DiskFile, size int64) {
	if t.Detail == nil {
		return nil, 0
	}

	for _, file := range t.Detail.Untracked {
		size += file.Size
	}
	return t.Detail.Untracked, size
}

// DescribeFiles names the first few files with their sizes.
func DescribeFiles(files []media.DiskFile) string {
	var names []string
	for _, file := range files {
		names = append(names, fmt.Sprintf("%q (%s)", media.BaseName(file.Path), media.Size(file.Size)))
	}
	return strings.Join(media.Abridged(names, untrackedNamed), ", ")
}

// weighUntracked comes after the space of the title's own files is known.
func (v *Verdict) weighUntracked() {
	files, size := v.Untracked()
	if len(files) == 0 {
		return
	}
	v.keep(UntrackedFiles, "its folder also holds what its app does not track: "+DescribeFiles(files))

	// They may be links too, so they add nothing to the least that is freed.
	if v.Disposal.Bin {
		v.Space.Binned += size
	} else {
		v.Space.Most += size
	}
}
