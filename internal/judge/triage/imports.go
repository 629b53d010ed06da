package triage

import (
	"path"
	"slices"
	"strings"

	"bosun/internal/media"
)

// slot is a movie or an episode of one instance, which one file can fill.
type slot struct {
	instance string
	id       int
}

// NeedsScan reports whether the item might be imported, if its files were known.
func (d *Decision) NeedsScan() bool { return d.Action == Hold && d.Note == notScanned }

const notScanned = "Its files were not looked at in this run."

// settleImport imports only what fills exactly the gaps that it was grabbed for, since the app's
// manual import ignores rejections and replaces any file in its way.
func (d *Decision) settleImport(filled map[slot]bool) {
	wanted, taken := []int{d.TitleID}, d.HasFile
	if d.Series {
		wanted, taken = media.EpisodeIDs(d.Episodes), slices.ContainsFunc(d.Episodes, func(e media.Episode) bool { return e.HasFile })
	}
	if taken || slices.ContainsFunc(wanted, func(id int) bool { return filled[slot{d.Manager.Name, id}] }) {
		d.leave(Manual, "Importing it would replace another file.")
		return
	}
	if !d.Scanned {
		d.leave(Hold, notScanned)
		return
	}
	files, covered, sound := d.importable()
	slices.Sort(covered)
	if !sound || len(files) == 0 || !slices.Equal(covered, slices.Sorted(slices.Values(wanted))) {
		d.leave(Manual, "Its files are not plainly what was grabbed.")
		return
	}
	for _, id := range wanted {
		filled[slot{d.Manager.Name, id}] = true
	}
	d.Imports = files
}

// importable returns its videos, samples aside, and the ids that they would fill. sound is false if any file gives cause for doubt.
func (i *Item) importable() (files []media.Candidate, covered []int, sound bool) {
	for _, file := range i.Files {
		switch extension := strings.ToLower(path.Ext(file.Path)); extension {
		case ".nfo", ".txt", ".srt", ".sub", ".idx", ".ass", ".jpg", ".png", ".sfv":
			continue
		case ".mkv", ".mp4", ".m4v", ".avi", ".mov", ".mpg", ".mpeg", ".ts", ".m2ts", ".webm":
		default:
			return nil, nil, false
		}
		if slices.ContainsFunc(file.Rejections, func(r media.Rejection) bool { return r.Reason == "Sample" }) {
			continue
		}
		if len(file.Rejections) > 0 || file.InLibrary || file.TitleID != i.TitleID || i.Series && len(file.Episodes) == 0 {
			return nil, nil, false
		}
		if files = append(files, file); i.Series {
			covered = append(covered, media.EpisodeIDs(file.Episodes)...)
		} else {
			covered = append(covered, file.TitleID)
		}
	}
	slices.SortFunc(files, func(a, b media.Candidate) int { return strings.Compare(a.Path, b.Path) })
	return files, covered, true
}
