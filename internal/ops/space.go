package ops

import (
	"bosun/internal/fault"
	"bosun/internal/media"
	"bosun/internal/stack"
)

// mountOf is the innermost mount that holds a folder, or nil.
func mountOf(disks []media.Disk, folder string) (mount *media.Disk) {
	for i, disk := range disks {
		if media.Within(folder, disk.Path) && (mount == nil || len(disk.Path) > len(mount.Path)) {
			mount = &disks[i]
		}
	}
	return mount
}

// checkRoomToImport takes the bytes needed by folder. Space that cannot be read is not enough.
func (p *Planner) checkRoomToImport(arr *stack.Arr, needs map[string]int64) error {
	disks, err := p.facts.Disks(arr)
	if err != nil {
		return fault.New(fault.Conflict, "The free space could not be read. %s", fault.From(err).Message).Fix("Try again.")
	}

	byMount := map[*media.Disk]int64{}
	for folder, size := range needs {
		mount := mountOf(disks, folder)
		if mount == nil || mount.Free == nil {
			return fault.New(fault.Conflict, "%s reports no free space for %q.", arr.Name, folder).Fix("Check that the disk is mounted.")
		}

		byMount[mount] += size
		if byMount[mount] > *mount.Free {
			return shortOfSpace(mount, byMount[mount])
		}
	}
	return nil
}

// checkRoomToMove stops a move that is known to fail half-way.
func (p *Planner) checkRoomToMove(arr *stack.Arr, title *media.Title, root media.RootFolder) error {
	if !root.Accessible {
		return fault.New(fault.Conflict, "%s cannot reach the root folder %q.", arr.Name, root.Path).Fix("Mount it first.")
	}

	disks, _ := p.facts.Disks(arr) // Without them no mount is found.
	to := mountOf(disks, root.Path)
	if to == nil || to.Free == nil {
		p.Change.Warn("The free space at the destination is unknown.")
		return nil
	}
	if to != mountOf(disks, title.Path) && *to.Free < title.SizeOnDisk {
		return shortOfSpace(to, title.SizeOnDisk)
	}
	return nil
}

func shortOfSpace(mount *media.Disk, need int64) error {
	return fault.New(fault.Conflict, "The files need %s, and the disk %q has %s free.", media.Size(need), mount.Label, media.Size(*mount.Free)).
		Fix("Free some space first.")
}
