package triage

import (
	"slices"
	"time"

	"bosun/internal/judge/diagnose"
	"bosun/internal/media"
)

// The app's remarks are about the videos that it looked at. They say nothing of an archive, or of
// a video in a folder that it passes over, so a rejected download is erased only if no file is left unexplained.

// Rejections that make a video worthless. The apps never translate them.
const (
	sample  = "Sample"
	noAudio = "No audio tracks detected"
)

func rejectedAs(file media.Candidate, reason string) bool {
	return slices.ContainsFunc(file.Rejections, func(r media.Rejection) bool { return r.Reason == reason })
}

// NeedsContents reports whether the decision about it rests on the files in it and in the library.
func (i *Item) NeedsContents(now time.Time) bool {
	verdict := diagnose.Classify(&i.Download, now)
	action := usualAction(verdict)
	return action == Purge || i.TitleID != 0 && (action == Import || action.Removes() && verdict.Cause == diagnose.ImportRejected)
}

// decideRejected is for a finished download whose videos the app does not want.
func (d *Decision) decideRejected() {
	if d.Action == Dismiss && !d.AllOnDisk() {
		d.leaveToImport("Not all that it covers has a file in the library, so it may hold the only copy.")
		return
	}
	if keep := d.reasonToKeep(); keep != "" && d.Action == Dismiss {
		d.decideRemoval(keep)
		return
	}
	if !d.Contents.Known {
		d.leave(Hold, "The files in it could not be listed.")
		return
	}

	// With one video, the remarks are about that one.
	files := slices.DeleteFunc(slices.Clone(d.Contents.Value), func(file media.DiskFile) bool { return media.IsSidecar(file.Path) })
	onlyVideos := len(files) > 0 && !slices.ContainsFunc(files, func(file media.DiskFile) bool { return !media.IsVideo(file.Path) })
	several := onlyVideos && len(files) > 1

	switch {
	case several && !d.Scanned:
		d.leave(Hold, notScanned)
	case several && d.fillsGap():
		d.leaveToImport("It holds an episode that the library lacks.")
	case onlyVideos && (!several || d.scanExplains(files)):
		d.decideRemoval(d.reasonToKeep())
	case d.Action == Dismiss:
		d.decideRemoval("It may hold more than the app has looked at, such as an archive or a further video.")
	default:
		d.leaveToImport("It may hold more than the app has looked at, such as an archive or a further video.")
	}
}

// leaveToImport replaces the verdict's words too, which would call for its removal.
func (d *Decision) leaveToImport(note string) {
	d.leave(Manual, note)
	d.Summary = "The app refused the videos that it found in it."
	d.Advice = "Look at its files, extract any archive, and import by hand what the library lacks."
}

func worthless(file media.Candidate) bool {
	return rejectedAs(file, sample) || rejectedAs(file, noAudio)
}

// fillsGap reports whether the scan found a usable video of an episode that has no file.
func (i *Item) fillsGap() bool {
	return slices.ContainsFunc(i.Files, func(file media.Candidate) bool {
		return !worthless(file) && slices.ContainsFunc(file.Episodes, func(e media.Episode) bool { return !e.HasFile })
	})
}

// isScanOf takes another spelling of a video's path only if no other video has it: on Linux they would be two files.
func isScanOf(file media.Candidate, video media.DiskFile, videos []media.DiskFile) bool {
	if file.Path == video.Path {
		return true
	}
	return media.SamePath(file.Path, video.Path) && !slices.ContainsFunc(videos, func(other media.DiskFile) bool { return other.Path == file.Path })
}

// scanExplains reports whether the scan shows each video to be worthless, or a copy of what the library has.
func (i *Item) scanExplains(videos []media.DiskFile) bool {
	filmCopies := 0
	for _, video := range videos {
		at := slices.IndexFunc(i.Files, func(file media.Candidate) bool { return isScanOf(file, video, videos) })
		if at < 0 {
			return false
		}

		switch file := i.Files[at]; {
		case worthless(file):
		case file.TitleID != i.TitleID || i.Series && len(file.Episodes) == 0:
			return false
		case !i.Series:
			filmCopies++
		}
	}

	// The app takes every video for the film, so a second one may be another cut or another part.
	return filmCopies == 0 || filmCopies == 1 && i.HasFile
}
