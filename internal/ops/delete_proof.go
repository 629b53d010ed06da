package ops

import (
	"context"
	"time"

	"bosun/internal/fault"
	"bosun/internal/gate"
	"bosun/internal/media"
	"bosun/internal/stack"
)

const (
	// deletionPatience is how long a folder may take to go. The apps answer before they delete.
	deletionPatience = 10 * time.Second
	// Each file adds filePatience, and a recycle bin on another disk takes a copy at about binBytesPerSecond.
	filePatience      = 100 * time.Millisecond
	binBytesPerSecond = 100e6
	// maxPatience keeps within a host's minute.
	maxPatience = 40 * time.Second
)

// folderProof shows whether a deleted title's folder has gone. The apps remove the record and
// answer 200 whatever becomes of the files, as on a read-only library.
type folderProof struct {
	planner *Planner
	arr     *stack.Arr
	title   *media.Title
	how     Deletion
	// recycled is set when the files go to a recycle bin.
	recycled bool
	// unseen is set when the person was told that the app does not see the files.
	unseen bool

	// before is how the folder stood just before the deletion, and alone whether nothing else lay beside it.
	before media.Presence
	alone  bool
	// held is how many entries it had then.
	held int
}

func (f *folderProof) patience() time.Duration {
	patience := deletionPatience + time.Duration(f.title.FileCount)*filePatience
	if f.recycled {
		patience += time.Duration(f.title.SizeOnDisk/binBytesPerSecond) * time.Second
	}
	return min(patience, maxPatience)
}

func (f *folderProof) entries(ctx context.Context) (int, error) {
	names, err := f.arr.Entries(ctx, media.JoinPath(f.title.Path, ""))
	return len(names), err
}

func (f *folderProof) parent() string { return media.ParentPath(f.title.Path) }

func (f *folderProof) parentKey() string { return f.arr.Name + " " + f.parent() }

// lookBefore refuses to go on where the last deletion left its files, since every further title would lose only its record.
func (f *folderProof) lookBefore(ctx context.Context) error {
	if stuck := f.planner.stuckFolders[f.parentKey()]; stuck != "" {
		return fault.New(fault.Conflict, "%q was left alone, because the files of %q in the same root folder did not go.", f.title.Label(), stuck).
			Fix("See that step's outcome.")
	}
	if f.title.Path == "" {
		f.before = media.Absent
		return nil
	}

	held, err := f.entries(ctx)
	if err != nil {
		return err
	}
	if held == 0 && f.title.FileCount > 0 && !f.unseen {
		return changedMeanwhile(f.title.Label(), "its folder has become empty or cannot be reached")
	}
	f.held = held

	before, err := f.arr.Presence(ctx, f.title.Path)
	f.before = before
	if err != nil || before != media.Present {
		return err
	}

	siblings, err := f.arr.Entries(ctx, f.parent())
	f.alone = len(siblings) == 1
	return err
}

func (f *folderProof) confirm(ctx context.Context) (bool, error) {
	recordGone, err := fault.Gone(f.arr.Title(ctx, f.title.ID))
	if !recordGone {
		return false, err
	}

	presence, err := f.presence(ctx)
	if presence == media.Absent {
		delete(f.planner.stuckFolders, f.parentKey())
		return true, nil
	}
	f.planner.stuckFolders[f.parentKey()] = f.title.Label()
	if err != nil {
		return false, err
	}
	left, err := f.entries(ctx)
	if err != nil {
		return false, err
	}
	return false, f.shortfall(presence, left)
}

// presence also decides an empty listing, which the app gives for an emptied folder and for a lost mount alike.
func (f *folderProof) presence(ctx context.Context) (media.Presence, error) {
	hadNothing := f.before != media.Present && f.title.FileCount == 0
	if hadNothing || f.before == media.Absent {
		return media.Absent, nil
	}

	presence, err := f.arr.Presence(ctx, f.title.Path)
	if err == nil && presence == media.PresenceUnknown && f.alone {
		return media.Absent, nil
	}
	return presence, err
}

func (f *folderProof) shortfall(presence media.Presence, left int) *gate.Partly {
	const putBack = "stack_undo puts the record back."
	name := f.title.Label()
	partly := &gate.Partly{Undo: media.UndoRemoval(f.title, f.how.Exclude), Lasting: true}

	switch {
	case presence == media.PresenceUnknown:
		partly.Open = true
		partly.Failure = fault.New(fault.PartialFailure, "%s removed its record of %q, but sees nothing where %q should be, so the files may still exist.", f.arr.Name, name, f.title.Path).
			Fix("Check that the disk is mounted. %s", putBack)
	case f.recycled:
		partly.Open = true
		partly.Failure = fault.New(fault.PartialFailure, "%s removed its record of %q, but the files are still in %q. They may yet be on their way to the recycle bin.", f.arr.Name, name, f.title.Path).
			Fix("If they stay, check that %s may write to that folder and to its recycle bin. %s", f.arr.App.Title, putBack)
	case left < f.held:
		partly.Open = true
		partly.Failure = fault.New(fault.PartialFailure, "%s removed its record of %q and part of %q, and may still be deleting the rest.", f.arr.Name, name, f.title.Path).
			Fix("If it stays, check that %s may write to all of that folder. %s", f.arr.App.Title, putBack)
	default:
		partly.Failure = fault.New(fault.PartialFailure, "%s removed its record of %q, but after %.0f seconds the files are still in %q, so no space was freed.", f.arr.Name, name, f.patience().Seconds(), f.title.Path).
			Fix("Check that %s may write to that folder: its log has the cause. %s", f.arr.App.Title, putBack)
	}
	return partly
}
