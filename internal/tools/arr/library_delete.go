package arr

import (
	"context"
	"fmt"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
)

type deleteArgs struct {
	itemsArgs
	DeleteFiles bool `json:"deleteFiles" arg:"required"`
	Exclude     bool `json:"addImportListExclusion" arg:"required"`
}

func prepareDelete(ctx context.Context, d *draft, in *deleteArgs) error {
	var titles, files int
	var size int64
	fate := ""
	for _, token := range in.Items {
		h := d.held[token]
		step := d.step(subjectOf(h.kind, h.id), fmt.Sprint("delete ", in.DeleteFiles, in.Exclude), token)
		var title *media.Title
		err := d.takes(h, media.KindSeries, media.KindMovie)
		if err == nil {
			title, err = d.arr.Title(ctx, h.id)
		}
		if err == nil {
			err = d.atRest(ctx, title)
		}
		if err != nil {
			if err := refuse(step, err); err != nil {
				return err
			}
			continue
		}
		name := title.Label()
		titles++
		d.Depend(step.Subject, title.Name, title.ExternalID())
		d.effect(step, gate.Irreversible, "Remove %q from the library, with its history.", name)
		if in.DeleteFiles {
			if files, size = files+title.FileCount, size+title.SizeOnDisk; fate == "" {
				fate = d.fate(ctx)
			}
			d.Depend(step.Subject+"/files", title.FileCount, title.SizeOnDisk, title.Path)
			d.effect(step, gate.Irreversible, "Delete its folder %q %s: %s, %s, and anything else in it.",
				title.Path, fate, media.Count(title.FileCount, "file"), media.Size(title.SizeOnDisk))
		} else {
			d.effect(step, gate.Informational, "The files of %q stay on disk.", name)
		}
		if in.Exclude {
			d.effect(step, gate.Consequential, "Keep import lists from adding %q again.", name)
		} else {
			d.effect(step, gate.Informational, "An import list may add %q again.", name)
		}
		if step.Before = media.AdditionLike(title); !in.DeleteFiles {
			step.Undo = media.UndoRemoval(title, in.Exclude)
		}
		step.Confirm = func(ctx context.Context) (bool, error) { return fault.Gone(d.arr.Title(ctx, h.id)) }
		d.send(step, func(ctx context.Context) error { return d.arr.DeleteTitle(ctx, h.id, in.DeleteFiles, in.Exclude) }, h.id)
	}
	d.Total = fmt.Sprintf("In all: %s removed; %s, %s deleted.", media.Count(titles, "title"), media.Count(files, "file"), media.Size(size))
	return nil
}
