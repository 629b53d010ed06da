package arr

import (
	"context"
	"fmt"

	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/ops"
)

type deleteArgs struct {
	itemsArgs
	DeleteFiles bool `json:"deleteFiles" arg:"required"`
	Exclude     bool `json:"addImportListExclusion" arg:"required"`
}

func prepareDelete(_ context.Context, d *draft, in *deleteArgs) error {
	var titles, files int
	var size int64

	kinds := []media.Kind{media.KindSeries, media.KindMovie}
	err := d.eachItem(in.Items, kinds, func(h *handle) (*gate.Step, error) {
		deleted, err := d.planner.DeleteTitle(d.arr, h.id, ops.Deletion{Files: in.DeleteFiles, Exclude: in.Exclude})
		if deleted.Step.Sends() {
			titles++
			files += deleted.Files
			size += deleted.Size
		}
		return deleted.Step, err
	})

	d.planner.Change.Total = fmt.Sprintf("In all: %s removed; %s, %s deleted.", media.Count(titles, "title"), media.Count(files, "file"), media.Size(size))
	return err
}
