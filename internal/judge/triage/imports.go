package triage

import (
	"slices"
	"strings"

	"bosun/internal/media"
)

// slot is a movie or an episode of one instance, which one file can fill.
type slot struct {
	instance string
	id       int
}

// NeedsScan reports whether the item might be imported or erased, if its files were known.
func (d *Decision) NeedsScan() bool { return d.Action == Hold && d.Note == notScanned }

const notScanned = "Its files were not looked at in this run."

// decideImport imports only files that fill exactly the gaps that the download was grabbed for, since the
// app's manual import ignores rejections and replaces any file in its way. filled has the slots of earlier imports.
func (d *Decision) decideImport(filled map[slot]bool) {
	wanted := []int{d.TitleID}
	hasFile := d.HasFile
	if d.Series {
		wanted = media.EpisodeIDs(d.Episodes)
		hasFile = slices.ContainsFunc(d.Episodes, func(e media.Episode) bool { return e.HasFile })
	}

	isFilled := func(id int) bool { return filled[slot{instance: d.Manager.Name, id: id}] }
	if hasFile || slices.ContainsFunc(wanted, isFilled) {
		d.leave(Manual, "Importing it would replace another file.")
		return
	}
	if !d.Scanned {
		d.leave(Hold, notScanned)
		return
	}

	videos := d.importableVideos()
	if len(videos) == 0 || !slices.Equal(d.idsFilledBy(videos), slices.Sorted(slices.Values(wanted))) {
		d.leave(Manual, "Its files are not plainly what was grabbed.")
		return
	}

	for _, id := range wanted {
		filled[slot{instance: d.Manager.Name, id: id}] = true
	}
	d.Imports = videos
}

// importableVideos returns its videos, samples aside. It returns none if any file gives cause for doubt.
func (i *Item) importableVideos() []media.Candidate {
	var videos []media.Candidate
	for _, file := range i.Files {
		if media.IsSidecar(file.Path) {
			continue
		}
		// Disc images, playlists and the rarer formats are how fakes often come.
		switch media.Ending(file.Path) {
		case ".mkv", ".mp4", ".m4v", ".avi", ".mov", ".mpg", ".mpeg", ".ts", ".m2ts", ".webm":
		default:
			return nil
		}

		if rejectedAs(file, sample) {
			continue
		}

		unmatched := file.TitleID != i.TitleID || i.Series && len(file.Episodes) == 0
		if len(file.Rejections) > 0 || file.InLibrary || unmatched {
			return nil
		}
		videos = append(videos, file)
	}

	slices.SortFunc(videos, func(a, b media.Candidate) int { return strings.Compare(a.Path, b.Path) })
	return videos
}

// idsFilledBy returns, sorted, the movie or the episodes of each video.
func (i *Item) idsFilledBy(videos []media.Candidate) []int {
	var ids []int
	for _, video := range videos {
		if i.Series {
			ids = append(ids, media.EpisodeIDs(video.Episodes)...)
		} else {
			ids = append(ids, video.TitleID)
		}
	}

	slices.Sort(ids)
	return ids
}
