package pvr

import (
	"maps"
	"net/http"
	"path"
	"slices"
	"strings"

	"bosun/internal/sim/servarr"
)

// storage is what decides whether and when a deletion reaches the disk.
type storage struct {
	readOnly bool
	// delay is how many looks in the folder browser a deleted title's folder outlasts.
	delay   int
	pending []pendingDeletion
	// unmounted holds the sizes of the files that Unmount took away, by path.
	unmounted map[string]int64
}

// pendingDeletion is the folder of a title whose deletion has been answered already.
type pendingDeletion struct {
	folder    string
	looksLeft int
}

// SetReadOnly mounts the library read-only, or writable again. Deleting a title with its files
// then answers 200 and removes only the record. Deleting one file is a 500 that changes nothing.
func (a *App) SetReadOnly(readOnly bool) {
	a.Locked(func() { a.storage.readOnly = readOnly })
}

// DelayDeletions makes a deleted title's folder outlast that many looks in the folder browser,
// as a move to a recycle bin on another disk does. A step still finishes the deletion.
func (a *App) DelayDeletions(looks int) {
	a.Locked(func() { a.storage.delay = looks })
}

// Unmount takes away all that is under a root folder and leaves the folder, as a failed mount does.
func (a *App) Unmount(root string) {
	a.Locked(func() {
		for _, file := range a.Disk().Under(root) {
			a.storage.unmounted[file], _ = a.Disk().Size(file)
		}
		a.Disk().RemoveUnder(root)
	})
}

// Remount brings back the files that Unmount took away, which no deletion could reach.
func (a *App) Remount() {
	a.Locked(func() {
		for file, size := range a.storage.unmounted {
			a.Disk().Write(file, size)
		}
		clear(a.storage.unmounted)
	})
}

// scheduleDeletion deletes a title's folder in the background. The apps only log why they cannot.
func (a *App) scheduleDeletion(folder string) {
	if a.storage.readOnly || !a.Disk().HasFolder(folder) {
		return
	}
	for _, other := range a.titles {
		if other.path == folder || servarr.Inside(folder, other.path) {
			return
		}
	}

	a.storage.pending = append(a.storage.pending, pendingDeletion{folder: folder, looksLeft: a.storage.delay})
}

// advanceDeletions runs before each look in the folder browser, since the real apps need only milliseconds.
func (a *App) advanceDeletions() {
	var waiting []pendingDeletion
	for _, deletion := range a.storage.pending {
		if deletion.looksLeft == 0 {
			a.deleteFolder(deletion.folder)
			continue
		}
		deletion.looksLeft--
		waiting = append(waiting, deletion)
	}
	a.storage.pending = waiting
}

// finishDeletions reports whether any was pending.
func (a *App) finishDeletions() bool {
	pending := a.storage.pending
	a.storage.pending = nil

	for _, deletion := range pending {
		a.deleteFolder(deletion.folder)
	}
	return len(pending) > 0
}

func (a *App) deleteFolder(folder string) {
	for _, file := range a.Disk().Under(folder) {
		a.recycle(file, folder)
	}
	a.Disk().RemoveFolder(folder)
}

// deleteFile deletes one file before answering, and leaves its folder.
func (a *App) deleteFile(f *file, t *title) {
	root := a.rootOf(t.path)
	if !a.Disk().HasFolder(root) {
		panic(servarr.Exception(http.StatusConflict, "%s root folder (%s) doesn't exist.", a.word("Series'", "Movie's"), root))
	}
	if !slices.Contains(slices.Collect(maps.Values(a.Disk().Entries(root+"/"))), true) {
		panic(servarr.Exception(http.StatusConflict, "%s root folder (%s) is empty.", a.word("Series'", "Movie's"), root))
	}

	location := t.path + "/" + f.relativePath
	if _, onDisk := a.Disk().Size(location); onDisk {
		if a.storage.readOnly {
			panic(servarr.Crash("Unable to delete %s file", a.word("episode", "movie")))
		}
		a.recycle(location, t.path)
		a.Disk().MakeFolder(path.Dir(location))
	}

	a.detach(f, "Manual")
}

// recycle deletes a file from a title's folder, for good unless a recycle bin is set.
func (a *App) recycle(file, folder string) {
	if bin, _ := a.mediaManagement["recycleBin"].(string); bin != "" {
		a.Disk().Move(file, path.Join(bin, strings.TrimPrefix(file, path.Dir(folder))))
		return
	}
	a.Disk().Remove(file)
}
