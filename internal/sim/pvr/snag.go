package pvr

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"bosun/internal/sim/servarr"
)

// Plight is a state that a queue item can be in. The texts are Sonarr 4's and Radarr 6's.
type Plight int

// The plights. From Executable on, the download has finished.
const (
	Downloading Plight = iota
	Delayed
	ClientDown
	Paused
	Queued
	Stalled
	NoMetadata
	// ClientError is a torrent in error, or a failed Usenet job that the app has yet to deal with.
	ClientError
	// UnpackNoSpace is a Usenet job that SABnzbd had no room to unpack.
	UnpackNoSpace

	Executable
	DangerousFile
	ForeignPath
	NoFiles
	WriteFailed
	RootMissing
	NoSpace
	Archive
	Unpacking
	MatchedByID
	NotInRelease
	TitleTBA
	Sample
	NoAudio
	NotAnUpgrade
	// Finished is imported at the next step, unless completed download handling is off.
	Finished
	// HalfArchived is a pack whose videos have been imported, and whose last episode is in an archive.
	HalfArchived
	// LoneShortcut is a torrent of one file, a .lnk, which a scan lists as it would a video.
	LoneShortcut
	// UnreadableNames is a season pack whose files are named with random letters, in the order of its episodes.
	UnreadableNames
	// NoOwnFolder is a torrent whose files lie loose in its client's folder.
	NoOwnFolder
	// RenamedProgram is a file with a video's name that cannot be read as one.
	RenamedProgram
)

// Snag describes a download to put in the queue. By default it is a public torrent that was grabbed just now.
type Snag struct {
	Plight          Plight
	Usenet, Private bool
	// Age is how long ago it was grabbed, and last had any data.
	Age time.Duration
	// Percent is how much of an unfinished one has arrived.
	Percent int64
	// Name replaces the release's name.
	Name string
	// Failure replaces the client's reason for a ClientError.
	Failure string
}

// Snag grabs one release for the movie or the episodes with these ids, leaves it in a plight, and returns its download id.
func (a *App) Snag(s Snag, ids ...int) (downloadID string) {
	a.Locked(func() {
		indexer := publicIndexer
		if s.Usenet || s.Plight == UnpackNoSpace {
			indexer = 1
		} else if s.Private {
			indexer = privateIndexer
		}
		items := servarr.Map(ids, func(id int) *item { return a.items[id] })
		r := a.newRelease(items, web1080, fmt.Sprint("SNAG", next(&a.last.download)), indexers()[indexer-1], 9*day, 14)
		r.Title = cmp.Or(s.Name, r.Title)
		if held := map[Plight]string{Delayed: "delay", ClientDown: "downloadClientUnavailable"}[s.Plight]; held != "" {
			a.hold(r, held, s.Age)
			return
		}
		d := a.seedGrab(r, s.Age)
		if downloadID = d.downloadID; s.Plight >= Executable {
			a.complete(d)
			a.hinder(d, s.Plight)
			return
		}
		d.left -= d.Size * s.Percent / 100
		d.steer([]string{Downloading: "downloading", Paused: "paused", Queued: "queued", Stalled: "warning", NoMetadata: "metadata", ClientError: "error", UnpackNoSpace: "error"}[s.Plight])
		d.errorMessage = cmp.Or(s.Failure, d.errorMessage)
		if s.Plight == UnpackNoSpace {
			d.status, d.errorMessage = "warning", "Unpacking failed, write error or disk is full?"
		}
	})
	return downloadID
}

