package arr

import (
	"reflect"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/ops"
)

func libraryChangeTool(jobs *jobs) *catalog.Tool {
	spec := func(name string, risk gate.Risk) catalog.Spec {
		return catalog.Spec{Name: name, Apps: managers, Risk: risk}
	}
	add := spec("add_media", gate.Write)
	add.Data = []reflect.Type{reflect.TypeFor[addData]()}
	m := mover{jobs}
	return &catalog.Tool{
		Name: "arr_library_change", Selector: "intent",
		Doc: "Add, edit, move or delete Sonarr and Radarr titles and files. To add, take lookup from arr_library_query and cfg_ refs from arr_config_observe. " +
			"edit_media's rootFolder moves no files; move_media does.",
		Operations: []*catalog.Operation{
			change(add, prepareAdd),
			change(spec("set_monitoring", gate.Write), prepareMonitoring),
			change(spec("edit_media", gate.Write), prepareEdit),
			change(spec("delete_media", gate.Destructive), prepareDelete),
			change(spec("update_file_metadata", gate.Write), prepareFileEdit),
			change(spec("delete_file", gate.Destructive), prepareFileDelete),
			change(spec("rename", gate.Destructive), m.rename),
			change(spec("move_media", gate.Destructive), m.move),
		},
	}
}

// dependOnNames makes the change rest on what some profiles or tags are called. They must still exist.
func (d *draft) dependOnNames(kind media.Kind, all []media.Named, ids ...int) error {
	for _, id := range ids {
		named, ok := lists.Find(all, func(named media.Named) bool { return named.ID == id })
		if !ok {
			return d.arr.Gone(strings.ReplaceAll(string(kind), "_", " "))
		}
		d.planner.Change.Depend(ops.Subject(kind, id), named.Name)
	}
	return nil
}

// tagIDs is sorted, since the order of a list does not make another change.
func (d *draft) tagIDs(argument string, tokens []string) ([]int, error) {
	ids, err := d.ids(argument, tokens, kindTag)
	if err != nil || ids == nil {
		return nil, err
	}
	slices.Sort(ids)

	tags, err := d.Facts.Tags(d.arr)
	if err != nil {
		return nil, err
	}
	return ids, d.dependOnNames(kindTag, tags, ids...)
}

func (d *draft) profileID(argument, token string) (int, error) {
	h, err := d.want(argument, token, kindProfile)
	if err != nil {
		return 0, err
	}
	profiles, err := d.Facts.Profiles(d.arr)
	if err != nil {
		return 0, err
	}
	return h.id, d.dependOnNames(kindProfile, profiles, h.id)
}

// rootFolder reads the root folder behind a reference, which must still exist.
func (d *draft) rootFolder(argument, token string) (media.RootFolder, error) {
	h, err := d.want(argument, token, kindRootFolder)
	if err != nil {
		return media.RootFolder{}, err
	}
	return d.rootAt(h.key)
}

func (d *draft) rootAt(path string) (media.RootFolder, error) {
	roots, err := d.Facts.RootFolders(d.arr)
	if err != nil {
		return media.RootFolder{}, err
	}
	root, ok := lists.Find(roots, func(root media.RootFolder) bool { return media.SamePath(root.Path, path) })
	if !ok {
		return media.RootFolder{}, d.arr.Gone("root folder")
	}
	d.planner.Change.Depend(ops.Subject(kindRootFolder, root.ID), root.Path)
	return root, nil
}
