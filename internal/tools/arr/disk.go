package arr

import (
	"context"
	"slices"

	"bosun/internal/fault"
	"bosun/internal/media"
)

// holding is a title with the files that it has.
type holding struct {
	title *media.Title
	files []media.File
}

func (d *draft) holding(ctx context.Context, titleID int) (to holding, err error) {
	if to.title, err = d.arr.Title(ctx, titleID); err != nil {
		return to, err
	}
	if to.title.Path == "" {
		return to, d.noFolder(to.title)
	}
	if err := d.atRest(ctx, to.title); err != nil {
		return to, err
	}
	to.files, err = d.arr.FilesWithEpisodes(ctx, titleID)
	return to, err
}

func (t *task) noFolder(title *media.Title) error {
	return fault.New(fault.Conflict, "%q has no folder.", title.Label()).Fix("Give it a path in %s.", t.arr.App.Title)
}

// atRest refuses a title whose files are not yet where its record says. A
// delete would miss them, and the app can take a second move for a repeat of
// the first: it then changes the record and leaves the files behind.
func (d *draft) atRest(ctx context.Context, title *media.Title) error {
	if d.moving == nil {
		moving, err := d.arr.Moving(ctx)
		if d.moving = &moving; err != nil {
			d.warn("Whether a move is under way is unknown. %s", fault.From(err).Message)
		}
	}
	if slices.Contains(*d.moving, title.ID) {
		return fault.New(fault.Conflict, "%q is still being moved.", title.Label()).Fix("Wait until that has finished.")
	}
	return nil
}

// fate says what becomes of deleted files.
func (d *draft) fate(ctx context.Context) string {
	kept, err := d.arr.RecycleBin(ctx)
	switch d.Depend("recycle bin", kept && err == nil); {
	case err != nil:
		return "for good, unless the app has a recycle bin"
	case kept:
		return "to the app's recycle bin"
	}
	return "for good"
}

// mountOf is the innermost mount that holds a folder, or nil.
func mountOf(disks []media.Disk, folder string) (mount *media.Disk) {
	for i, disk := range disks {
		if media.Within(folder, disk.Path) && (mount == nil || len(disk.Path) > len(mount.Path)) {
			mount = &disks[i]
		}
	}
	return mount
}

// checkSpace takes the bytes needed by folder. Space that cannot be read is not enough.
func (d *draft) checkSpace(ctx context.Context, needs map[string]int64) error {
	disks, err := d.arr.Disks(ctx)
	if err != nil {
		return fault.New(fault.Conflict, "The free space could not be read. %s", fault.From(err).Message).Fix("Try again.")
	}
	byMount := map[*media.Disk]int64{}
	for folder, size := range needs {
		mount := mountOf(disks, folder)
		if mount == nil || mount.Free == nil {
			return fault.New(fault.Conflict, "%s reports no free space for %q.", d.arr.Name, folder).Fix("Check that the disk is mounted.")
		}
		if byMount[mount] += size; byMount[mount] > *mount.Free {
			return shortOfSpace(mount, byMount[mount])
		}
	}
	return nil
}

// checkRoom stops a move that is known to fail half-way.
func (d *draft) checkRoom(ctx context.Context, title *media.Title, root media.RootFolder) error {
	if !root.Accessible {
		return fault.New(fault.Conflict, "%s cannot reach the root folder %q.", d.arr.Name, root.Path).Fix("Mount it first.")
	}
	disks, err := d.arr.Disks(ctx)
	to := mountOf(disks, root.Path)
	if err != nil || to == nil || to.Free == nil {
		d.warn("The free space at the destination is unknown.")
	} else if to != mountOf(disks, title.Path) && *to.Free < title.SizeOnDisk {
		return shortOfSpace(to, title.SizeOnDisk)
	}
	return nil
}

func shortOfSpace(mount *media.Disk, need int64) error {
	return fault.New(fault.Conflict, "The files need %s, and the disk %q has %s free.", media.Size(need), mount.Label, media.Size(*mount.Free)).Fix("Free some space first.")
}
