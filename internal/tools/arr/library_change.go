package arr

import (
	"context"
	"reflect"
	"slices"
	"strings"

	"bosun/internal/catalog"
	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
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

// takes refuses a record of a kind that the intent is not for.
func (d *draft) takes(h *handle, kinds ...media.Kind) error {
	if slices.Contains(kinds, h.kind) {
		return nil
	}
	return fault.New(fault.Unsupported, "%s does not take a %s.", d.Operation.Name, h.kind).Fix("Give a %s.", kindList(kinds))
}

// named reads the tags or the profile behind references, which must still exist.
func (d *draft) named(ctx context.Context, argument string, kind media.Kind, list func(context.Context) ([]media.Named, error), tokens ...string) ([]media.Named, error) {
	ids, err := d.ids(argument, tokens, kind)
	if err != nil || ids == nil {
		return nil, err
	}
	all, err := list(ctx)
	if err != nil {
		return nil, err
	}
	slices.Sort(ids) // The order of a list does not make another change.
	var found []media.Named
	for _, id := range ids {
		at := slices.IndexFunc(all, func(n media.Named) bool { return n.ID == id })
		if at < 0 {
			return nil, d.arr.Gone(strings.ReplaceAll(string(kind), "_", " "))
		}
		d.Depend(subjectOf(kind, id), all[at].Name)
		found = append(found, all[at])
	}
	return found, nil
}

func (d *draft) profile(ctx context.Context, argument, token string) (media.Named, error) {
	found, err := d.named(ctx, argument, kindProfile, d.arr.Profiles, token)
	if err != nil {
		return media.Named{}, err
	}
	return found[0], nil
}

// rootFolder reads the root folder behind a reference, which must still exist.
func (d *draft) rootFolder(ctx context.Context, argument, token string) (media.RootFolder, error) {
	h, err := d.want(argument, token, kindRootFolder)
	if err != nil {
		return media.RootFolder{}, err
	}
	roots, err := d.arr.RootFolders(ctx)
	if err != nil {
		return media.RootFolder{}, err
	}
	at := slices.IndexFunc(roots, func(r media.RootFolder) bool { return media.SamePath(r.Path, h.key) })
	if at < 0 {
		return media.RootFolder{}, d.arr.Gone("root folder")
	}
	d.Depend(subjectOf(kindRootFolder, roots[at].ID), roots[at].Path)
	return roots[at], nil
}

func namedIDs(things []media.Named) []int {
	return lists.Map(things, func(n media.Named) int { return n.ID })
}