// hinder gives a finished download the files and the remarks of a failed import.
func (a *App) hinder(d *download, plight Plight) {
	holdsOnly := func(extension string) {
		for _, path := range a.payload(d) {
			a.Disk().Remove(path)
		}
		if extension != "" {
			a.Disk().Write(d.outputPath()+"/"+d.Title+extension, d.Size)
		}
	}
	noun := a.word("episode", "movie")
	// Only a lone rejected file gets a plain remark. Otherwise each file has its own, under a heading.
	perFile := func(message string) {
		d.verdict, d.state = "warning", "importBlocked"
		d.messages = []statusMessage{{"One or more " + noun + "s expected in this release were not imported or missing" + a.word(" from the release", ""), []string{}}}
		for _, path := range a.payload(d) {
			d.messages = append(d.messages, statusMessage{path[len(d.outputPath())+1:], []string{message}})
		}
	}
	refuse := func(message string) {
		if d.warn("importPending", message); len(d.items) > 1 {
			perFile(message)
		}
	}
	switch plight {
	case Executable:
		holdsOnly(".exe")
		d.warn("importPending", "Caution: Found executable file with extension: '.exe'")
	case DangerousFile:
		holdsOnly(".mkv.lnk")
		d.warn("importPending", "Caution: Found potentially dangerous file with extension: .lnk")
	case LoneShortcut:
		holdsOnly("")
		d.Title += ".mkv.lnk"
		a.Disk().Write(d.outputPath(), d.Size)
		d.warn("importPending", "Caution: Found potentially dangerous file with extension: .lnk")
	case HalfArchived:
		perFile("Episode file already imported at " + a.Now().Format("01/02/2006 15:04:05"))
		d.messages = d.messages[:len(d.messages)-1]
		paths := a.payload(d)
		last := len(paths) - 1
		for n, path := range paths[:last] {
			a.importFile(path, d.items[n:n+1], d.traits, d, "copy")
		}
		a.Disk().Move(paths[last], strings.TrimSuffix(paths[last], ".mkv")+".rar")
	case UnreadableNames:
		perFile(wholeSeasonInOneFile)
		for n, path := range a.payload(d) {
			name := string(rune('a'+n)) + "kjvbn.mkv"
			a.Disk().Move(path, d.outputPath()+"/"+name)
			d.messages[n+1].Title = name
		}
	case RenamedProgram:
		holdsOnly(".exe.mkv")
		refuse("Unable to determine if file is a sample")
	case NoOwnFolder:
		d.status = "warning"
		d.detail = "completed"
		d.state = "downloading"
		d.errorMessage = "Unable to Import. Path matches client base download directory"
	case ForeignPath:
		holdsOnly("")
		d.warn("downloading", `[D:\Downloads\`+d.Title+"] is not a valid local path. You may need a Remote Path Mapping."+a.word(" Check the download troubleshooting entry on the wiki for details.", ""))
	case NoFiles:
		holdsOnly("")
		d.warn("importPending", "No files found are eligible for import in "+d.outputPath())
	case WriteFailed:
		perFile("Failed to import " + noun)
	case RootMissing:
		perFile("Failed to import " + noun + ", Root folder missing.")
	case NoSpace:
		refuse("Not enough free space")
	case Archive:
		holdsOnly(".rar")
		d.warn("importPending", "Found archive file, might need to be extracted")
	case Unpacking:
		refuse("File is still being unpacked")
	case MatchedByID:
		d.warn("importBlocked", a.word(
			"Found matching series via grab history, but release was matched to series by ID. Automatic import is not possible. See the FAQ for details.",
			"Found matching movie via grab history, but release was matched to movie by ID. Manual Import required."))
	case NotInRelease:
		refuse(a.word("Episode 9x09", "Movie [Another Film (1999)][tt0000001, 1]") + " was not found in the grabbed release: " + d.Title)
	case TitleTBA:
		refuse("Episode has a TBA title and recently aired")
	case Sample:
		holdsOnly(".sample.mkv")
		refuse("Sample")
	case NoAudio:
		refuse("No audio tracks detected")
	case NotAnUpgrade:
		refuse("Not an upgrade for existing " + a.word("episode file(s)", "movie file") + ". Existing quality: Bluray-1080p. New Quality WEBDL-1080p.")
	}
}

// FolderOf returns where a finished download's files are, or "" if it is not this app's.
func (a *App) FolderOf(downloadID string) (folder string) {
	a.Locked(func() {
		if d := a.downloadByID(downloadID); d != nil {
			folder = d.outputPath()
		}
	})
	return folder
}

// SetTrackedState puts a finished download in one of the states that it passes through whenever the app tries it again.
func (a *App) SetTrackedState(downloadID, state string) {
	a.Locked(func() { a.downloadByID(downloadID).state = state })
}

// ClearQueue takes everything in the queue out of it and out of the clients, and writes no history.
func (a *App) ClearQueue() {
	a.Locked(func() {
		for _, d := range slices.Clone(a.downloads) {
			a.removeWithData(d)
		}
	})
}

// SetImports turns completed download handling on or off.
func (a *App) SetImports(on bool) {
	a.Locked(func() { a.downloadConfig["enableCompletedDownloadHandling"] = on })
}

// imports reports whether completed download handling is on. Without it a finished download is not even listed.
func (a *App) imports() bool { return a.downloadConfig["enableCompletedDownloadHandling"] != false }
