package arr

import (
	"context"

	"bosun/internal/media"
)

// mover prepares the changes that shift files on disk.
type mover struct{ jobs *jobs }

type renameArgs struct {
	Media string `json:"media" arg:"required ref=med"`
	onInstance
}

func (m mover) rename(_ context.Context, d *draft, in *renameArgs) error {
	h := d.held[in.Media]
	if err := d.takes(h, media.KindSeries, media.KindSeason, media.KindMovie); err != nil {
		return err
	}
	var season *int
	if h.kind == media.KindSeason {
		season = &h.id
	}

	work, err := d.planner.Rename(d.arr, h.titleID, season)
	if err != nil {
		return err
	}
	work.Step.References = []string{in.Media}
	d.follow(m.jobs, work)
	return nil
}

type moveArgs struct {
	renameArgs
	RootFolder string `json:"rootFolder" arg:"required ref=cfg"`
}

func (m mover) move(_ context.Context, d *draft, in *moveArgs) error {
	h := d.held[in.Media]
	if err := d.takes(h, media.KindSeries, media.KindMovie); err != nil {
		return err
	}
	root, err := d.rootFolder("rootFolder", in.RootFolder)
	if err != nil {
		return err
	}

	work, err := d.planner.Move(d.arr, h.id, root)
	if err != nil {
		return err
	}
	work.Step.References = []string{in.Media}
	d.follow(m.jobs, work)
	return nil
}
