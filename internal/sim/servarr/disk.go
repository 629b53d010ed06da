package servarr

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// Disk is an app's view of its storage. A folder exists while it holds a file, or once it has been made.
type Disk struct {
	files   map[string]int64
	folders map[string]bool
	// unreadable is a folder whose entries the folder browser cannot list.
	unreadable string
	Mounts     []Mount
}

// Mount is one file system. Its free space changes only through SetFreeSpace.
type Mount struct {
	Path       string `json:"path"`
	Label      string `json:"label"`
	FreeSpace  int64  `json:"freeSpace"`
	TotalSpace int64  `json:"totalSpace"`
	// Unlisted leaves it out of diskspace, as both apps leave out tmpfs, and Sonarr NFS and SMB too.
	Unlisted bool `json:"-"`
}

// Inside reports whether path is below folder.
func Inside(folder, path string) bool {
	rest, ok := strings.CutPrefix(path, strings.TrimSuffix(folder, "/"))
	return ok && len(rest) > 1 && rest[0] == '/'
}

// Write creates or replaces a file.
func (d *Disk) Write(path string, size int64) { d.files[path] = size }

// Size returns a file's size, and whether there is such a file.
func (d *Disk) Size(path string) (int64, bool) {
	size, ok := d.files[path]
	return size, ok
}

// Remove deletes a file.
func (d *Disk) Remove(path string) { delete(d.files, path) }

// RemoveUnder deletes the files and folders below a folder.
func (d *Disk) RemoveUnder(folder string) {
	maps.DeleteFunc(d.files, func(path string, _ int64) bool { return Inside(folder, path) })
	maps.DeleteFunc(d.folders, func(path string, _ bool) bool { return Inside(folder, path) })
}

// MakeFolder makes a folder exist even while it is empty.
func (d *Disk) MakeFolder(folder string) { d.folders[folder] = true }

// RemoveFolder deletes a folder and all that is in it.
func (d *Disk) RemoveFolder(folder string) {
	d.RemoveUnder(folder)
	delete(d.folders, folder)
}

// HasFolder reports whether a folder exists.
func (d *Disk) HasFolder(folder string) bool {
	parent, name := path.Split(strings.TrimSuffix(folder, "/"))
	return folder == "/" || d.Entries(parent)[name]
}

// Entries returns the names in a folder, given with its closing slash, and whether each is a folder.
func (d *Disk) Entries(folder string) map[string]bool {
	entries := map[string]bool{}
	note := func(place string, isFolder bool) {
		rest, inside := strings.CutPrefix(place, folder)
		if !inside || folder == "" || rest == "" {
			return
		}
		name, _, deeper := strings.Cut(rest, "/")
		entries[name] = deeper || isFolder
	}

	for file := range d.files {
		note(file, false)
	}
	for made := range d.folders {
		note(made, true)
	}
	for _, mount := range d.Mounts {
		note(mount.Path, true)
	}
	return entries
}

// Move renames a file, if it exists.
func (d *Disk) Move(from, to string) {
	if size, ok := d.files[from]; ok {
		delete(d.files, from)
		d.files[to] = size
	}
}

// Under lists the files below a folder, sorted.
func (d *Disk) Under(folder string) []string {
	var paths []string
	for path := range d.files {
		if Inside(folder, path) {
			paths = append(paths, path)
		}
	}
	slices.Sort(paths)
	return paths
}

// MountOf returns the file system that holds path. The first mount is "/".
func (d *Disk) MountOf(path string) *Mount {
	best := &d.Mounts[0]
	for i := range d.Mounts {
		if m := &d.Mounts[i]; (m.Path == path || Inside(m.Path, path)) && len(m.Path) > len(best.Path) {
			best = m
		}
	}
	return best
}

// Disk is for code that already holds the app's lock.
func (a *App) Disk() *Disk { return &a.disk }

// DiskFiles lists every file on the app's disk, sorted.
func (a *App) DiskFiles() (paths []string) {
	a.Locked(func() { paths = slices.Sorted(maps.Keys(a.disk.files)) })
	return paths
}

// SetFreeSpace sets the free space of the file system that holds path.
func (a *App) SetFreeSpace(path string, bytes int64) {
	a.Locked(func() {
		if len(a.disk.Mounts) > 0 {
			a.disk.MountOf(path).FreeSpace = bytes
		}
	})
}

// ResizeFile sets a file's size, creating it if need be, behind the app's back.
func (a *App) ResizeFile(path string, bytes int64) { a.Locked(func() { a.disk.Write(path, bytes) }) }

// RemoveFile deletes a file behind the app's back.
func (a *App) RemoveFile(path string) { a.Locked(func() { a.disk.Remove(path) }) }

// SetMounts replaces the file systems that the app sees. The first is "/".
func (a *App) SetMounts(mounts ...Mount) { a.Locked(func() { a.disk.Mounts = mounts }) }
