package pvr

import (
	"maps"
	"slices"

	"bosun/internal/sim/servarr"
)

func (a *App) routeDisks() {
	folder := a.word("tv", "movies")
	a.roots = []string{"/media/" + folder, "/archive/" + folder}
	for _, root := range a.roots {
		a.Disk().MakeFolder(root)
	}

	a.Disk().Mounts = []servarr.Mount{
		{Path: "/", FreeSpace: 140 * gib, TotalSpace: 228 * gib},
		{Path: "/downloads", FreeSpace: 410 * gib, TotalSpace: 931 * gib},
		{Path: "/media", FreeSpace: 2300 * gib, TotalSpace: 7452 * gib},
		// A second mount of the same disk, until SetFreeSpace sets them apart.
		{Path: "/archive", Label: "Archive", FreeSpace: 2300 * gib, TotalSpace: 7452 * gib},
	}

	a.Route("GET diskspace", func(*request) reply {
		return servarr.OK(slices.DeleteFunc(slices.Clone(a.Disk().Mounts), func(m servarr.Mount) bool { return m.Unlisted }))
	})
	a.ServeFileSystem(a.advanceDeletions)
	a.ServeList("rootfolder", func() []object { return servarr.Map(a.roots, a.renderRoot) })
}

// renderRoot gives a root folder's own free space, but never its disk's size.
func (a *App) renderRoot(root string) object {
	out := object{"id": slices.Index(a.roots, root) + 1, "path": root, "accessible": a.Disk().HasFolder(root)}
	if a.Disk().HasFolder(root) {
		out["freeSpace"] = a.Disk().MountOf(root).FreeSpace
		out["unmappedFolders"] = a.unmappedFolders(root)
	}
	return out
}

func (a *App) unmappedFolders(root string) []object {
	isFolder := a.Disk().Entries(root + "/")
	for _, t := range a.titles {
		if servarr.Inside(root, t.path) {
			delete(isFolder, t.path[len(root)+1:])
		}
	}

	folders := []object{}
	for _, name := range slices.Sorted(maps.Keys(isFolder)) {
		if isFolder[name] {
			folders = append(folders, object{"name": name, "path": root + "/" + name, "relativePath": name})
		}
	}
	return folders
}

// LoseRoot is Unmount where the root folder is on the lost disk too, and so is not accessible.
func (a *App) LoseRoot(root string) {
	a.Unmount(root)
	a.Locked(func() { a.Disk().RemoveFolder(root) })
}
