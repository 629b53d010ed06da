package arr

import (
	"context"
	"fmt"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

type filesArgs struct {
	Files []string `json:"files" arg:"required ref=mfl"`
	onInstance
}

// checkOneTitle refuses files of several titles.
func (d *draft) checkOneTitle(tokens []string) error {
	first := d.held[tokens[0]].titleID
	if slices.ContainsFunc(tokens, func(token string) bool { return d.held[token].titleID != first }) {
		return fault.New(fault.InvalidInput, "The files belong to more than one title.").Fix("Make one call for each title.")
	}
	return nil
}

type fileEditArgs struct {
	filesArgs
	Changes fileFacts `json:"changes" arg:"required"`
}

func prepareFileEdit(ctx context.Context, d *draft, in *fileEditArgs) error {
	wanted, err := d.fileEdit(ctx, in.Changes, media.FileEdit{})
	if err != nil {
		return err
	}
	if err := d.checkOneTitle(in.Files); err != nil {
		return err
	}
	return d.eachItem(in.Files, nil, func(h *handle) (*gate.Step, error) {
		return d.planner.EditFile(d.arr, h.id, wanted)
	})
}

func prepareFileDelete(_ context.Context, d *draft, in *filesArgs) error {
	if err := d.checkOneTitle(in.Files); err != nil {
		return err
	}

	ids := lists.Map(in.Files, func(token string) int { return d.held[token].id })
	deleted, err := d.planner.DeleteFiles(d.arr, ids)
	if err != nil {
		return err
	}

	for i, step := range deleted.Steps {
		step.References = []string{in.Files[i]}
	}
	d.planner.Change.Total = fmt.Sprintf("In all: %s, %s.", media.Count(deleted.Count, "file"), media.Size(deleted.Size))
	return nil
}
