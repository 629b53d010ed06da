package ops

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"bosun/internal/gate"
	"bosun/internal/lists"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// How many renames are spelled out in a result, and in the question.
const (
	renamesListed = 100
	renamesQuoted = 3
)

// Rename gives a title's files, or one season's, the names that the app's naming format asks for.
func (p *Planner) Rename(arr *stack.Arr, titleID int, season *int) (*Work, error) {
	title, err := p.facts.Title(arr, titleID)
	if err != nil {
		return nil, err
	}
	if err := p.atRest(arr, title); err != nil {
		return nil, err
	}
	renames, err := arr.Renames(p.ctx, titleID, season)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(renames, func(a, b media.Rename) int { return a.FileID - b.FileID })

	renames, blocked, err := partRenames(p.ctx, arr, title, renames)
	if err != nil {
		return nil, err
	}
	if len(blocked) > 0 && len(renames) == 0 {
		return nil, namesTaken(blocked)
	}

	ids := lists.Map(renames, func(rename media.Rename) int { return rename.FileID })
	step := p.addStep(arr, titleSubject(arr, titleID)+"/names", fmt.Sprint("rename ", ids))
	step.Depend(step.Subject, renames)
	if len(renames) == 0 {
		step.Warn("Every file already follows the naming format, so nothing is sent.")
		return &Work{Step: step}, nil
	}

	step.Label = title.Label()
	if season != nil {
		step.Label = media.SeasonName(title.Name, *season)
	}
	p.describeRenames(step, renames)
	if len(blocked) > 0 {
		step.Say(gate.Informational, "%s", namesTaken(blocked).Message)
	}

	told := p.protectionNow(arr, title, interruptions...)
	told.protect(step)
	p.warnOfSeeding(step, arr, title)
	step.Before = renames
	step.Guard = func(ctx context.Context) error {
		_, blocked, err := partRenames(ctx, arr, title, renames)
		if err != nil {
			return err
		}
		if len(blocked) > 0 {
			return namesTaken(blocked)
		}
		return p.guardOf(told)(ctx)
	}

	planned := func(rename media.Rename) bool { return slices.Contains(renames, rename) }
	work := start(step, arr, arr.RenameFiles(titleID, ids), titleID)
	work.Verify = func(ctx context.Context) (Progress, error) {
		now, err := arr.Renames(ctx, titleID, season)
		left := len(lists.Where(now, planned))

		progress := Progress{Done: len(renames) - left, Total: len(renames)}
		if left > 0 {
			progress.Shortfall = fmt.Sprintf("The command ended with %s not renamed. See %s's log.", media.Count(left, "file"), arr.App.Title)
		}
		return progress, err
	}
	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := arr.Renames(ctx, titleID, season)
		if err != nil || len(lists.Where(now, planned)) < len(now) {
			return false, err
		}
		return work.standing(ctx, arr)
	}
	return work, nil
}

func (p *Planner) describeRenames(step *gate.Step, renames []media.Rename) {
	previews := lists.Map(renames, func(rename media.Rename) string { return fmt.Sprintf("%q to %q", rename.From, rename.To) })
	step.Say(gate.Irreversible, "Start renaming %s of %q: %s.", media.Count(len(renames), "file"), step.Label, strings.Join(media.Abridged(previews, renamesQuoted), "; "))

	if len(previews) > renamesQuoted {
		step.Covers = previews
	}
	for _, preview := range media.Abridged(previews, renamesListed) {
		p.Notes = append(p.Notes, "Rename: "+preview)
	}
}

// Move puts a title and its files under another root folder. It edits the record and lets
// the app queue the move: the move command alone would leave the record behind.
func (p *Planner) Move(arr *stack.Arr, titleID int, root media.RootFolder) (*Work, error) {
	title, err := p.facts.Title(arr, titleID)
	if err != nil {
		return nil, err
	}
	if title.Path == "" {
		return nil, noFolder(arr, title)
	}

	to := pathUnder(root.Path, title)
	step := p.addStep(arr, titleSubject(arr, titleID), "move "+to)
	step.Label = title.Label()
	step.Say(gate.Irreversible, "Move %q (%s, %s) from %q to %q.", title.Label(), media.Count(title.FileCount, "file"), media.Size(title.SizeOnDisk), title.Path, to)
	step.Depend(step.Subject, title.ExternalID(), title.Path)

	work := &Work{Step: step, TitleIDs: []int{titleID}, Binding: true}
	if media.SamePath(title.Path, to) {
		alreadySo(step)
		return work, nil
	}
	if err := p.atRest(arr, title); err != nil {
		return nil, err
	}
	if err := p.checkRoomToMove(arr, title, root); err != nil {
		return nil, err
	}

	strays, err := checkDestination(p.ctx, arr, title, to)
	if err != nil {
		return nil, err
	}
	if len(strays) > 0 {
		step.Say(gate.Consequential, "That folder already holds %s. Nothing there is overwritten, and it all becomes part of the title's folder.", someQuoted(strays))
		step.Depend(step.Subject+"/destination", strays)
	}

	told := p.protectionNow(arr, title, interruptions...)
	told.protect(step)
	p.warnOfSeeding(step, arr, title)

	edit := media.Edit{RootFolder: new(media.CleanPath(root.Path)), Path: &to}
	step.Before = media.Edit{RootFolder: &title.RootFolder, Path: &title.Path}
	step.After = edit
	step.Guard = func(ctx context.Context) error {
		if _, err := checkDestination(ctx, arr, title, to); err != nil {
			return err
		}
		return p.guardOf(told)(ctx)
	}
	step.Send = arr.Touching(func(ctx context.Context) error { return arr.Move(ctx, title, edit) }, titleID)

	step.Holds = func(ctx context.Context) (bool, error) {
		now, err := arr.Title(ctx, titleID)
		return err == nil && media.SamePath(now.Path, to), err
	}
	step.Confirm = func(ctx context.Context) (bool, error) {
		moved, err := step.Holds(ctx)
		if moved {
			command, err := arr.MoveCommand(ctx, titleID, to)
			work.started(ctx, command, err)
		}
		return moved, err
	}
	work.Verify = func(ctx context.Context) (Progress, error) {
		if moved, err := step.Holds(ctx); moved || err != nil {
			return Progress{}, err
		}
		return Progress{Shortfall: fmt.Sprintf("The files could not be moved, and the old path was put back. See %s's log.", arr.App.Title)}, nil
	}
	return work, nil
}
