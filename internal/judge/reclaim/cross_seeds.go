package reclaim

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// likeness finds the torrents that hold a title's data though it did not come from them, as a cross-seed does
// after its original has gone. Both maps give how many of the title's bytes such a torrent holds.
type likeness struct {
	// bySize has each file, each season and the whole, to the byte.
	bySize map[int64]int64
	// byName has the releaseName of each file, and of what it was imported from.
	byName map[string]int64
}

func likenessOf(files []media.File, imports []media.TorrentImport) likeness {
	alike := likeness{bySize: map[int64]int64{}, byName: map[string]int64{}}

	var whole int64
	seasons := map[int]int64{}
	for _, file := range files {
		whole += file.Size
		seasons[file.Season] += file.Size
		alike.bySize[file.Size] = file.Size

		for _, name := range namesOf(file, imports) {
			alike.byName[name] += file.Size
		}
	}

	alike.bySize[whole] = whole
	for _, size := range seasons {
		alike.bySize[size] = size
	}
	return alike
}

func namesOf(file media.File, imports []media.TorrentImport) []string {
	names := []string{releaseName(media.BaseName(file.RelativePath))}
	for _, origin := range imports {
		if !origin.MayBe(file) {
			continue
		}
		for _, name := range origin.Names {
			names = append(names, releaseName(name))
		}
	}

	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool { return name == "" })
}

// releaseName is the same for a release's folder and its file, with dots or with spaces.
func releaseName(name string) string {
	name = media.FoldName(name)
	if media.IsVideo(name) {
		name = strings.TrimSuffix(name, media.Ending(name))
	}
	return strings.ReplaceAll(name, " ", ".")
}
