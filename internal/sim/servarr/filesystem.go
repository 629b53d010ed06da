package servarr

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// ServeFileSystem serves the folder browser, which calls beforeLook ahead of each answer.
//
// It lists the folder up to the path's last slash, and answers 200 with nothing in it for one
// that does not exist. With allowFoldersWithoutTrailingSlashes it lists the path itself if that
// is a folder, so the answer's parent tells a folder that is there from one that is not.
func (a *App) ServeFileSystem(beforeLook func()) {
	a.Route("GET filesystem", func(r *Request) Reply {
		beforeLook()

		asked := r.String("path")
		if asked == "" {
			asked = "/"
		}

		folder, _ := path.Split(asked)
		if r.Bool("allowFoldersWithoutTrailingSlashes", false) && a.disk.HasFolder(asked) {
			folder = strings.TrimSuffix(asked, "/") + "/"
		}

		return OK(a.listFolder(folder, r.Bool("includeFiles", false)))
	})
}

// SetUnreadable closes one folder to the app, which then lists it as empty. With "" none is closed.
func (a *App) SetUnreadable(folder string) { a.Locked(func() { a.disk.unreadable = folder }) }

// listFolder takes a folder with its closing slash.
func (a *App) listFolder(folder string, includeFiles bool) Object {
	directories := []Object{}
	files := []Object{}

	isFolder := a.disk.Entries(folder)
	if a.disk.unreadable+"/" == folder && folder != "/" {
		isFolder = nil
	}
	for _, name := range slices.Sorted(maps.Keys(isFolder)) {
		switch {
		case isFolder[name]:
			directories = append(directories, Object{"type": "folder", "name": name, "path": folder + name + "/", "size": 0})
		case includeFiles:
			files = append(files, Object{"type": "file", "name": name, "path": folder + name, "extension": path.Ext(name), "size": a.disk.files[folder+name]})
		}
	}

	listing := Object{"directories": directories, "files": files}
	if parent, _ := path.Split(strings.TrimSuffix(folder, "/")); parent != "" {
		listing["parent"] = parent
	}

	return listing
}
