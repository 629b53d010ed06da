package servarr

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// ServeFileSystem serves the folder browser. It lists the folder up to the path's last
// slash, and answers 200 with nothing in it for one that does not exist.
func (a *App) ServeFileSystem() {
	a.Route("GET filesystem", func(r *Request) Reply {
		asked := r.String("path")
		if asked == "" {
			asked = "/"
		}
		folder, _ := path.Split(asked)
		isFolder := map[string]bool{}
		note := func(place string, itself bool) {
			if rest, inside := strings.CutPrefix(place, folder); inside && folder != "" && rest != "" {
				name, _, deeper := strings.Cut(rest, "/")
				isFolder[name] = deeper || itself
			}
		}
		for file := range a.disk.files {
			note(file, false)
		}
		for _, mount := range a.disk.Mounts {
			note(mount.Path, true)
		}
		directories, files := []Object{}, []Object{}
		for _, name := range slices.Sorted(maps.Keys(isFolder)) {
			if isFolder[name] {
				directories = append(directories, Object{"type": "folder", "name": name, "path": folder + name + "/", "size": 0})
			} else if r.Bool("includeFiles", false) {
				files = append(files, Object{"type": "file", "name": name, "path": folder + name, "extension": path.Ext(name), "size": a.disk.files[folder+name]})
			}
		}
		return OK(Object{"directories": directories, "files": files})
	})
}
