package arr

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
)

// How many renames are spelled out in a result, and in the question.
const (
	renamesListed = 100
	renamesQuoted = 3
)

// mover prepares the changes that shift files on disk.
type mover struct{ jobs *jobs }

type renameArgs struct {
	Media string `json:"media" arg:"required ref=med"`
	onInstance
}

func (m mover) rename(ctx context.Context, d *draft, in *renameArgs) error {
	h := d.held[in.Media]
	if err := d.takes(h, media.KindSeries, media.KindSeason, media.KindMovie); err != nil {
		return err
	}
	title, err := d.arr.Title(ctx, h.titleID)
	if err == nil {
		err = d.atRest(ctx, title)
	}
	if err != nil {
		return err
	}
	name := title.Label()
	var season *int
	if h.kind == media.KindSeason {
		name, season = seasonName(title.Name, h.id), &h.id
	}
	renames, err := d.arr.Renames(ctx, title.ID, season)
	if err != nil {
		return err
	}
	slices.SortFunc(renames, func(a, b media.Rename) int { return a.FileID - b.FileID })
	ids := lists.Map(renames, func(r media.Rename) int { return r.FileID })
	step := d.step(subjectOf(title.Kind, title.ID)+"/names", fmt.Sprint("rename ", ids), in.Media)
	d.Depend(step.Subject, renames)
	nothingNew := func(ctx context.Context) (bool, error) {
		now, err := d.arr.Renames(ctx, title.ID, season)
		return !slices.ContainsFunc(now, func(r media.Rename) bool { return !slices.Contains(renames, r) }), err
	}
	if step.Holds = nothingNew; len(renames) == 0 {
		step.Warnings = []string{"Every file already follows the naming format, so nothing is sent."}
		return nil
	}
	previews := lists.Map(renames, func(r media.Rename) string { return fmt.Sprintf("%q to %q", r.From, r.To) })
	for _, preview := range media.Abridged(previews, renamesListed) {
		d.warn("Rename: %s", preview)
	}
	d.effect(step, gate.Irreversible, "Rename %s of %q: %s.", media.Count(len(renames), "file"), name, strings.Join(media.Abridged(previews, renamesQuoted), "; "))
	if step.Before = renames; len(previews) > renamesQuoted {
		step.Covers = previews
	}
	d.start(step, m.jobs, d.arr.RenameFiles(title.ID, ids), watch{
		titleIDs: []int{title.ID},
		verify: func(ctx context.Context) (*jobProgress, string, error) {
			left, err := d.arr.Renames(ctx, title.ID, season)
			left = lists.Where(left, func(r media.Rename) bool { return slices.Contains(renames, r) })
			progress, shortfall := &jobProgress{len(renames) - len(left), len(renames)}, ""
			if len(left) > 0 {
				shortfall = fmt.Sprintf("The command ended with %s not renamed. See %s's log.", media.Count(len(left), "file"), d.arr.App.Title)
			}
			return progress, shortfall, err
		},
	})
	return nil
}

type moveArgs struct {
	renameArgs
	RootFolder string `json:"rootFolder" arg:"required ref=cfg"`
}

// move edits the record and lets the app queue the move. The move command alone would leave the record behind.
func (m mover) move(ctx context.Context, d *draft, in *moveArgs) error {
	h := d.held[in.Media]
	if err := d.takes(h, media.KindSeries, media.KindMovie); err != nil {
		return err
	}
	root, err := d.rootFolder(ctx, "rootFolder", in.RootFolder)
	if err != nil {
		return err
	}
	record, err := d.arr.Record(ctx, h.kind, h.id)
	if err != nil {
		return err
	}
	title := record.Title
	if title.Path == "" {
		return d.noFolder(title)
	}
	to := pathUnder(root.Path, title)
	step := d.step(subjectOf(h.kind, h.id), "move "+to, in.Media)
	d.Depend(step.Subject, title.Path)
	d.effect(step, gate.Irreversible, "Move %q (%s, %s) from %q to %q.", title.Label(), media.Count(title.FileCount, "file"), media.Size(title.SizeOnDisk), title.Path, to)
	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := d.arr.Title(ctx, title.ID)
		return err == nil && media.SamePath(now.Path, to), err
	}
	if media.SamePath(title.Path, to) {
		alreadySo(step)
		return nil
	}
	if err := cmp.Or(d.atRest(ctx, title), d.checkRoom(ctx, title, root)); err != nil {
		return err
	}

	edit := media.Edit{RootFolder: new(media.CleanPath(root.Path)), Path: &to}
	step.Before, step.After = media.Edit{RootFolder: &title.RootFolder, Path: &title.Path}, edit
	d.send(step, func(ctx context.Context) error {
		err := d.arr.Edit(ctx, record, edit, true)
		if err == nil {
			m.follow(ctx, d, step, title.ID, to)
		}
		return err
	}, title.ID)
	step.Confirm = func(ctx context.Context) (bool, error) {
		moved, err := step.Holds(ctx)
		if moved {
			m.follow(ctx, d, step, title.ID, to)
		}
		return moved, err
	}
	return nil
}

func (m mover) follow(ctx context.Context, d *draft, step *gate.Step, titleID int, to string) {
	command, err := d.arr.MoveCommand(ctx, titleID, to)
	if err != nil {
		d.warn("The move was accepted, but there is no job to follow it by. %s Read the title's path later: a failed move puts the old one back.", fault.From(err).Message)
		return
	}
	d.job = m.jobs.follow(ctx, d.task, command, watch{
		titleIDs: []int{titleID}, binding: true,
		verify: func(ctx context.Context) (*jobProgress, string, error) {
			if moved, err := step.Holds(ctx); moved || err != nil {
				return nil, "", err
			}
			return nil, fmt.Sprintf("The files could not be moved, and the old path was put back. See %s's log.", d.arr.App.Title), nil
		},
	})
}
